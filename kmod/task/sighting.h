/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Looking at tasks: who they are, and where. All this takes no lock and stores nothing, and works
 * in any context. Preemption is off from finding a task until its last use.
 */
#ifndef _TCHAN_SIGHTING_H
#define _TCHAN_SIGHTING_H

#include <linux/sched.h>

#include "stack/stack.h"

/**
 * struct tchan_sighting - a task as it was seen
 * @task: all but its stack, which tchan_sighting_store() adds
 * @switches: how often it had left a CPU by then
 * @count: how many @addresses there are; 0 if the stack is not known
 * @addresses: its stack, innermost first
 */
struct tchan_sighting {
	struct tchan_task_def task;
	unsigned long switches;
	unsigned int count;
	unsigned long addresses[TCHAN_MAX_FRAMES];
};

/* The current task, where the interrupt with @regs has stopped it. NULL gives no stack. */
void tchan_sight_current(struct tchan_sighting *sighting, struct pt_regs *regs);

/* Another task. It gets no stack if it runs meanwhile. */
void tchan_sight_task(struct tchan_sighting *sighting, struct task_struct *task);

/* Whether what has been read of @task since tchan_sight_task() may be out of date. */
bool tchan_task_has_run_since(const struct task_struct *task, const struct tchan_sighting *seen);

/* Puts the stack into the table of stacks, and its id into @sighting->task. */
void tchan_sighting_store(struct tchan_sighting *sighting, enum tchan_stack_rank rank);

/*
 * The task with the lowest thread id above *@pid, which is then set to that id. NULL after the
 * last. Unlike the kernel's list of tasks, this order cannot loop. An ERR_PTR() stands for a
 * task whose memory cannot be read.
 */
struct task_struct *tchan_task_after(int *pid);

static inline bool tchan_task_is_on_cpu(const struct task_struct *task)
{
#ifdef CONFIG_SMP
	return READ_ONCE(task->on_cpu);
#else
	return task == current;
#endif
}

/* Whether it is in the state D, and has left its CPU. */
bool tchan_task_is_blocked(struct task_struct *task);

#endif /* _TCHAN_SIGHTING_H */
