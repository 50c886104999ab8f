// SPDX-License-Identifier: GPL-2.0
/*
 * The timeouts of the group "sleep". The scheduler knows of none: a task that wants
 * one starts a timer on its own stack, and then sleeps. Notes are kept by the
 * stack, since that is all that a timer tells of its task when it ends.
 */
#include <linux/sched/task_stack.h>
#include <trace/events/timer.h>

#include "base/compat.h"
#include "sched_groups.h"
#include "sched_table.h"

static struct tchan_sched_table timeouts = { .group = TCHAN_SCHED_SLEEP };

/* A stack is aligned to its size. */
static const void *stack_around(const void *timer)
{
	return (const void *)ALIGN_DOWN((unsigned long)timer, THREAD_SIZE);
}

static bool is_timeout(const void *timer)
{
	return object_is_on_stack(timer) && in_task();
}

static void set_timeout(const void *timer, s64 ns)
{
	struct tchan_sched_hold hold;

	if (!tchan_sched_note_get(&timeouts, stack_around(timer), &hold))
		return;
	hold.note->since_ns = __tchan_now();
	hold.note->timer = timer;
	hold.note->timeout_ns = max_t(s64, ns, 0);
	tchan_sched_note_put(&hold, true);
}

static void end_timeout(const void *timer)
{
	struct tchan_sched_hold hold;

	if (tchan_sched_note_find(&timeouts, stack_around(timer), &hold))
		tchan_sched_note_put(&hold, hold.note->timer != timer);
}

bool tchan_sched_timeout_left(s64 *ns)
{
	struct tchan_sched_hold hold;

	if (!tchan_sched_note_find(&timeouts, stack_around(task_stack_page(current)), &hold))
		return false;
	*ns = hold.note->timeout_ns;
	*ns -= clamp_t(s64, __tchan_now() - hold.note->since_ns, 0, *ns);
	tchan_sched_note_put(&hold, true);
	return true;
}

static void timer_started(void *unused, struct timer_list *timer, TCHAN_COMPAT_TIMER_START_ARGS)
{
	check_trace_callback_type_timer_start(timer_started);
	if (is_timeout(timer))
		set_timeout(timer, jiffies64_to_nsecs(clamp_t(s64, timer->expires - jiffies, 0,
							      KTIME_MAX / TICK_NSEC)));
}

/* A timer that expires comes here too. */
static void timer_cancelled(void *unused, struct timer_list *timer)
{
	check_trace_callback_type_timer_cancel(timer_cancelled);
	end_timeout(timer);
}

static void hrtimer_started(void *unused, struct hrtimer *timer, enum hrtimer_mode mode)
{
	if (is_timeout(timer))
		set_timeout(timer, ktime_sub(hrtimer_get_softexpires(timer),
					     hrtimer_cb_get_time(timer)));
}

static void hrtimer_armed(void *unused, struct hrtimer *timer, enum hrtimer_mode mode,
			  bool was_armed)
{
	hrtimer_started(unused, timer, mode);
}

static void hrtimer_cancelled(void *unused, struct hrtimer *timer)
{
	check_trace_callback_type_hrtimer_cancel(hrtimer_cancelled);
	end_timeout(timer);
}

static void hrtimer_expiring(void *unused, struct hrtimer *timer, tchan_compat_hrtimer_now now)
{
	check_trace_callback_type_hrtimer_expire_entry(hrtimer_expiring);
	end_timeout(timer);
}

static struct tchan_tracepoint probes[] = {
	{ "timer_cancel", timer_cancelled },
	{ "hrtimer_cancel", hrtimer_cancelled },
	{ "hrtimer_expire_entry", hrtimer_expiring },
	{ "timer_start", timer_started },
	{ "hrtimer_start", tchan_compat_hrtimer_start_has_was_armed() ? (void *)hrtimer_armed :
									(void *)hrtimer_started },
};

static void start(void)
{
	tchan_sched_table_open(&timeouts);
}

static void stop(void)
{
	tchan_sched_table_close(&timeouts);
}

struct tchan_hooks tchan_sched_timeout_hooks = {
	.groups = TCHAN_SCHED_SLEEP,
	TCHAN_PROBES(probes),
	.start = start,
	.stop = stop,
};
