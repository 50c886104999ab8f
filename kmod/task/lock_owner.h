/* SPDX-License-Identifier: GPL-2.0 */
/* What the kernel's locks say of themselves. Any context, with preemption off. */
#ifndef _TCHAN_LOCK_OWNER_H
#define _TCHAN_LOCK_OWNER_H

#include <linux/sched.h>
#include <uapi/linux/tracechan_image.h>

/**
 * struct tchan_task - a task, remembered without a reference
 * @task: only to compare; NULL for nobody that is known
 * @pid: its thread id
 * @comm: its name
 */
struct tchan_task {
	const struct task_struct *task;
	pid_t pid;
	char comm[TCHAN_COMM_SIZE];
};

/**
 * struct tchan_first_owner - who was at the address in a lock's owner word at first sight
 * @task: the address
 * @pid: the task that had that address then, or 0 if none could be named as the holder
 */
struct tchan_first_owner {
	const struct task_struct *task;
	pid_t pid;
};

/* From the flags of the tracepoint contention_begin. */
enum tchan_lock_kind tchan_lock_kind(unsigned int flags);

static inline bool tchan_lock_has_owner(enum tchan_lock_kind kind)
{
	return kind == TCHAN_LOCK_MUTEX || kind == TCHAN_LOCK_RWSEM || kind == TCHAN_LOCK_RTMUTEX;
}

/*
 * Some locks are built on another, whose contention is reported during their own.
 * For a lock of @kind, the address of what it would be part of; or NULL.
 */
const void *tchan_lock_outer(const void *lock, enum tchan_lock_kind kind);

/* Who holds @lock alone, or NULL. The task may have exited: do not follow the pointer. */
const struct task_struct *tchan_lock_owner(const void *lock, enum tchan_lock_kind kind);

/* Sets @to to nobody if @task is NULL, or no longer exists. */
void tchan_task_identify(struct tchan_task *to, const struct task_struct *task);

/*
 * As tchan_task_identify(), for the @owner of a lock. The holder may have died and
 * left its address to a later task, so only the task of the lock's @first sighting is
 * named. A new address in the owner word starts a new sighting.
 */
void tchan_owner_identify(struct tchan_task *to, const struct task_struct *owner,
			  struct tchan_first_owner *first);

#endif /* _TCHAN_LOCK_OWNER_H */
