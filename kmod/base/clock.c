// SPDX-License-Identifier: GPL-2.0
/*
 * Record times.
 *
 * A record stores the ticks since its block's latest anchor. While the kernel
 * keeps time with the CPU's own counter, ticks are that counter, and anchors
 * come from a copy of the timekeeper's formula, so they are CLOCK_MONOTONIC to
 * the nanosecond. Otherwise ticks are nanoseconds of the NMI-safe clock.
 */
#include <linux/math64.h>
#include <linux/pvclock_gtod.h>
#include <linux/seqlock.h>
#include <linux/suspend.h>
#include <linux/timekeeper_internal.h>
#include <linux/timekeeping.h>
#include <linux/tracechan.h>

#include "base/arch/counter.h"
#include "clock.h"
#include "fast_path.h"

#define NS_TICKS	BIT_ULL(63)

/* An anchor lasts 10 ms while the slope stays within 244 ppm: an error under 5 us. */
#define ANCHOR_NS	(10 * NSEC_PER_MSEC)
#define SLOPE_SHIFT	12

/* A formula this many spans old is from before a hang or a long idle time. It is not used. */
#define STALE_SPANS	10

struct formula {
	u64 ticks;
	u64 base_ns;
	u64 shifted_ns;
	u32 mult;
	u32 shift;
	u32 scale;
	u32 span;	/* 0 if the counter is not to be used */
};

static seqcount_latch_t latch = SEQCNT_LATCH_ZERO(latch);
static struct formula formulas[2];

static bool suspending;

static __always_inline void read_clock(struct tchan_time *now)
{
	unsigned int seq;
	bool usable;

	do {
		const struct formula *formula;
		u64 elapsed;

		seq = raw_read_seqcount_latch(&latch);
		formula = &formulas[seq & 1];
		now->ticks = tchan_arch_counter();
		now->scale = READ_ONCE(formula->scale);
		now->span = READ_ONCE(formula->span);
		elapsed = now->ticks - READ_ONCE(formula->ticks);
		usable = elapsed < (u64)now->span * STALE_SPANS;
		now->ns = READ_ONCE(formula->base_ns) +
			  ((READ_ONCE(formula->shifted_ns) + elapsed * READ_ONCE(formula->mult)) >>
			   READ_ONCE(formula->shift));
	} while (raw_read_seqcount_latch_retry(&latch, seq));

	if (usable)
		return;
	now->ns = ktime_get_mono_fast_ns();
	now->ticks = now->ns | NS_TICKS;
	now->scale = 1 << TCHAN_SCALE_SHIFT;
	now->span = U32_MAX;
}

void notrace tchan_clock_read(struct tchan_time *now)
{
	read_clock(now);
}

u64 notrace __tchan_now(void)
{
	struct tchan_time now;

	read_clock(&now);
	return now.ns;
}
EXPORT_SYMBOL_GPL(__tchan_now);

/*
 * Anchors that are in use have the old slope, and cannot be reached from here.
 * After a change the counter is therefore left alone until they have expired.
 */
static u32 settled_span(u32 scale, u64 ns)
{
	static u64 settled_ns;
	static u32 reference, span;

	if (abs((s64)scale - reference) > reference >> SLOPE_SHIFT) {
		reference = scale;
		settled_ns = ns + 2 * ANCHOR_NS;
		span = scale ? div_u64((u64)ANCHOR_NS << TCHAN_SCALE_SHIFT, scale) : 0;
	}
	return ns >= settled_ns ? span : 0;
}

static void store_formula(struct formula *to, const struct formula *from)
{
	raw_write_seqcount_latch(&latch);
	WRITE_ONCE(to->ticks, from->ticks);
	WRITE_ONCE(to->base_ns, from->base_ns);
	WRITE_ONCE(to->shifted_ns, from->shifted_ns);
	WRITE_ONCE(to->mult, from->mult);
	WRITE_ONCE(to->shift, from->shift);
	WRITE_ONCE(to->scale, from->scale);
	WRITE_ONCE(to->span, from->span);
}

u64 tchan_timekeeper_ns(const struct timekeeper *timekeeper)
{
	const struct tk_read_base *mono = &timekeeper->tkr_mono;

	return ktime_to_ns(mono->base) + (mono->xtime_nsec >> mono->shift);
}

/* Runs at each update of the timekeeper, under its lock, with interrupts off. */
static int timekeeper_updated(struct notifier_block *block, unsigned long was_set, void *data)
{
	const struct timekeeper *timekeeper = data;
	const struct tk_read_base *mono = &timekeeper->tkr_mono;
	const u64 scale = ((u64)mono->mult << TCHAN_SCALE_SHIFT) >> mono->shift;
	struct formula formula = {
		.ticks = mono->cycle_last,
		.base_ns = ktime_to_ns(mono->base),
		.shifted_ns = mono->xtime_nsec,
		.mult = mono->mult,
		.shift = mono->shift,
	};

	if (tchan_arch_is_counter(mono->clock) && !READ_ONCE(suspending) && scale <= U32_MAX &&
	    formula.ticks < NS_TICKS / 2)
		formula.scale = scale;
	formula.span = settled_span(formula.scale, tchan_timekeeper_ns(timekeeper));
	store_formula(&formulas[0], &formula);
	store_formula(&formulas[1], &formula);
	tchan_fast_path_set_span(formula.span);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = { .notifier_call = timekeeper_updated };

/* CLOCK_MONOTONIC stops in a suspend, after one last update. The counter need not. */
static int power_changed(struct notifier_block *block, unsigned long event, void *unused)
{
	const bool preparing = event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
			       event == PM_RESTORE_PREPARE;

	WRITE_ONCE(suspending, preparing);
	return NOTIFY_OK;
}

static struct notifier_block power_notifier = { .notifier_call = power_changed };

int tchan_clock_init(void)
{
	register_pm_notifier(&power_notifier);
	return pvclock_gtod_register_notifier(&timekeeper_notifier);
}

void tchan_clock_exit(void)
{
	pvclock_gtod_unregister_notifier(&timekeeper_notifier);
	unregister_pm_notifier(&power_notifier);
}
