/* SPDX-License-Identifier: GPL-2.0 */
/* A thread dump: tasks, the locks that they wait for or hold, and the deadlocks among them. */
#ifndef TRACECTL_THREADS_H
#define TRACECTL_THREADS_H

#include "symbols/frames.h"
#include "util/map.h"

/* /proc gives a kernel thread's whole name. */
#define THREAD_NAME_SIZE	64

/*
 * The recorder knows only the holder that it saw last. So a cycle that is younger than this
 * may just be a lock that is changing hands.
 */
#define DEADLOCK_CERTAIN_NS	1000000000ULL

/* What text has for the age of a wait that is undated. */
#define UNKNOWN_TIME	"an unknown time"

/* Is set in the id of a lock that only the snapshot tells of, and not the channel "locks". */
#define LOCK_OF_SNAPSHOT	(1ULL << 32)

/**
 * struct lock - a lock that has waiters, or a work item that is waited for
 * @id: its id in the image
 * @kind: "mutex" and so on
 * @is_work: it is a work item. Its name is that of its function, and its holder is the worker.
 * @name: what it is a part of, its symbol, or a hash of its address
 * @holder: NULL if it is not known
 * @taken: where @holder waited for it, if it did
 * @waiting: the number of its waits
 * @next_held: the next lock that @holder holds
 */
struct lock {
	u64 id;
	const char *kind;
	bool is_work;
	char name[TCHAN_LOCK_NAME_SIZE + 1];
	struct thread *holder;
	struct frames taken;
	size_t waiting;
	struct lock *next_held;
};

/**
 * struct wait - a task's open wait
 * @lock: the lock that it waits for
 * @start_ns: when the wait began. For a lock of the snapshot, it may have begun later.
 * @read: it wants to read
 * @undated: the kernel does not tell when it began, and @start_ns is when it was seen
 * @frames: its stack, from /proc or from @sleep; the stack of @wait takes precedence
 * @outer: an earlier wait of the task, which this one interrupted
 */
struct wait {
	struct lock *lock;
	u64 start_ns;
	bool read;
	bool undated;
	struct frames frames;
	struct wait *outer;
};

/*
 * A sleep whose end has not been recorded. @start_ns is 0 if there is none. The sleep is
 * @uncertain if the record of its wake-up could be missing from the history.
 */
struct sleep {
	u64 start_ns;
	u64 timeout_ns;
	bool uncertain;
	char state[24];
	const struct tchan_stack_info *stack;
};

/**
 * struct sighting - what an image's snapshot says of a task, beside its state and its stack
 * @valid: the task is in the snapshot
 * @stale: the image goes on for long after the snapshot
 * @cpu: as in struct tchan_task_def
 * @flags: TCHAN_TASK_*
 * @off_cpu_ns: as in struct tchan_task_def
 */
struct sighting {
	bool valid;
	bool stale;
	u32 cpu;
	u32 flags;
	u64 off_cpu_ns;
};

/**
 * struct thread - a task
 * @pid: its thread id; every idle task has 0
 * @comm: its name
 * @process: its thread group's id, or 0 if that is not known
 * @state: as in /proc, or "exited"; in an image, empty unless the snapshot has the task
 * @frames: from /proc, the snapshot or @sleep; those of @wait take precedence
 * @stack_error: why /proc or the snapshot gave no stack, or NULL
 * @seen: the rest of what the snapshot says
 * @sleeps_on: what its system call names, or NULL
 * @sleep: its open sleep, from the channel "sched"
 * @wait: its latest open wait, or NULL
 * @held: the first of its locks, or NULL
 * @deadlocked: it is in a cycle
 * @leads: it has the lowest pid in that cycle
 * @reached_from: the task at which the search for cycles that reached this one began
 */
struct thread {
	u32 pid;
	char comm[THREAD_NAME_SIZE];
	u32 process;
	char state[24];
	struct frames frames;
	const char *stack_error;
	struct sighting seen;
	char *sleeps_on;
	struct sleep sleep;
	struct wait *wait;
	struct lock *held;
	bool deadlocked;
	bool leads;
	const struct thread *reached_from;
};

/**
 * struct threads - a thread dump; it starts as all zeros
 * @tasks: a map of struct thread, in the order of their pids
 * @locks: a map of struct lock
 * @now_ns: the moment that the dump shows
 * @untracked: waits that the recorder reported having no room for
 */
struct threads {
	struct map tasks;
	struct map locks;
	u64 now_ns;
	u64 untracked;
};

/* Returns the task @pid. A new one gets the name @comm, which need not end with a NUL. */
struct thread *threads_task(struct threads *threads, u32 pid, const char comm[TCHAN_COMM_SIZE]);

/* Returns the task @pid, or NULL if there is none. */
struct thread *threads_find(const struct threads *threads, u32 pid);

/* Add all waits before any lock. A lock that has no wait, or is defined already, is left out. */
void threads_add_wait(struct threads *threads, u64 lock_id, const struct tchan_wait_def *def,
		      const struct tchan_stack_info *stack);
void threads_add_lock(struct threads *threads, u64 id, const struct tchan_lock_def *def,
		      const struct tchan_stack_info *stack);

/* Sets each thread's @deadlocked and @leads. It may be called only once. */
void threads_find_deadlocks(struct threads *threads);

/* The task that @thread waits for, or NULL. */
static inline struct thread *thread_blocker(const struct thread *thread)
{
	return thread->wait ? thread->wait->lock->holder : NULL;
}

static inline bool thread_is_on_cpu(const struct thread *thread)
{
	return thread->seen.flags & TCHAN_TASK_ON_CPU;
}

/* Whether all that is known of @thread is a sleep that may have ended. */
static inline bool thread_is_uncertain(const struct thread *thread)
{
	return ((thread->sleep.uncertain && !*thread->state) || thread->seen.stale) &&
	       !thread->held;
}

static inline u64 threads_age(const struct threads *threads, u64 start_ns)
{
	return tchan_max(threads->now_ns, start_ns) - start_ns;
}

/* For how long the cycle that @member is in has been closed. */
u64 threads_deadlock_age(const struct threads *threads, const struct thread *member);

/* Whether the age of that cycle is not known, since it has a wait that is undated. */
bool threads_deadlock_is_undated(const struct thread *member);

/* Whether that cycle is not known to be young. */
bool threads_deadlock_has_lasted(const struct threads *threads, const struct thread *member);

/* Whether that cycle has to be a deadlock. */
bool threads_deadlock_is_certain(const struct threads *threads, const struct thread *member);

/* Returns the stack of the task's wait if that is known, and otherwise the task's own stack. */
const struct frames *thread_frames(const struct thread *thread);

void threads_free(struct threads *threads);

#endif /* TRACECTL_THREADS_H */
