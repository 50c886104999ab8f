/* SPDX-License-Identifier: GPL-2.0 */
/*
 * One reader's place in one ring. It moves in passes: each goes up to where the ring was when
 * the pass began, a few blocks at a time.
 */
#ifndef _TCHAN_CURSOR_H
#define _TCHAN_CURSOR_H

#include <linux/rbtree_types.h>

#include "channel/refuge.h"
#include "lib/image/batch.h"
#include "ring/ring_read.h"

/**
 * struct tchan_cursor - a place in a ring
 * @pcpu: the per-CPU part of the channel, which has the ring
 * @refuge: the channel's
 * @cpu: the ring's CPU
 * @sequence: the block that was given last
 * @offset: how many bytes of that block were given; 0 to give it again from its start
 * @from: the number of the first record that the reader is to get or miss
 * @next: the number after the last one that it has been told of
 * @time_ns: no record that is still to be given is earlier
 * @after_clear: it starts at a clear, and has made no pass yet
 * @goal: where the pass ends
 * @goal_ns: when the ring was there
 * @wanted: the next block of the pass
 * @gap_end: unless it is 0, the refuge has a record to give first, whose number is below this
 * @attempts: how often the writer has overtaken this pass
 * @node: for the reader, which merges its cursors by @time_ns
 */
struct tchan_cursor {
	const struct tchan_percpu *pcpu;
	const struct tchan_refuge *refuge;
	unsigned int cpu;
	u32 offset;
	u64 sequence;
	u64 from;
	u64 next;
	u64 time_ns;
	bool after_clear;

	struct tchan_progress goal;
	u64 goal_ns;
	u64 wanted;
	u64 gap_end;
	unsigned int attempts;
	struct rb_node node;
};

/* Starts at the ring's very first record. */
void tchan_cursor_init(struct tchan_cursor *cursor, const struct tchan_percpu *pcpu,
		       const struct tchan_refuge *refuge, unsigned int cpu);

/* Moves to the last clear, or without @history to the next record. */
void tchan_cursor_skip(struct tchan_cursor *cursor, bool history);

/* Goes on from the same record, for a decoder that has seen nothing. */
void tchan_cursor_restart(struct tchan_cursor *cursor);

/* These two return whether the pass has more to give. @batch must have room. */
bool tchan_cursor_begin_pass(struct tchan_cursor *cursor);
bool tchan_cursor_give(struct tchan_cursor *cursor, struct tchan_batch *batch);

#endif /* _TCHAN_CURSOR_H */
