// SPDX-License-Identifier: GPL-2.0
/*
 * A stock kernel does not note what a task waits for. But the task has put an entry on its own
 * stack, which points to the task and is linked into the list of what it waits for. So this costs
 * nothing until somebody asks.
 *
 * No lock is held, and any word on a stack may be stale. Each step therefore only peeks, and
 * checks that what it has found points back.
 */
#include <linux/kallsyms.h>
#include <linux/kthread.h>
#include <linux/mutex.h>
#include <linux/percpu-rwsem.h>
#include <linux/rwsem.h>
#include <linux/ktime.h>
#include <linux/workqueue.h>

#include "base/arch/backtrace.h"
#include "base/compat.h"
#include "blocker.h"
#include "lock_name.h"
#include "lock_owner.h"
#include "peek.h"

/* The entry lies in one of the innermost frames, which KASAN makes several times as large. */
#define MAX_WORDS	(IS_ENABLED(CONFIG_KASAN) ? 512 : 128)
#define MAX_FRAMES	8

/* A waiter with more than this many others ahead of it is not followed. */
#define MAX_AHEAD	256

/* A wait is timed from the start of the waiter's last turn on a CPU, which may be this long. */
#define MAX_TURN_NS	NSEC_PER_SEC

/* These are the starts of private structures of the kernel. This one is of a mutex or an rwsem. */
struct lock_waiter {
	struct list_head list;
	struct task_struct *task;
};

/* The work item that a flush puts behind the one that it waits for. */
struct work_barrier {
	struct work_struct work;
	struct completion done;
	struct task_struct *task;
};

struct worker_start {
	struct list_head entry;
	struct work_struct *current_work;
	work_func_t current_func;
};

/* A worker's list of the items that it is to run next is followed by its task. */
struct worker_schedule {
	struct list_head scheduled;
	struct task_struct *task;
};

/**
 * struct sleeping_lock - a kind of lock that can be found
 * @function: the start of the name of a function that waits for one, without its underscores
 * @kind: its kind
 * @flags: TCHAN_WAIT_*
 * @waiters: the offset in the lock of the pointer to its first waiter's link
 * @link: the offset of a waiter's link from its pointer to the task
 * @has_head: @waiters is the head of the list. Otherwise the list has only the waiters.
 */
struct sleeping_lock {
	const char *function;
	enum tchan_lock_kind kind;
	u32 flags;
	size_t waiters;
	ptrdiff_t link;
	bool has_head;
};

#define PLAIN_LOCK(type)							\
	.waiters = offsetof(struct type, tchan_compat_lock_waiters),		\
	.link = -(ptrdiff_t)offsetof(struct lock_waiter, task),			\
	.has_head = TCHAN_COMPAT_WAITERS_HAVE_HEAD

#define PERCPU_LOCK								\
	.waiters = offsetof(struct percpu_rw_semaphore, waiters.head),		\
	.link = offsetof(struct wait_queue_entry, entry) -			\
		offsetof(struct wait_queue_entry, private),			\
	.has_head = true

static const struct sleeping_lock sleeping_locks[] = {
#ifndef CONFIG_PREEMPT_RT
	{ "mutex_lock", TCHAN_LOCK_MUTEX, PLAIN_LOCK(mutex) },
	{ "ww_mutex_lock", TCHAN_LOCK_MUTEX, PLAIN_LOCK(mutex) },
	{ "down_read", TCHAN_LOCK_RWSEM, TCHAN_WAIT_READ, PLAIN_LOCK(rw_semaphore) },
	{ "down_write", TCHAN_LOCK_RWSEM, PLAIN_LOCK(rw_semaphore) },
#endif
	{ "percpu_down_read", TCHAN_LOCK_PERCPU_RWSEM, TCHAN_WAIT_READ, PERCPU_LOCK },
	{ "percpu_down_write", TCHAN_LOCK_PERCPU_RWSEM, PERCPU_LOCK },
};

/* The innermost words of a task's stack. */
struct words {
	void *const *start;
	void *const *end;
};

#define for_each_word(word, words)	for (word = (words).start; word < (words).end; word++)

