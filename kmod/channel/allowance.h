/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An allowance lets so many things happen in a window of time, which the first of them opens.
 * Unlike the kernel's rate limit it takes no lock, and so works in an NMI too. It starts as 0.
 */
#ifndef _TCHAN_ALLOWANCE_H
#define _TCHAN_ALLOWANCE_H

#include <linux/atomic.h>
#include <linux/ktime.h>

/* These bits count what has been allowed. The others hold the start of the window. */
#define TCHAN_ALLOWANCE_MAX	0xff

static inline bool tchan_window_is_over(s64 allowance, u64 now_ns, u64 window_ns)
{
	const s64 age_ns = now_ns - (allowance & ~TCHAN_ALLOWANCE_MAX);

	return !allowance || (age_ns > 0 && age_ns >= window_ns);
}

/* Returns whether one more is allowed. @burst is at most TCHAN_ALLOWANCE_MAX. */
static inline bool tchan_allowance_take(atomic64_t *allowance, u64 window_ns, unsigned int burst)
{
	const u64 now_ns = ktime_get_mono_fast_ns();
	s64 old = atomic64_read(allowance), new;

	do {
		if (tchan_window_is_over(old, now_ns, window_ns))
			new = (now_ns & ~(u64)TCHAN_ALLOWANCE_MAX) + 1;
		else if ((old & TCHAN_ALLOWANCE_MAX) < burst)
			new = old + 1;
		else
			return false;
	} while (!atomic64_try_cmpxchg(allowance, &old, new));
	return true;
}

#endif /* _TCHAN_ALLOWANCE_H */
