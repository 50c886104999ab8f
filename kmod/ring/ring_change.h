/* SPDX-License-Identifier: GPL-2.0 */
/* Making, resizing, clearing and freeing rings. tchan_rings_lock keeps readers out meanwhile. */
#ifndef _TCHAN_RING_CHANGE_H
#define _TCHAN_RING_CHANGE_H

#include "ring.h"

void tchan_percpu_init(struct tchan_percpu *pcpu, u32 channel, u32 run);

/* A ring to follow @pcpu's present one, with the blocks that it cannot inherit. */
struct tchan_ring *tchan_ring_new(const struct tchan_percpu *pcpu, unsigned int cpu,
				  u32 nr_blocks, bool reserved);

/* Returns the ring and the blocks that it owns. No writer may still see it. */
void tchan_ring_free(struct tchan_ring *ring);

/* Gives @pcpu its first ring. */
void tchan_ring_install(struct tchan_percpu *pcpu, struct tchan_ring *ring);

/* Takes the ring from a @pcpu that is no longer used, and frees it. */
void tchan_ring_remove(struct tchan_percpu *pcpu);

/*
 * These two run on the writer's CPU with interrupts off, or anywhere while that
 * CPU is down.
 *
 * tchan_ring_replace() moves the newest blocks into @ring. It returns false if a
 * writer was in the way. Otherwise, after a grace period, the old ring goes to
 * tchan_ring_free_replaced().
 */
bool tchan_ring_replace(struct tchan_percpu *pcpu, struct tchan_ring *ring);
void tchan_ring_clear(struct tchan_percpu *pcpu);

void tchan_ring_free_replaced(struct tchan_ring *old);

/*
 * Writers leave the blocks of a parked ring alone, and count their records as refused. From
 * parking to unparking only one CPU runs, with interrupts off, so no reader notices.
 */
void tchan_ring_park(struct tchan_percpu *pcpu);
void tchan_ring_unpark(struct tchan_percpu *pcpu);

#endif /* _TCHAN_RING_CHANGE_H */
