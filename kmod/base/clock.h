/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_CLOCK_H
#define _TCHAN_CLOCK_H

#include <linux/types.h>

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

/* The span for the fast path, which reads the counter itself. 0 shuts that path. */
extern u64 tchan_fast_span;

/* These two work in any context. */
void tchan_clock_read(struct tchan_time *now);
void tchan_clock_block_fast_path(bool blocked);

int tchan_clock_init(void);
void tchan_clock_exit(void);

#endif /* _TCHAN_CLOCK_H */
