/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_CLOCK_H
#define _TCHAN_CLOCK_H

#include <linux/types.h>

struct timekeeper;

/**
 * struct tchan_time - a moment, and how to time records from it
 * @ns: CLOCK_MONOTONIC
 * @ticks: the CPU's counter; or, where that cannot be used, @ns with the top
 *	bit set, so that ticks of one kind are never close to those of the other
 * @scale: ns per tick, shifted left by TCHAN_SCALE_SHIFT
 * @span: for how many ticks an anchor may be used
 */
struct tchan_time {
	u64 ns;
	u64 ticks;
	u32 scale;
	u32 span;
};

/* Any context. */
void tchan_clock_read(struct tchan_time *now);

/* CLOCK_MONOTONIC at the update of @timekeeper that a notifier is being told of. */
u64 tchan_timekeeper_ns(const struct timekeeper *timekeeper);

int tchan_clock_init(void);
void tchan_clock_exit(void);

#endif /* _TCHAN_CLOCK_H */
