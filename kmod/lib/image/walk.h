/* SPDX-License-Identifier: GPL-2.0 */
/* The records of one block, with no decoder. It stays inside the block, whatever that holds. */
#ifndef _TCHAN_LIB_WALK_H
#define _TCHAN_LIB_WALK_H

#include "chunk.h"

/**
 * struct tchan_walk - a place in a block. Any context.
 * @record: the current one, which is no note
 * @task: the note that names its task
 * @time_ns: its time
 * @at: private
 * @end: private
 * @anchor_ns: private
 * @scale: private
 */
struct tchan_walk {
	const struct tchan_record *record;
	const struct tchan_record *task;
	u64 time_ns;
	const u8 *at;
	const u8 *end;
	u64 anchor_ns;
	u32 scale;
};

struct tchan_walk tchan_walk_start(const struct tchan_block *block);

/* False after the last. */
bool tchan_walk_next(struct tchan_walk *walk);

#define tchan_for_each_record(walk, block) \
	for ((walk) = tchan_walk_start(block); tchan_walk_next(&(walk));)

#endif /* _TCHAN_LIB_WALK_H */
