/* SPDX-License-Identifier: GPL-2.0 */
/* Reading a ring from any CPU. tchan_rings_lock keeps it from being replaced or freed. */
#ifndef _TCHAN_RING_READ_H
#define _TCHAN_RING_READ_H

#include "ring.h"

/**
 * struct tchan_progress - a ring at one moment
 * @oldest: the sequence number of the oldest block that it may hold
 * @head: that of the newest; less than @oldest without a ring
 * @count: its records, with any that is being written
 * @trailing: the refusals since the newest block was opened
 * @settled: the newest block is final, so @count is too up to this point
 */
struct tchan_progress {
	u64 oldest;
	u64 head;
	struct tchan_count count;
	u64 trailing;
	bool settled;
};

void tchan_ring_progress(const struct tchan_percpu *pcpu, struct tchan_progress *progress);

/* How many records the ring holds. Approximate while it is being written. */
u64 tchan_ring_held(const struct tchan_percpu *pcpu);

/* The sequence number of the oldest block that it may hold now. */
u64 tchan_ring_oldest(const struct tchan_ring *ring);

/* Lowers @horizon_ns to before a record that has only been drafted, unless that is overdue. */
u64 tchan_ring_hold_back(const struct tchan_percpu *pcpu, u64 horizon_ns);

/* Sets the alarm to ring a quarter of the ring after block @sequence. */
void tchan_ring_set_alarm(struct tchan_percpu *pcpu, u64 sequence);

/* Waits, but not for ever, until a block behind the head is final. */
void tchan_ring_wait(struct tchan_ring *ring, u64 sequence);

/* The block's commit word, or 0 if the ring does not hold it. */
u64 tchan_ring_peek(struct tchan_ring *ring, u64 sequence);

/*
 * Copies the block's header, and its records from @offset up to @commit.
 * False if it was overwritten meanwhile.
 */
bool tchan_ring_copy(struct tchan_ring *ring, u64 sequence, u64 commit, size_t offset,
		     struct tchan_block *header, void *records);

#endif /* _TCHAN_RING_READ_H */
