// SPDX-License-Identifier: GPL-2.0
/* Prints the tasks and the deadlocks of a thread dump as JSON. */
#include "util/message.h"
#include "print.h"

static struct json_object *add_array(struct json_object *object, const char *key)
{
	struct json_object *array = need(json_object_new_array());

	jsonl_set(object, key, array);
	return array;
}

static void set_task(struct json_object *object, const struct thread *thread)
{
	jsonl_set_number(object, "pid", thread->pid);
	jsonl_set_string(object, "comm", thread->comm);
}

static struct json_object *task_json(const struct thread *thread)
{
	struct json_object *object = need(json_object_new_object());

	set_task(object, thread);
	return object;
}

static struct json_object *lock_json(const struct lock *lock)
{
	struct json_object *object = need(json_object_new_object());

	jsonl_set_string(object, "lock", lock->name);
	jsonl_set_string(object, "kind", lock->kind);
	return object;
}

static struct json_object *wait_json(const struct threads *threads, const struct wait *wait)
{
	struct json_object *object = lock_json(wait->lock);

	jsonl_set_string(object, "mode", wait->read ? "read" : "exclusive");
	jsonl_set(object, "holder", wait->lock->holder ? task_json(wait->lock->holder) : NULL);
	jsonl_set_number(object, "start_ns", wait->start_ns);
	jsonl_set_number(object, "age_ns", threads_age(threads, wait->start_ns));
	return object;
}

static struct json_object *hold_json(const struct lock *lock)
{
	struct json_object *object = lock_json(lock);

	jsonl_set_number(object, "waiting", lock->waiting);
	if (lock->taken.count)
		jsonl_set(object, "frames", frames_json(&lock->taken));
	return object;
}

static struct json_object *sleep_json(const struct threads *threads, const struct sleep *sleep)
{
	struct json_object *object = need(json_object_new_object());

	jsonl_set_string(object, "state", sleep->state);
	jsonl_set_number(object, "start_ns", sleep->start_ns);
	jsonl_set_number(object, "age_ns", threads_age(threads, sleep->start_ns));
	jsonl_set_bool(object, "certain", !sleep->uncertain);
	if (sleep->timeout_ns)
		jsonl_set_number(object, "timeout_ns", sleep->timeout_ns);
	return object;
}

void thread_print_json(const struct threads *threads, const struct thread *thread)
{
	struct json_object *object = jsonl_new("thread"), *array;

	set_task(object, thread);
	if (thread->process)
		jsonl_set_number(object, "process", thread->process);
	if (*thread->state)
		jsonl_set_bytes(object, "state", thread->state, strcspn(thread->state, " "));
	jsonl_set_bool(object, "deadlocked", thread->deadlocked);
	jsonl_set_bool(object, "certain", !thread_is_uncertain(thread));
	array = add_array(object, "waits");
	for (const struct wait *wait = thread->wait; wait; wait = wait->outer)
		jsonl_append(array, wait_json(threads, wait));
	array = add_array(object, "holds");
	for (const struct lock *lock = thread->held; lock; lock = lock->next_held)
		jsonl_append(array, hold_json(lock));
	if (thread->sleeps_on && !thread->wait)
		jsonl_set_string(object, "sleeps_on", thread->sleeps_on);
	if (thread->sleep.start_ns)
		jsonl_set(object, "sleep", sleep_json(threads, &thread->sleep));
	jsonl_set(object, "frames", frames_json(thread_frames(thread)));
	if (thread->stack_error && !thread_frames(thread)->count)
		jsonl_set_string(object, "stack_error", thread->stack_error);
	jsonl_print_last(object);
}

void deadlock_print_json(const struct threads *threads, const struct thread *leader)
{
	const u64 age_ns = threads_deadlock_age(threads, leader);
	struct json_object *object = jsonl_new("deadlock"), *cycle;
	const struct thread *thread = leader;

	jsonl_set_bool(object, "certain", age_ns >= DEADLOCK_CERTAIN_NS);
	jsonl_set_number(object, "age_ns", age_ns);
	cycle = add_array(object, "cycle");
	do {
		struct json_object *link = task_json(thread);

		jsonl_set_string(link, "lock", thread->wait->lock->name);
		jsonl_append(cycle, link);
		thread = thread_blocker(thread);
	} while (thread != leader);
	jsonl_print_last(object);
}
