/* SPDX-License-Identifier: GPL-2.0 */
/* Every block that a channel has stored: those in its rings, and the pinned ones. */
#ifndef _TCHAN_STORED_H
#define _TCHAN_STORED_H

#include "core.h"

/* @block is a copy, which does not change. A result other than 0 ends the walk. */
typedef int tchan_block_visitor(const struct tchan_block *block, bool reserved, void *data);

/* Visits them in no particular order. @page is TCHAN_BLOCK_SIZE bytes to copy each block to. */
int tchan_stored_walk(const struct tchan_core *core, struct tchan_block *page,
		      tchan_block_visitor *visit, void *data);

#endif /* _TCHAN_STORED_H */