static struct words words_of(const struct task_struct *task)
{
	const unsigned long base = (unsigned long)READ_ONCE(task->stack);
	const unsigned long sp = tchan_arch_saved_sp(task);
	void *const *start = (void *)sp;

	if (sp - base >= THREAD_SIZE || !IS_ALIGNED(sp, sizeof(*start)))
		return (struct words){};
	return (struct words){ start, min(start + MAX_WORDS, (void *const *)(base + THREAD_SIZE)) };
}

/* The sighting has found the stack readable, and it stays mapped while preemption is off. */
static void *word_at(void *const *word)
{
	return (void *)READ_ONCE_NOCHECK(*(const unsigned long *)word);
}

/* Whether the symbol at @address begins with @start. Without a symbol, it begins with "0x". */
static bool is_function(const void *address, const char *start)
{
	char name[32];

	snprintf(name, sizeof(name), "%ps", address);
	return str_has_prefix(name + strspn(name, "_"), start);
}

/* The kind of lock that the task waits for, by the functions that it is in; or NULL. */
static const struct sleeping_lock *kind_of_lock(const struct tchan_sighting *seen)
{
	unsigned int frame, i;
	char name[32];

	for (frame = 0; frame < min_t(unsigned int, seen->count, MAX_FRAMES); frame++) {
		snprintf(name, sizeof(name), "%pB", (void *)seen->addresses[frame]);
		for (i = 0; i < ARRAY_SIZE(sleeping_locks); i++)
			if (str_has_prefix(name + strspn(name, "_"), sleeping_locks[i].function))
				return &sleeping_locks[i];
	}
	return NULL;
}

/* Returns the link before @link, or NULL if that does not lead back to it. */
static const struct list_head *link_before(const struct list_head *link)
{
	const struct list_head *before = tchan_peek(link->prev);

	return tchan_peek(before->next) == link ? before : NULL;
}

/* Whether @link is among the waiters of what may be a lock at @lock. */
static bool waits_for(const struct list_head *link, const void *lock,
		      const struct sleeping_lock *type)
{
	const struct list_head *waiters = lock + type->waiters, *first = tchan_peek(waiters->next);
	const struct list_head *before_first = link_before(first), *ahead = link;
	unsigned int count;

	if (!before_first || (type->has_head && before_first != waiters))
		return false;
	for (count = 0; ahead && ahead != first && count < MAX_AHEAD; count++) {
		ahead = link_before(ahead);
		if (ahead == link)
			return false;
	}
	return ahead == first;
}

/* The function that waits needs the lock's address afterwards, so that is on the stack too. */
static const void *find_lock(const struct task_struct *task, const struct sleeping_lock *type)
{
	const struct words words = words_of(task);
	const unsigned long stack = (unsigned long)READ_ONCE(task->stack);
	void *const *word, *const *other;

	for_each_word(word, words) {
		const struct list_head *link = (const void *)word + type->link;

		if (word_at(word) != task || !link_before(link))
			continue;
		for_each_word(other, words) {
			const void *lock = word_at(other);

			if ((unsigned long)lock - stack >= THREAD_SIZE &&
			    IS_ALIGNED((unsigned long)lock, sizeof(long)) &&
			    waits_for(link, lock, type))
				return lock;
		}
	}
	return NULL;
}

/* A task that is younger than the wait may only have the address of a holder that has exited. */
static struct tchan_task holder_of(const void *lock, enum tchan_lock_kind kind, u64 waited_ns)
{
	struct tchan_first_owner first = {};
	const struct task_struct *owner = tchan_lock_owner(lock, kind);
	struct tchan_task holder;

	tchan_owner_identify(&holder, tchan_peek(owner->pid) ? owner : NULL, &first);
	if (holder.task &&
	    holder.task->start_time + waited_ns > ktime_get_mono_fast_ns() + MAX_TURN_NS)
		return (struct tchan_task){};
	return holder;
}

static const struct work_barrier *find_barrier(const struct task_struct *task)
{
	const struct words words = words_of(task);
	void *const *word;

	for_each_word(word, words) {
		const struct work_barrier *barrier = (const void *)word -
						     offsetof(struct work_barrier, task);
		const struct list_head *before;

		if (word_at(word) != task || (void *const *)barrier < words.start)
			continue;
		before = link_before(&barrier->work.entry);
		if (before && before != &barrier->work.entry &&
		    is_function(tchan_peek(barrier->work.func), "wq_barrier_func"))
			return barrier;
	}
	return NULL;
}

