// SPDX-License-Identifier: GPL-2.0
#include <linux/export.h>

#include "channel/allowance.h"
#include "lifecycle/register.h"
#include "memory/run.h"
#include "derived.h"
#include "limit.h"

#define BURST		10
#define WINDOW_NS	(5 * NSEC_PER_SEC)

/* Some limit may have calls that no record has told of. */
static bool any_unreported;

static bool has_unreported(const struct __tchan_limit *limit)
{
	return limit->gate.control.kind == __TCHAN_RATELIMITED &&
	       atomic64_read(&limit->suppressed) != atomic64_read(&limit->reported);
}

static noinline void record_count(const struct tchan_site *from, const struct tchan_channel *chan,
				  u64 mask, unsigned int level, u64 count)
{
	union tchan_derived derived;
	struct tchan_site *site;

	preempt_disable_notrace();
	site = tchan_derive(&derived, from, TCHAN_SITE_EVENT, TCHAN_LIMIT_REPORT);
	site->mask = mask;
	site->level = min_t(unsigned int, level, TCHAN_VERBOSE);
	tchan_derived_add(site, __TCHAN_INT64);
	tchan_derived_add(site, __TCHAN_OTHER);
	__tchan_capture2(chan, site, count, (uintptr_t)from->text);
	preempt_enable_notrace();
}

/* Any context. Of several callers, each reports what no other has. */
static void report(struct __tchan_limit *limit, const struct tchan_channel *chan, u64 mask,
		   unsigned int level)
{
	const s64 suppressed = atomic64_read(&limit->suppressed);
	s64 reported = atomic64_read(&limit->reported);

	/* A frozen recorder would refuse the record, and the count would be gone. */
	if (limit->site && suppressed > reported && !tchan_run_frozen() &&
	    atomic64_try_cmpxchg(&limit->reported, &reported, suppressed))
		record_count(limit->site, chan, mask, level, suppressed - reported);
}

bool __tchan_limit_allows(struct __tchan_limit *limit, const struct tchan_channel *chan, u64 mask,
			  unsigned int level)
{
	if (limit->gate.control.kind == __TCHAN_ONCE) {
		if (!atomic64_read(&limit->allowance) && !atomic64_xchg(&limit->allowance, 1))
			return true;
		atomic64_inc(&limit->suppressed);
		return false;
	}
	if (tchan_allowance_take(&limit->allowance, WINDOW_NS, BURST)) {
		report(limit, chan, mask, level);
		return true;
	}
	WRITE_ONCE(limit->chan, chan);
	WRITE_ONCE(limit->mask, mask);
	WRITE_ONCE(limit->level, level);
	/* This is a full barrier. Pairs with the one in tchan_limits_report(). */
	atomic64_inc_return(&limit->suppressed);
	if (!READ_ONCE(any_unreported))
		WRITE_ONCE(any_unreported, true);
	return false;
}
EXPORT_SYMBOL_GPL(__tchan_limit_allows);

void tchan_limits_adopt(const struct tchan_site_table *table)
{
	struct tchan_site *site;

	tchan_for_each_site(site, table)
		if (tchan_limit_of(site) && !(site->flags & __TCHAN_SITE_UNLISTED))
			tchan_limit_of(site)->site = site;
}

/* Which limits are to report: with @only, those of that channel. */
struct round {
	const struct tchan_channel *only;
	bool only_due;
};

static bool is_registered(const struct tchan_channel *chan)
{
	const struct tchan_core *core;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (core->driver && core->driver == chan)
			return true;
	return false;
}

static void report_unasked(struct tchan_site *site, void *data)
{
	struct __tchan_limit *limit = tchan_limit_of(site);
	const struct round *round = data;
	const struct tchan_channel *chan;

	if (!limit || !has_unreported(limit))
		return;
	/* The channel may have been freed since, so it is only compared until it is found. */
	chan = READ_ONCE(limit->chan);
	if (round->only ? chan != round->only : !is_registered(chan))
		return;
	if (!round->only_due || tchan_window_is_over(atomic64_read(&limit->allowance),
						     ktime_get_mono_fast_ns(), WINDOW_NS))
		report(limit, chan, READ_ONCE(limit->mask), READ_ONCE(limit->level));
	if (has_unreported(limit))
		WRITE_ONCE(any_unreported, true);
}

void tchan_limits_report(bool only_due)
{
	if (!READ_ONCE(any_unreported))
		return;
	if (!only_due)
		mutex_lock(&tchan_channels_lock);
	else if (!mutex_trylock(&tchan_channels_lock))
		return;
	WRITE_ONCE(any_unreported, false);
	/* The flag before the counts. Pairs with __tchan_limit_allows(). */
	smp_mb();
	tchan_site_tables_visit(report_unasked, &(struct round){ .only_due = only_due });
	mutex_unlock(&tchan_channels_lock);
}

static int channel_leaving(struct notifier_block *block, unsigned long event, void *data)
{
	const struct tchan_core *core = data;

	if (READ_ONCE(any_unreported))
		tchan_site_tables_visit(report_unasked, &(struct round){ .only = core->driver });
	return NOTIFY_OK;
}

static struct notifier_block leave_notifier = { .notifier_call = channel_leaving };

int tchan_limits_init(void)
{
	return blocking_notifier_chain_register(&tchan_leave_notifier, &leave_notifier);
}

void tchan_limits_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_leave_notifier, &leave_notifier);
}
