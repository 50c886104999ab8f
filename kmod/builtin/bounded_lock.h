/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The lock of the probes' tables. It is no spinlock_t, whose contention would be an
 * event of the channel "locks", and it can fail: its holder may have oopsed, or be
 * a virtual CPU that is not running, and a probe must not stop its own CPU for that.
 *
 * Callers have interrupts off, and are not in an NMI. It starts as all zeros.
 */
#ifndef _TCHAN_BOUNDED_LOCK_H
#define _TCHAN_BOUNDED_LOCK_H

#include <linux/atomic.h>
#include <linux/delay.h>

/* A holder needs some microseconds, or far more if it has to look symbols up. */
#define TCHAN_BOUNDED_LOCK_WAIT_US	5000

enum {
	TCHAN_BOUNDED_LOCK_FREE,
	TCHAN_BOUNDED_LOCK_HELD,
	/* A CPU has waited in vain. Until the next unlock, the others give up at once. */
	TCHAN_BOUNDED_LOCK_STUCK,
};

struct tchan_bounded_lock {
	atomic_t state;
};

static inline bool __must_check tchan_bounded_trylock(struct tchan_bounded_lock *lock)
{
	unsigned int us;

	/* Delays are counted, since a clock may stand still while interrupts are off. */
	for (us = 0; us < TCHAN_BOUNDED_LOCK_WAIT_US; us++) {
		int state = atomic_read(&lock->state);

		if (state == TCHAN_BOUNDED_LOCK_FREE &&
		    atomic_try_cmpxchg_acquire(&lock->state, &state, TCHAN_BOUNDED_LOCK_HELD))
			return true;
		if (state == TCHAN_BOUNDED_LOCK_STUCK)
			return false;
		udelay(1);
	}
	atomic_cmpxchg_relaxed(&lock->state, TCHAN_BOUNDED_LOCK_HELD, TCHAN_BOUNDED_LOCK_STUCK);
	return false;
}

static inline void tchan_bounded_unlock(struct tchan_bounded_lock *lock)
{
	atomic_set_release(&lock->state, TCHAN_BOUNDED_LOCK_FREE);
}

#endif /* _TCHAN_BOUNDED_LOCK_H */
