// SPDX-License-Identifier: GPL-2.0
/* Prints the tasks and the deadlocks of a thread dump as JSON. */
#include "print.h"

static void write_task(const struct thread *thread)
{
	jsonl_number("pid", thread->pid);
	jsonl_string("comm", thread->comm);
}

static void open_lock(const struct lock *lock)
{
	jsonl_open_object(NULL);
	jsonl_string("lock", lock->name);
	jsonl_string("kind", lock->kind);
}

static void write_wait(const struct threads *threads, const struct wait *wait)
{
	open_lock(wait->lock);
	jsonl_string("mode", wait->read ? "read" : "exclusive");
	if (wait->lock->holder) {
		jsonl_open_object("holder");
		write_task(wait->lock->holder);
		jsonl_close_object();
	} else {
		jsonl_null("holder");
	}
	jsonl_bool("from_snapshot", wait->lock->id & LOCK_OF_SNAPSHOT);
	jsonl_number("start_ns", wait->start_ns);
	jsonl_number("age_ns", threads_age(threads, wait->start_ns));
	jsonl_close_object();
}

static void write_hold(const struct lock *lock)
{
	open_lock(lock);
	jsonl_number("waiting", lock->waiting);
	if (lock->taken.count)
		frames_to_json(&lock->taken, true);
	jsonl_close_object();
}

static void write_sleep(const struct threads *threads, const struct sleep *sleep)
{
	jsonl_open_object("sleep");
	jsonl_string("state", sleep->state);
	jsonl_number("start_ns", sleep->start_ns);
	jsonl_number("age_ns", threads_age(threads, sleep->start_ns));
	jsonl_bool("certain", !sleep->uncertain);
	if (sleep->timeout_ns)
		jsonl_number("timeout_ns", sleep->timeout_ns);
	jsonl_close_object();
}

static void write_sighting(const struct sighting *seen)
{
	jsonl_number("cpu", seen->cpu);
	jsonl_bool("on_cpu", seen->flags & TCHAN_TASK_ON_CPU);
	if (seen->flags & TCHAN_TASK_ENDED_RUN)
		jsonl_bool("crashed", true);
	if (seen->flags & TCHAN_TASK_ON_CPU)
		return;
	jsonl_bool("killable", seen->flags & TCHAN_TASK_KILLABLE);
	jsonl_bool("iowait", seen->flags & TCHAN_TASK_IOWAIT);
	if (seen->off_cpu_ns)
		jsonl_number("blocked_ns", seen->off_cpu_ns);
}

void thread_print_json(const struct threads *threads, const struct thread *thread)
{
	jsonl_begin("thread");
	write_task(thread);
	if (thread->process)
		jsonl_number("process", thread->process);
	if (*thread->state)
		jsonl_bytes("state", thread->state, strcspn(thread->state, " "));
	if (thread->seen.valid)
		write_sighting(&thread->seen);
	jsonl_bool("deadlocked", thread->deadlocked);
	jsonl_bool("certain", !thread_is_uncertain(thread));
	jsonl_open_array("waits");
	for (const struct wait *wait = thread->wait; wait; wait = wait->outer)
		write_wait(threads, wait);
	jsonl_close_array();
	jsonl_open_array("holds");
	for (const struct lock *lock = thread->held; lock; lock = lock->next_held)
		write_hold(lock);
	jsonl_close_array();
	if (thread->sleeps_on && !thread->wait)
		jsonl_string("sleeps_on", thread->sleeps_on);
	if (thread->sleep.start_ns)
		write_sleep(threads, &thread->sleep);
	frames_to_json(thread_frames(thread), true);
	if (thread->stack_error && !thread_frames(thread)->count)
		jsonl_string("stack_error", thread->stack_error);
	jsonl_end();
}

void deadlock_print_json(const struct threads *threads, const struct thread *leader)
{
	const u64 age_ns = threads_deadlock_age(threads, leader);
	const struct thread *thread = leader;

	jsonl_begin("deadlock");
	jsonl_bool("certain", threads_deadlock_is_certain(threads, leader));
	jsonl_number("age_ns", age_ns);
	jsonl_open_array("cycle");
	do {
		jsonl_open_object(NULL);
		write_task(thread);
		jsonl_string("lock", thread->wait->lock->name);
		jsonl_close_object();
		thread = thread_blocker(thread);
	} while (thread != leader);
	jsonl_close_array();
	jsonl_end();
}
