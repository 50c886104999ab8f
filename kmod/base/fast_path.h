/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The switch of the writer's fast path. That path tests one word, which is both the switch
 * and the limit on the age of a block's anchor. The clock and a freeze each have a say in it.
 * Any context.
 */
#ifndef _TCHAN_FAST_PATH_H
#define _TCHAN_FAST_PATH_H

#include <linux/types.h>

/* A record may take the fast path this many ticks after its anchor. 0 shuts the path. */
extern u64 tchan_fast_span;

/* The clock calls this with 0 while the CPU's counter cannot be used. */
void tchan_fast_path_set_span(u32 ticks);

/* A freeze blocks the fast path, because only the slow path can refuse a record. */
void tchan_fast_path_block(bool blocked);

#endif /* _TCHAN_FAST_PATH_H */
