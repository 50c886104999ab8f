// SPDX-License-Identifier: GPL-2.0
/*
 * The group "wake". A wake-up has two tracepoints:
 *
 *  - sched_waking runs in the waker, but may overtake the task on its way to sleep.
 *  - sched_wakeup comes after any such sleep has begun, but may run on another CPU.
 *
 * If the first finds the task's sleep, it makes the record. If not, it leaves the
 * waker in the task's note for the second.
 */
#include <linux/sched/signal.h>
#include <trace/events/sched.h>
#include <trace/events/timer.h>

#include "sched_groups.h"
#include "sched_table.h"

/* Task, softirq, hardirq and NMI. */
#define CONTEXT_LEVELS	4

static struct tchan_sched_table sleepers = { .group = TCHAN_SCHED_WAKE };

/* The task that is running a timer's function. A flag would not do: PREEMPT_RT preempts these. */
static DEFINE_PER_CPU(const struct task_struct *, in_timer[CONTEXT_LEVELS]);

static void set_in_timer(const struct task_struct *task)
{
	this_cpu_write(in_timer[interrupt_context_level()], task);
}

static void timer_entered(void *unused, struct timer_list *timer, unsigned long now)
{
	check_trace_callback_type_timer_expire_entry(timer_entered);
	set_in_timer(current);
}

static void timer_left(void *unused, struct timer_list *timer)
{
	check_trace_callback_type_timer_expire_exit(timer_left);
	set_in_timer(NULL);
}

static void hrtimer_entered(void *unused, struct hrtimer *timer, tchan_compat_hrtimer_now now)
{
	check_trace_callback_type_hrtimer_expire_entry(hrtimer_entered);
	set_in_timer(current);
}

static void hrtimer_left(void *unused, struct hrtimer *timer)
{
	check_trace_callback_type_hrtimer_expire_exit(hrtimer_left);
	set_in_timer(NULL);
}

/* The idle task wakes others only on behalf of interrupts. */
static bool is_called_by_task(void)
{
	return in_task() && !is_idle_task(current);
}

/* A signal is marked as pending before it wakes its task, except for SIGCONT. */
static bool is_woken_by_signal(struct task_struct *task)
{
	const unsigned int state = READ_ONCE(task->__state);

	return state & __TASK_STOPPED ||
	       (task_sigpending(task) && signal_pending_state(state, task));
}

static const char *cause_of_waking(struct task_struct *task)
{
	if (is_woken_by_signal(task))
		return "signal";
	if (this_cpu_read(in_timer[interrupt_context_level()]) == current)
		return "timer";
	return is_called_by_task() ? "task" : "interrupt";
}

#define record(task, by, ...)								\
	tchan_sched_event(TCHAN_SCHED_WAKE, "wake",					\
			  TCHAN_COUNT("task", (task)->pid, ""),				\
			  TCHAN_STRING("task_comm", (task)->comm),			\
			  TCHAN_STRING("cause", (by)->cause),				\
			  TCHAN_COUNT("waker", (by)->pid, ""),				\
			  TCHAN_STRING("waker_comm", (by)->comm),			\
			  TCHAN_COUNT("waker_cpu", (by)->cpu, ""), ##__VA_ARGS__)

static void record_wake(const struct task_struct *task, const struct tchan_sched_note *note)
{
	if (note->sleep)
		record(task, &note->waker, TCHAN_COUNT("sleep", note->sleep, ""),
		       TCHAN_DURATION("slept", max_t(s64, __tchan_now() - note->since_ns, 0)));
	else
		record(task, &note->waker);
}

void tchan_sched_await_wake(u64 sleep)
{
	struct tchan_sched_hold hold;

	if (!tchan_sched_note_get(&sleepers, current, &hold))
		return;
	hold.note->since_ns = __tchan_now();
	hold.note->sleep = sleep;
	tchan_sched_note_put(&hold, true);
}

/* Preemption is off. Unless @task is current, this has its pi_lock. */
static void task_waking(void *unused, struct task_struct *task)
{
	struct tchan_sched_note note = {
		.waker = { .cause = cause_of_waking(task), .cpu = smp_processor_id() },
	};
	struct tchan_sched_hold hold;

	check_trace_callback_type_sched_waking(task_waking);
	if (is_called_by_task()) {
		note.waker.pid = current->pid;
		/* A rename may tear it, but leaves the last byte 0. */
		data_race(memcpy(note.waker.comm, current->comm, sizeof(note.waker.comm) - 1));
	}
	if (tchan_sched_note_get(&sleepers, task, &hold)) {
		hold.note->waker = note.waker;
		note = *hold.note;
		tchan_sched_note_put(&hold, !note.sleep);
		if (!note.sleep)
			return;
	}
	record_wake(task, &note);
}

static void task_woken(void *unused, struct task_struct *task)
{
	struct tchan_sched_hold hold;
	struct tchan_sched_note note;

	check_trace_callback_type_sched_wakeup(task_woken);
	if (!tchan_sched_note_find(&sleepers, task, &hold))
		return;
	note = *hold.note;
	tchan_sched_note_put(&hold, false);
	/* If the note names no waker, that came too early for this group, and made its record. */
	if (note.waker.cause)
		record_wake(task, &note);
}

static struct tchan_tracepoint probes[] = {
	{ "timer_expire_exit", timer_left },
	{ "timer_expire_entry", timer_entered },
	{ "hrtimer_expire_exit", hrtimer_left },
	{ "hrtimer_expire_entry", hrtimer_entered },
	{ "sched_wakeup", task_woken },
	{ "sched_waking", task_waking },
};

static void start(void)
{
	tchan_sched_table_open(&sleepers);
}

static void stop(void)
{
	unsigned int cpu;

	tchan_sched_table_close(&sleepers);
	/* A timer that was running has not been seen to leave. */
	tracepoint_synchronize_unregister();
	for_each_possible_cpu(cpu)
		memset(per_cpu_ptr(&in_timer[0], cpu), 0, sizeof(in_timer));
}

struct tchan_hooks tchan_sched_wake_hooks = {
	.groups = TCHAN_SCHED_WAKE,
	TCHAN_PROBES(probes),
	.start = start,
	.stop = stop,
};
