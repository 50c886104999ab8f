/* SPDX-License-Identifier: GPL-2.0 */
/* The objects, frames and stacks that an image has defined, by id. May sleep. */
#ifndef _TCHAN_LIB_STACKS_H
#define _TCHAN_LIB_STACKS_H

#include "catalog.h"

/*
 * Takes a TCHAN_CHUNK_OBJECT, TCHAN_CHUNK_FRAME or TCHAN_CHUNK_STACK, in any order.
 * Returns 0, -EBADMSG for a malformed one, -E2BIG or -ENOMEM.
 */
int tchan_catalog_add_stack_part(struct tchan_catalog *catalog, const struct tchan_chunk *chunk);

/* NULL only for TCHAN_STACK_NONE. */
const struct tchan_stack_info *tchan_catalog_stack(const struct tchan_catalog *catalog, u32 id);

#endif /* _TCHAN_LIB_STACKS_H */
