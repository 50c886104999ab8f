// SPDX-License-Identifier: GPL-2.0
#include <linux/mutex.h>
#include <linux/pid_namespace.h>
#include <linux/rtmutex.h>
#include <linux/rwsem.h>
#include <linux/uaccess.h>
#include <trace/events/lock.h>

#include "lock_owner.h"

/* The low bits of an owner word are flags. With this one, it is some past reader. */
#define OWNER_FLAGS		7UL
#define RWSEM_READER_OWNED	1UL

enum tchan_lock_kind tchan_lock_kind(unsigned int flags)
{
	const bool shared_kind = flags & (LCB_F_READ | LCB_F_WRITE);

	if (flags & LCB_F_MUTEX)
		return TCHAN_LOCK_MUTEX;
	if (flags & LCB_F_PERCPU)
		return TCHAN_LOCK_PERCPU_RWSEM;
	if (flags & LCB_F_SPIN)
		return shared_kind ? TCHAN_LOCK_RWLOCK : TCHAN_LOCK_SPINLOCK;
	if (shared_kind)
		return TCHAN_LOCK_RWSEM;
	return flags & LCB_F_RT ? TCHAN_LOCK_RTMUTEX : TCHAN_LOCK_SEMAPHORE;
}

const void *tchan_lock_outer(const void *lock, enum tchan_lock_kind kind)
{
#ifdef CONFIG_PREEMPT_RT
	if (kind == TCHAN_LOCK_RTMUTEX)
		return lock - offsetof(struct rwbase_rt, rtmutex);
#endif
	/* An rtmutex and a semaphore start with their spinlock. */
	return kind == TCHAN_LOCK_SPINLOCK ? lock : NULL;
}

/* A waiter that oopsed never ends its wait, and its lock may be gone. */
static unsigned long read_word(const void *address)
{
	unsigned long word;

	return get_kernel_nofault(word, (const unsigned long *)address) ? 0 : word;
}

const struct task_struct *tchan_lock_owner(const void *lock, enum tchan_lock_kind kind)
{
	unsigned long word = 0;

	if (kind == TCHAN_LOCK_RTMUTEX)
		word = read_word(&((const struct rt_mutex_base *)lock)->owner);
#ifdef CONFIG_PREEMPT_RT
	/* Mutexes are reported as rtmutexes. A writer has one while it waits for the readers. */
	if (kind == TCHAN_LOCK_RWSEM) {
		word = read_word(&((const struct rwbase_rt *)lock)->rtmutex.owner);
		if ((word & ~OWNER_FLAGS) == (unsigned long)current)
			return NULL;
	}
#else
	if (kind == TCHAN_LOCK_MUTEX)
		word = read_word(&((const struct mutex *)lock)->owner);
	if (kind == TCHAN_LOCK_RWSEM) {
		word = read_word(&((const struct rw_semaphore *)lock)->owner);
		if (word & RWSEM_READER_OWNED)
			return NULL;
	}
#endif
	return (const struct task_struct *)(word & ~OWNER_FLAGS);
}

/* A task may also exit with a write lock held. It exists if its id still leads back to it. */
static bool exists(const struct task_struct *task)
{
	pid_t pid;

	return task == current ||
	       (task && !get_kernel_nofault(pid, &task->pid) &&
		pid_task(find_pid_ns(pid, &init_pid_ns), PIDTYPE_PID) == task);
}

void tchan_task_identify(struct tchan_task *to, const struct task_struct *task)
{
	*to = (struct tchan_task){};
	rcu_read_lock();
	if (exists(task)) {
		to->task = task;
		to->pid = task->pid;
		/* A rename may tear the name, but its last byte stays 0. */
		data_race(memcpy(to->comm, task->comm, sizeof(to->comm) - 1));
	}
	rcu_read_unlock();
}

/*
 * The freezer may stop a task in such a sleep, so the kernel allows it no lock there.
 * Either it has leaked the lock, or a dead task at its address has, and nothing says which.
 */
static bool sleeps_without_locks(const struct task_struct *task)
{
	const unsigned int idle = TASK_INTERRUPTIBLE | TASK_FREEZABLE;

	return task != current && (READ_ONCE(task->__state) & idle) == idle;
}

void tchan_owner_identify(struct tchan_task *to, const struct task_struct *owner,
			  struct tchan_first_owner *first)
{
	rcu_read_lock();
	tchan_task_identify(to, owner);
	if (owner != first->task) {
		first->task = owner;
		first->pid = to->task && !sleeps_without_locks(owner) ? to->pid : 0;
	}
	rcu_read_unlock();

	if (to->pid != first->pid)
		*to = (struct tchan_task){};
}
