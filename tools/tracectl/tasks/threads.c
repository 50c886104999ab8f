// SPDX-License-Identifier: GPL-2.0
/* Keeps the tasks and locks of a thread dump, and finds the deadlocks among them. */

#include "lib/image/lock_kinds.h"
#include "util/arith.h"
#include "util/message.h"
#include "threads.h"

static const char unknown[] = "unknown";

static int compare_tasks(const void *left, const void *right)
{
	const struct thread *a = left, *b = right;

	return a->pid || b->pid ? compare_u64(a->pid, b->pid) : strcmp(a->comm, b->comm);
}

static int compare_locks(const void *a, const void *b)
{
	return compare_u64(((const struct lock *)a)->id, ((const struct lock *)b)->id);
}

static void release_task(void *item)
{
	struct thread *thread = item;

	for (struct wait *wait = thread->wait, *outer; wait; wait = outer) {
		outer = wait->outer;
		frames_free(&wait->frames);
		free(wait);
	}
	frames_free(&thread->frames);
	free(thread->sleeps_on);
}

static void release_lock(void *item)
{
	frames_free(&((struct lock *)item)->taken);
}

static const struct map_type task_map = {
	.item_size = sizeof(struct thread),
	.compare = compare_tasks,
	.release = release_task,
};

static const struct map_type lock_map = {
	.item_size = sizeof(struct lock),
	.compare = compare_locks,
	.release = release_lock,
};

struct thread *threads_task(struct threads *threads, u32 pid, const char comm[TCHAN_COMM_SIZE])
{
	struct thread key = { .pid = pid };

	memcpy(key.comm, comm, TCHAN_COMM_SIZE);
	return map_find_or_add(&threads->tasks, &task_map, &key);
}

struct thread *threads_find(const struct threads *threads, u32 pid)
{
	return map_find(&threads->tasks, &task_map, &(struct thread){ .pid = pid });
}

static struct lock *lock_of(struct threads *threads, u64 id)
{
	const struct lock key = { .id = id, .kind = unknown, .name = "?" };

	return map_find_or_add(&threads->locks, &lock_map, &key);
}

void threads_add_lock(struct threads *threads, u64 id, const struct tchan_lock_def *def,
		      const struct tchan_stack_info *stack)
{
	static const char *const kinds[] = TCHAN_LOCK_KIND_NAMES;
	struct lock *lock = lock_of(threads, id);

	if (!lock->waiting || lock->kind != unknown)
		return;
	lock->is_work = def->kind == TCHAN_LOCK_WORK;
	lock->kind = def->kind < ARRAY_SIZE(kinds) ? kinds[def->kind] :
		     lock->is_work ? "work" : "lock";
	memcpy(lock->name, def->name, sizeof(def->name));
	lock->taken = frames_of(stack);
	if (!def->holder_pid)
		return;
	lock->holder = threads_task(threads, def->holder_pid, def->holder_comm);
	lock->next_held = lock->holder->held;
	lock->holder->held = lock;
}

void threads_add_wait(struct threads *threads, u64 lock_id, const struct tchan_wait_def *def,
		      const struct tchan_stack_info *stack)
{
	struct wait **link = &threads_task(threads, def->pid, def->comm)->wait;
	struct wait *wait = need(malloc(sizeof(*wait)));

	while (*link && (*link)->start_ns > def->start_ns)
		link = &(*link)->outer;
	*wait = (struct wait){
		.lock = lock_of(threads, lock_id),
		.start_ns = def->start_ns,
		.read = def->flags & TCHAN_WAIT_READ,
		.frames = frames_of(stack),
		.outer = *link,
	};
	wait->lock->waiting++;
	*link = wait;
}

/*
 * A task waits for one other task at the most. So if following the holders leads back to a
 * task that this same search has visited, there is a cycle.
 */
static void follow_blockers(void *start, void *unused)
{
	struct thread *thread = start, *leader;

	for (; thread && !thread->reached_from; thread = thread_blocker(thread))
		thread->reached_from = start;
	if (!thread || thread->reached_from != start)
		return;
	for (leader = thread; !thread->deadlocked; thread = thread_blocker(thread)) {
		thread->deadlocked = true;
		if (thread->pid < leader->pid)
			leader = thread;
	}
	leader->leads = true;
}

void threads_find_deadlocks(struct threads *threads)
{
	map_for_each(&threads->tasks, follow_blockers, NULL);
}

u64 threads_deadlock_age(const struct threads *threads, const struct thread *member)
{
	const struct thread *thread = member;
	u64 closed_ns = 0;

	do {
		closed_ns = tchan_max(closed_ns, thread->wait->start_ns);
		thread = thread_blocker(thread);
	} while (thread != member);
	return threads_age(threads, closed_ns);
}

bool threads_deadlock_is_undated(const struct thread *member)
{
	const struct thread *thread = member;

	while (!thread->wait->undated) {
		thread = thread_blocker(thread);
		if (thread == member)
			return false;
	}
	return true;
}

/* A snapshot reads each holder from the lock itself, so it does not depend on the age as much. */
bool threads_deadlock_has_lasted(const struct threads *threads, const struct thread *member)
{
	return threads_deadlock_is_undated(member) ||
	       threads_deadlock_age(threads, member) >= DEADLOCK_CERTAIN_NS;
}

bool threads_deadlock_is_certain(const struct threads *threads, const struct thread *member)
{
	const struct lock *lock = member->wait->lock;

	/* The task that next wants a leaked lock is the likeliest to have its holder's address. */
	if (lock->holder == member && lock->id & LOCK_OF_SNAPSHOT && !lock->is_work)
		return false;
	return threads_deadlock_has_lasted(threads, member);
}

const struct frames *thread_frames(const struct thread *thread)
{
	if (thread_is_on_cpu(thread) && thread->frames.count)
		return &thread->frames;
	/* /proc has no stack for a task that spins, and may be later than the wait. */
	return thread->wait && thread->wait->frames.count ? &thread->wait->frames : &thread->frames;
}

void threads_free(struct threads *threads)
{
	map_clear(&threads->tasks, &task_map);
	map_clear(&threads->locks, &lock_map);
	*threads = (struct threads){};
}
