// SPDX-License-Identifier: GPL-2.0
/* Puts an image's snapshot into a thread dump. */
#include <stdio.h>

#include "util/arith.h"
#include "snapshot.h"

/* A stream's file goes on after its snapshot. Beyond this, the tasks may well have moved on. */
#define FRESH_NS	1000000000ULL

/* While tasks hang, the recorder renews its stored snapshot in half this time. */
#define RECENT_NS	10000000000ULL

bool snapshot_is_stale(const struct threads *threads, const struct tchan_snapshot_info *snapshot)
{
	return snapshot->has_head && !(snapshot->head.flags & TCHAN_SNAPSHOT_FINAL) &&
	       threads_age(threads, snapshot->head.time_ns) > FRESH_NS;
}

bool snapshot_is_recent(const struct threads *threads, const struct tchan_snapshot_info *snapshot)
{
	return snapshot->has_head && (snapshot->head.flags & TCHAN_SNAPSHOT_FINAL ||
				      threads_age(threads, snapshot->head.time_ns) <= RECENT_NS);
}

/* The words that /proc has for a state. */
static const char *state_of(const struct tchan_task_def *def)
{
	static const char *const states[] = {
		"D (disk sleep)", "S (sleeping)", "I (idle)", "T (stopped)", "t (tracing stop)",
		"P (parked)", "Z (zombie)", "X (dead)",
	};

	if (def->flags & TCHAN_TASK_ON_CPU || def->state == 'R')
		return "R (running)";
	for (size_t i = 0; i < ARRAY_SIZE(states); i++)
		if (def->state == (u8)*states[i])
			return states[i];
	return "? (unknown)";
}

static const char *why_no_stack(u32 flags)
{
	if (flags & TCHAN_TASK_SILENT)
		return "its CPU did not answer";
	return flags & TCHAN_TASK_IN_USER_SPACE ? "it was in user space" : "it could not be read";
}

static bool is_outdated(const struct thread *thread, u64 taken_ns)
{
	return thread->sleep.start_ns > taken_ns ||
	       (thread->wait && thread->wait->start_ns > taken_ns);
}

static void add_task(struct threads *threads, const struct tchan_task_def *def,
		     const struct tchan_stack_info *stack, bool stale, u64 taken_ns)
{
	struct thread *thread = threads_task(threads, def->pid, def->comm);
	const bool on_cpu = def->flags & TCHAN_TASK_ON_CPU;

	/* A task may block after its CPU has answered. A later record outdates the snapshot. */
	if (*thread->state || (stale && is_outdated(thread, taken_ns)))
		return;
	memcpy(thread->comm, def->comm, sizeof(def->comm));
	snprintf(thread->state, sizeof(thread->state), "%s", state_of(def));
	thread->process = def->process;
	thread->seen = (struct sighting){
		.valid = true,
		.stale = stale,
		.cpu = def->cpu,
		.flags = def->flags,
		.off_cpu_ns = def->off_cpu_ns,
	};
	if (on_cpu || thread->sleep.uncertain)
		thread->sleep = (struct sleep){};
	if (!stack || !stack->nr_frames) {
		if (on_cpu)
			frames_free(&thread->frames);
		thread->stack_error = !stack ? why_no_stack(def->flags) :
				      stack->table_full ? "the table of stacks was full" :
							  "its definition is missing";
		return;
	}
	frames_free(&thread->frames);
	thread->frames = def->flags & TCHAN_TASK_INTERRUPTED ? frames_of_interrupted(stack) :
							       frames_of(stack);
}

void snapshot_add_tasks(struct threads *threads, const struct tchan_decoder *decoder)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(decoder);

	for (size_t i = 0; snapshot && i < snapshot->nr_tasks; i++) {
		const struct tchan_task_def *def = &snapshot->tasks[i];

		if (!(def->flags & TCHAN_TASK_UNKNOWN))
			add_task(threads, def, tchan_decoder_stack(decoder, def->stack),
				 snapshot_is_stale(threads, snapshot), snapshot->head.time_ns);
	}
}

/* A task of the snapshot, by its thread id. */
struct known_task {
	u64 pid;
	const struct tchan_task_def *def;
};

static const struct map_type known_map = {
	.item_size = sizeof(struct known_task),
	.compare = compare_leading_u64,
};

static const struct tchan_task_def *find_task(const struct map *tasks, u32 pid)
{
	const struct known_task *known = map_find(tasks, &known_map, &(u64){ pid });

	return known ? known->def : NULL;
}

/*
 * A holder may have exited, and left its address to a bystander. So a task is believed to hold a
 * lock only if it is blocked itself, or is in a module that the waiter is in too.
 */
static bool is_plausible(const struct tchan_task_def *holder, const struct tchan_task_def *waiter,
			 const struct tchan_decoder *decoder)
{
	struct frames of_holder, of_waiter;
	bool shares;

	if (!holder || holder->state == 'D')
		return holder;
	of_holder = frames_of(tchan_decoder_stack(decoder, holder->stack));
	of_waiter = frames_of(tchan_decoder_stack(decoder, waiter->stack));
	shares = frames_share_module(&of_holder, &of_waiter);
	frames_free(&of_holder);
	frames_free(&of_waiter);
	return shares;
}

static void add_blocker(struct threads *threads, const struct tchan_blocker_def *blocker,
			const struct map *tasks, const struct tchan_decoder *decoder)
{
	const struct tchan_task_def *waiter = find_task(tasks, blocker->pid);
	const u64 taken_ns = tchan_decoder_snapshot(decoder)->head.time_ns;
	struct tchan_wait_def wait = { .pid = blocker->pid, .flags = blocker->flags };
	const struct thread *thread = threads_find(threads, blocker->pid);
	struct tchan_lock_def lock = blocker->lock;

	/* The channel "locks" knows better, since it has watched the lock from the start. */
	if (!waiter || waiter->flags & TCHAN_TASK_ON_CPU ||
	    (thread && (thread->wait || is_outdated(thread, taken_ns))))
		return;
	if (lock.kind != TCHAN_LOCK_WORK &&
	    !is_plausible(find_task(tasks, lock.holder_pid), waiter, decoder))
		lock.holder_pid = 0;
	wait.start_ns = taken_ns - tchan_min(taken_ns, waiter->off_cpu_ns);
	memcpy(wait.comm, waiter->comm, sizeof(wait.comm));
	threads_add_wait(threads, LOCK_OF_SNAPSHOT | blocker->id, &wait, NULL);
	threads_find(threads, blocker->pid)->wait->undated = !waiter->off_cpu_ns;
	threads_add_lock(threads, LOCK_OF_SNAPSHOT | blocker->id, &lock, NULL);
}

void snapshot_add_blockers(struct threads *threads, const struct tchan_decoder *decoder)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(decoder);
	struct map tasks = {};

	if (!snapshot || !snapshot_is_recent(threads, snapshot))
		return;
	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		map_find_or_add(&tasks, &known_map, &(struct known_task){
			snapshot->tasks[i].pid, &snapshot->tasks[i],
		});
	for (size_t i = 0; i < snapshot->nr_blockers; i++)
		add_blocker(threads, &snapshot->blockers[i], &tasks, decoder);
	map_clear(&tasks, &known_map);
}
