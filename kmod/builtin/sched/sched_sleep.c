// SPDX-License-Identifier: GPL-2.0
/* The start of a sleep: a record of the group "sleep", and what "wake" ties itself to. */
#include <linux/sched/signal.h>
#include <trace/events/sched.h>

#include "sched_groups.h"

static DEFINE_PER_CPU(u64, sleeps);

/* Never 0. */
static u64 new_sleep_id(void)
{
	return __this_cpu_inc_return(sleeps) * nr_cpu_ids + smp_processor_id();
}

static const char *state_name(unsigned int state)
{
	if (state & TASK_FROZEN)
		return "frozen";
	if (state & TASK_PARKED)
		return "parked";
	if (state & __TASK_TRACED)
		return "traced";
	if (state & __TASK_STOPPED)
		return "stopped";
	if (state & TASK_NOLOAD)
		return "idle";
	if (current->in_iowait)
		return "iowait";
	if (state & TASK_INTERRUPTIBLE)
		return "interruptible";
	return state & TASK_WAKEKILL ? "killable" : "uninterruptible";
}

#define record(stack, id, state, ...)							\
	tchan_sched_event_stack(TCHAN_SCHED_SLEEP, stack, "sleep", TCHAN_COUNT("sleep", id, ""), \
				TCHAN_STRING("state", state_name(state)), ##__VA_ARGS__)

/* Has the run queue's lock, with interrupts off. @previous is still current. */
static void task_switching(void *unused, bool preempted, struct task_struct *previous,
			   struct task_struct *next, unsigned int state)
{
	s64 timeout_ns;
	u64 id;

	check_trace_callback_type_sched_switch(task_switching);
	/* @state was read before a pending signal could set the task running again. */
	if (preempted || state == TASK_RUNNING || state & TASK_DEAD || task_is_running(previous))
		return;

	id = new_sleep_id();
	if (tchan_enabled(&tchan_sched, TCHAN_SCHED_SLEEP, TCHAN_INFO)) {
		const u32 stack = tchan_stack_save(&tchan_sched, 0);

		if (tchan_sched_timeout_left(&timeout_ns))
			record(stack, id, state, TCHAN_DURATION("timeout", timeout_ns));
		else
			record(stack, id, state);
	}
	/* After the record, so that the wake-up's comes later. */
	tchan_sched_await_wake(id);
}

static struct tchan_tracepoint probes[] = {
	{ "sched_switch", task_switching },
};

struct tchan_hooks tchan_sched_sleep_hooks = {
	.groups = TCHAN_SCHED_SLEEP | TCHAN_SCHED_WAKE,
	TCHAN_PROBES(probes),
};