/* The worker whose list has the head @link, or nobody. */
static struct tchan_task worker_at(const struct list_head *link)
{
	const struct worker_schedule *schedule = (const void *)link;
	const struct task_struct *task = tchan_peek(schedule->task);
	struct tchan_task worker;

	tchan_task_identify(&worker, tchan_peek(task->flags) & PF_WQ_WORKER ? task : NULL);
	return worker;
}

static const struct worker_start *start_of(const struct tchan_task *worker)
{
	return kthread_data((struct task_struct *)worker->task);
}

/* An item that has a barrier behind it is marked so. If it is cancelled, the barrier stays. */
static bool is_flushed_item(const struct work_struct *item)
{
	return tchan_peek(item->data.counter) & WORK_STRUCT_LINKED &&
	       !is_function(tchan_peek(item->func), "0x");
}

/*
 * Returns the function of the work item that @barrier waits for, and sets @worker. A barrier
 * follows its item if that is queued, and is otherwise first on the list of the worker that runs
 * it. An item that is queued again while it runs is put on the list of that same worker.
 */
static work_func_t find_work(const struct work_barrier *barrier, struct tchan_task *worker)
{
	const struct list_head *link = link_before(&barrier->work.entry);
	const work_func_t of_barriers = tchan_peek(barrier->work.func);
	const struct work_struct *queued = NULL;
	unsigned int count;

	for (count = 0; count < MAX_AHEAD && link && link != &barrier->work.entry;
	     count++, link = link_before(link)) {
		const struct work_struct *item = list_entry(link, struct work_struct, entry);
		const struct tchan_task found = worker_at(link);

		if (found.task) {
			if (queued && queued != tchan_peek(start_of(&found)->current_work))
				break;
			*worker = found;
			return tchan_peek(start_of(&found)->current_func);
		}
		if (queued || tchan_peek(item->func) == of_barriers)
			continue;
		if (!is_flushed_item(item))
			break;
		queued = item;
	}
	return queued ? tchan_peek(queued->func) : NULL;
}

static bool describe_work(const struct task_struct *task, struct tchan_blocker_def *blocker,
			  struct tchan_task *worker)
{
	const struct work_barrier *barrier = find_barrier(task);
	const work_func_t function = barrier ? find_work(barrier, worker) : NULL;

	if (!function)
		return false;
	blocker->id = tchan_lock_id(worker->task ?: (const void *)barrier);
	blocker->lock.kind = TCHAN_LOCK_WORK;
	tchan_lock_name(function, TCHAN_LOCK_WORK, blocker->lock.name);
	return true;
}

static bool describe_lock(const struct task_struct *task, const struct tchan_sighting *seen,
			  struct tchan_blocker_def *blocker, struct tchan_task *holder)
{
	const struct sleeping_lock *type = kind_of_lock(seen);
	const void *lock = type ? find_lock(task, type) : NULL;

	if (!lock)
		return false;
	*holder = holder_of(lock, type->kind, seen->task.off_cpu_ns);
	blocker->id = tchan_lock_id(lock);
	blocker->flags = type->flags;
	blocker->lock.kind = type->kind;
	tchan_lock_name(lock, type->kind, blocker->lock.name);
	return true;
}

bool tchan_find_blocker(struct task_struct *task, const struct tchan_sighting *seen,
			struct tchan_blocker_def *blocker, struct task_struct **holder)
{
	struct tchan_task found = {};

	*blocker = (struct tchan_blocker_def){ .pid = seen->task.pid };
	*holder = NULL;
	if (!seen->count || seen->task.state == 'R' || seen->task.flags & TCHAN_TASK_IOWAIT)
		return false;
	if (!describe_work(task, blocker, &found) && !describe_lock(task, seen, blocker, &found))
		return false;
	if (tchan_task_has_run_since(task, seen))
		return false;
	blocker->lock.holder_pid = found.pid;
	memcpy(blocker->lock.holder_comm, found.comm, sizeof(found.comm));
	*holder = (struct task_struct *)found.task;
	return true;
}
