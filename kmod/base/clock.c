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

#include "base/arch/writer.h"
#include "memory/offsets.h"
#include "clock.h"

#define NS_TICKS	BIT_ULL(63)

/* An anchor lasts 10 ms while the slope stays within 244 ppm: an error under 5 us. */
#define ANCHOR_NS	(10 * NSEC_PER_MSEC)
#define SLOPE_SHIFT	12

/* A formula this many spans old predates a hang or a long idle, and is not trusted. */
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

u64 tchan_fast_span __read_mostly;
static u32 counter_span;
static bool fast_path_blocked;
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
	} while (read_seqcount_latch_retry(&latch, seq));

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

static u32 wanted_fast_span(void)
{
	return READ_ONCE(fast_path_blocked) || !tchan_arch_has_crc() ? 0 : READ_ONCE(counter_span);
}

/* Callers share no lock, since one may be an NMI: each goes on until its store is current. */
static void update_fast_span(void)
{
	u32 span;

	do {
		span = wanted_fast_span();
		WRITE_ONCE(tchan_fast_span, span);
		/* Store before looking again. Pairs with the same barrier in other callers. */
		smp_mb();
	} while (span != wanted_fast_span());
}

void tchan_clock_block_fast_path(bool blocked)
{
	WRITE_ONCE(fast_path_blocked, blocked);
	update_fast_span();
}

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

/* Runs at each update of the timekeeper, under its lock, with interrupts off. */
static int timekeeper_updated(struct notifier_block *block, unsigned long was_set, void *data)
{
	const struct timekeeper *timekeeper = data;
	const struct tk_read_base *mono = &timekeeper->tkr_mono;
	const u64 now_ns = ktime_to_ns(mono->base) + (mono->xtime_nsec >> mono->shift);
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
	formula.span = settled_span(formula.scale, now_ns);
	store_formula(&formulas[0], &formula);
	store_formula(&formulas[1], &formula);

	if (formula.span != counter_span) {
		WRITE_ONCE(counter_span, formula.span);
		update_fast_span();
	}
	tchan_offsets_update(now_ns, ktime_to_ns(timekeeper->offs_real));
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
