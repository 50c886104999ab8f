// SPDX-License-Identifier: GPL-2.0
/* Chooses the tasks of a thread dump to show, and prints them as text. */
#include "util/arith.h"
#include "util/human.h"
#include "util/output.h"
#include "print.h"

struct printing {
	const struct threads *threads;
	const struct threads_view *view;
	size_t tasks;
	size_t uncertain;
	size_t waiting;
	size_t deadlocks;
	size_t without_process;
	struct buffer on_cpus;
};

static void print_name(const struct thread *thread)
{
	output_escaped(thread->comm);
	output_printf("-%u", thread->pid);
}

static void print_wait(const struct threads *threads, const struct wait *wait)
{
	const struct lock *lock = wait->lock;

	output_printf(lock->is_work ? "    - waiting for the work item " :
		      "    - waiting to lock ");
	output_escaped(lock->name);
	if (lock->holder) {
		output_printf(", %s by %u (", lock->is_work ? "run" : "held", lock->holder->pid);
		output_escaped(lock->holder->comm);
		output_printf(")");
	} else {
		output_printf(lock->is_work ? ", which has not started" : ", holder unknown");
	}
	output_printf("; %s%s, for %s%s\n", lock->kind, wait->read ? " to read" : "",
		      lock->id & LOCK_OF_SNAPSHOT && !wait->undated ? "up to " : "",
		      wait->undated ? UNKNOWN_TIME :
		      human_duration(threads_age(threads, wait->start_ns)).text);
}

static void print_hold(const struct lock *lock)
{
	output_printf(lock->is_work ? "    - runs the work item " : "    - holds ");
	output_escaped(lock->name);
	output_printf(", %zu waiting", lock->waiting);
	if (lock->taken.count) {
		output_printf("; taken at ");
		frame_print(lock->taken.caller);
	}
	output_printf("\n");
}

/* Prints what the task waits for. These lines go under the frame that waits. */
static void print_cause(const struct threads *threads, const struct thread *thread)
{
	const struct sleep *sleep = &thread->sleep;

	for (const struct wait *wait = thread->wait; wait; wait = wait->outer)
		print_wait(threads, wait);
	if (thread->sleeps_on && !thread->wait) {
		output_printf("    - sleeping on ");
		output_escaped(thread->sleeps_on);
		output_printf("\n");
	}
	if (!sleep->start_ns)
		return;
	output_printf("    - last seen going to sleep %s earlier; ",
		      human_duration(threads_age(threads, sleep->start_ns)).text);
	output_escaped(sleep->state);
	if (sleep->timeout_ns)
		output_printf(", timeout %s", human_duration(sleep->timeout_ns).text);
	output_printf("%s\n", sleep->uncertain ? " (uncertain: it may have woken since)" : "");
}

static void print_sighting(const struct sighting *seen)
{
	if (seen->flags & TCHAN_TASK_ON_CPU)
		output_printf(" on CPU %u", seen->cpu);
	if (seen->flags & TCHAN_TASK_ENDED_RUN)
		output_printf(", crashed");
	if (seen->flags & TCHAN_TASK_KILLABLE)
		output_printf(", killable");
	if (seen->flags & TCHAN_TASK_IOWAIT)
		output_printf(", waiting for I/O");
	if (seen->off_cpu_ns)
		output_printf(", for up to %s", human_duration(seen->off_cpu_ns).text);
}

static void print_text(const struct threads *threads, const struct thread *thread)
{
	const struct frames *frames = thread_frames(thread);
	bool explained = false;

	output_printf("\n");
	print_name(thread);
	if (thread->process && thread->process != thread->pid)
		output_printf(" of process %u", thread->process);
	output_printf(":%s%s", *thread->state ? " " : "", thread->state);
	print_sighting(&thread->seen);
	if (thread_is_uncertain(thread))
		output_printf(" (uncertain: the history may lack its wake-up or its exit)");
	output_printf("\n");
	for (size_t i = 0; i < frames->count; i++) {
		frame_print_line(frames->items[i]);
		if (!explained && frames->items[i] == frames->caller) {
			print_cause(threads, thread);
			explained = true;
		}
	}
	if (!frames->count && (thread->stack_error || thread->wait))
		output_printf("    (no stack: %s)\n", thread->stack_error ?: "it was lost");
	if (!explained)
		print_cause(threads, thread);
	for (const struct lock *lock = thread->held; lock; lock = lock->next_held)
		print_hold(lock);
}

static void print_thread(struct printing *printing, const struct thread *thread)
{
	if (thread_is_uncertain(thread))
		printing->uncertain++;
	else
		printing->tasks++;
	printing->waiting += !!thread->wait;
	if (printing->view->json)
		thread_print_json(printing->threads, thread);
	else
		print_text(printing->threads, thread);
}

