/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A hold keeps most of each ring from being overwritten, until a task has copied it. Writers go on
 * in the oldest quarter of their ring. Only a ring that is flooded comes to the end of that, and
 * then refuses records. Warnings get half of the ring, and errors three quarters. Any context.
 */
#ifndef _TCHAN_RING_HOLD_H
#define _TCHAN_RING_HOLD_H

#include <linux/atomic.h>

/* How many quarters of a ring a record may use, less one. */
enum tchan_urgency { TCHAN_URGENCY_NONE, TCHAN_URGENCY_WARNING, TCHAN_URGENCY_ERROR };

/* The hold that began at @since_ns has found a ring at @head, and may have @refused a record. */
struct tchan_held {
	u64 since_ns;
	u64 head;
	bool refused;
};

/* Each context of each CPU may have one. */
#define TCHAN_MAX_HOLDS	0xffff

/* The number of holds, and above it the time since when there has been any. */
extern atomic64_t tchan_ring_holds;

void tchan_rings_hold(void);
void tchan_rings_let_go(void);

bool tchan_hold_forbids(struct tchan_held *held, u32 nr_blocks, u64 head,
			enum tchan_urgency urgency);

/* Whether the block after @head may not be opened. The caller then refuses its record. */
static inline bool tchan_ring_is_held(struct tchan_held *held, u32 nr_blocks, u64 head,
				      enum tchan_urgency urgency)
{
	return unlikely(atomic64_read(&tchan_ring_holds) & TCHAN_MAX_HOLDS) &&
	       tchan_hold_forbids(held, nr_blocks, head, urgency);
}

#endif /* _TCHAN_RING_HOLD_H */