static bool is_blocked(const struct thread *thread)
{
	const char *state = thread->sleep.state;

	if (*thread->state)
		return thread->state[0] == 'D';
	return !strcmp(state, "uninterruptible") || !strcmp(state, "killable") ||
	       !strcmp(state, "iowait");
}

static bool is_chosen_in_any_process(const struct threads_view *view, const struct thread *thread)
{
	if (!ranges_hold(&view->pids, thread->pid))
		return false;
	if (thread->wait || thread->held)
		return true;
	return view->blocked ? is_blocked(thread) : *thread->state || thread->sleep.start_ns;
}

static bool is_chosen(const struct threads_view *view, const struct thread *thread)
{
	if (view->processes.count && !thread->process)
		return false;
	return ranges_hold(&view->processes, thread->process) &&
	       is_chosen_in_any_process(view, thread);
}

static void print_if_free(void *item, void *context)
{
	const struct thread *thread = item;
	struct printing *printing = context;

	if (printing->view->processes.count && !thread->process)
		printing->without_process += is_chosen_in_any_process(printing->view, thread);
	if (!thread->deadlocked && !thread_is_on_cpu(thread) && is_chosen(printing->view, thread))
		print_thread(printing, thread);
}

static void collect_if_on_cpu(void *item, void *context)
{
	const struct thread *thread = item;
	struct printing *printing = context;

	if (!thread->deadlocked && thread_is_on_cpu(thread) && is_chosen(printing->view, thread))
		buffer_append(&printing->on_cpus, &thread, sizeof(void *));
}

static int compare_cpus(const void *left, const void *right)
{
	const struct thread *const *a = left, *const *b = right;

	return compare_u64((*a)->seen.cpu, (*b)->seen.cpu);
}

static void print_cpus(struct printing *printing)
{
	const struct thread **on_cpus;
	size_t count;

	map_for_each(&printing->threads->tasks, collect_if_on_cpu, printing);
	on_cpus = (void *)printing->on_cpus.data;
	count = printing->on_cpus.length / sizeof(void *);
	if (count)
		qsort(on_cpus, count, sizeof(void *), compare_cpus);
	for (size_t i = 0; i < count; i++)
		print_thread(printing, on_cpus[i]);
	free(on_cpus);
}

static void print_cycle(const struct threads *threads, const struct thread *leader)
{
	const u64 age_ns = threads_deadlock_age(threads, leader);
	const struct thread *thread = leader;

	output_printf("\n== %sdeadlock, for %s: ",
		      threads_deadlock_is_certain(threads, leader) ? "" : "possible ",
		      threads_deadlock_is_undated(leader) ? UNKNOWN_TIME :
		      human_duration(age_ns).text);
	do {
		print_name(thread);
		output_printf(" -> ");
		output_escaped(thread->wait->lock->name);
		output_printf(" -> ");
		thread = thread_blocker(thread);
	} while (thread != leader);
	print_name(leader);
	output_printf(" ==\n");
}

static void print_if_leader(void *item, void *context)
{
	struct printing *printing = context;
	const struct thread *leader = item, *thread = leader;

	if (!leader->leads)
		return;
	while (!is_chosen(printing->view, thread)) {
		thread = thread_blocker(thread);
		if (thread == leader)
			return;
	}
	printing->deadlocks++;
	if (printing->view->json)
		deadlock_print_json(printing->threads, leader);
	else
		print_cycle(printing->threads, leader);
	thread = leader;
	do {
		print_thread(printing, thread);
		thread = thread_blocker(thread);
	} while (thread != leader);
}

static void print_totals(const struct printing *printing)
{
	output_printf("\n# tasks: %zu", printing->tasks);
	if (printing->uncertain)
		output_printf(", and %zu uncertain", printing->uncertain);
	output_printf("; waiting for a lock: %zu; deadlocks: %zu\n", printing->waiting,
		      printing->deadlocks);
	output_printf("# A lock that nobody waits for is not seen.\n"
		      "# 'deadlocks' counts cycles of locks and work items. A cycle through any other\n"
		      "# wait, as for a completion, is not seen.\n");
}

size_t threads_print(const struct threads *threads, const struct threads_view *view)
{
	struct printing printing = { .threads = threads, .view = view };

	print_cpus(&printing);
	map_for_each(&threads->tasks, print_if_free, &printing);
	map_for_each(&threads->tasks, print_if_leader, &printing);
	if (!view->json)
		print_totals(&printing);
	return printing.without_process;
}
