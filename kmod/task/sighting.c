// SPDX-License-Identifier: GPL-2.0
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <linux/sched/clock.h>

#include "base/arch/backtrace.h"
#include "sighting.h"

static void identify(struct tchan_sighting *sighting, struct task_struct *task)
{
	sighting->count = 0;
	sighting->task = (struct tchan_task_def){
		.pid = task->pid,
		.process = task->tgid,
		.cpu = task_cpu(task),
		.state = 'R',
	};
	/* A rename may tear it, as it may a printk() of it. */
	data_race(memcpy(sighting->task.comm, task->comm, sizeof(sighting->task.comm)));
}

void tchan_sight_current(struct tchan_sighting *sighting, struct pt_regs *regs)
{
	identify(sighting, current);
	sighting->task.flags = TCHAN_TASK_ON_CPU;
	if (!regs)
		return;
	if (user_mode(regs)) {
		sighting->task.flags |= TCHAN_TASK_IN_USER_SPACE;
		return;
	}
	sighting->task.flags |= TCHAN_TASK_INTERRUPTED;
	sighting->count = tchan_arch_unwind_regs(regs, sighting->addresses, TCHAN_MAX_FRAMES);
}

/* The scheduler notes when a task gets a CPU, but not when it leaves one. */
static u64 since_last_arrival(const struct task_struct *task)
{
#ifdef CONFIG_SCHED_INFO
	const u64 arrival_ns = READ_ONCE(task->sched_info.last_arrival);

	if (arrival_ns)
		return max_t(s64, local_clock() - arrival_ns, 1);
#endif
	return 0;
}

static char state_of(struct task_struct *task)
{
	/* It may change at any time, as it may for /proc. */
	return data_race(task_state_to_char(task));
}

static unsigned long switches_of(const struct task_struct *task)
{
	return READ_ONCE(task->nvcsw) + READ_ONCE(task->nivcsw);
}

static bool is_readable(const void *start, size_t size)
{
	const void *page;
	u8 byte;

	for (page = PTR_ALIGN_DOWN(start, PAGE_SIZE); page < start + size; page += PAGE_SIZE)
		if (copy_from_kernel_nofault(&byte, page, sizeof(byte)))
			return false;
	return page > start;
}

bool tchan_task_has_run_since(const struct task_struct *task, const struct tchan_sighting *seen)
{
	/* What the caller has read, before this second look. */
	smp_rmb();
	return tchan_task_is_on_cpu(task) || switches_of(task) != seen->switches;
}

void tchan_sight_task(struct tchan_sighting *sighting, struct task_struct *task)
{
	struct tchan_task_def *def = &sighting->task;

	sighting->switches = switches_of(task);
	identify(sighting, task);
	/* The count before the stack. The scheduler orders them with its lock. */
	smp_rmb();
	if (tchan_task_is_on_cpu(task)) {
		def->flags = TCHAN_TASK_ON_CPU;
		return;
	}
	def->state = state_of(task);
	def->off_cpu_ns = since_last_arrival(task);
	if (READ_ONCE(task->__state) & TASK_WAKEKILL)
		def->flags |= TCHAN_TASK_KILLABLE;
	/* Only the task itself changes this, and the second look finds that it has run. */
	if (data_race((bool)task->in_iowait))
		def->flags |= TCHAN_TASK_IOWAIT;
	if (is_readable(READ_ONCE(task->stack), THREAD_SIZE))
		/* The same goes for its stack. */
		sighting->count = data_race(tchan_arch_unwind_task(task, sighting->addresses,
								   TCHAN_MAX_FRAMES));
	if (tchan_task_has_run_since(task, sighting))
		sighting->count = 0;
}

void tchan_sighting_store(struct tchan_sighting *sighting, enum tchan_stack_rank rank)
{
	sighting->task.stack = tchan_stack_store(sighting->addresses, sighting->count,
						 sighting->task.flags & TCHAN_TASK_INTERRUPTED,
						 rank);
}

struct task_struct *tchan_task_after(int *pid)
{
	struct task_struct *task = NULL;
	struct pid *found;

	rcu_read_lock();
	/* The id of a process group or a session may outlive its task. */
	while (!task && ++*pid < PID_MAX_LIMIT) {
		found = idr_get_next(&init_pid_ns.idr, pid);
		if (!found)
			break;
		task = is_readable(found, sizeof(*found)) ? pid_task(found, PIDTYPE_PID) :
							    ERR_PTR(-EFAULT);
	}
	rcu_read_unlock();
	if (IS_ERR_OR_NULL(task) || is_readable(task, offsetof(struct task_struct, thread)))
		return task;
	return ERR_PTR(-EFAULT);
}

bool tchan_task_is_blocked(struct task_struct *task)
{
	/* The freezer's tasks show as D too, but wait for nothing. */
	return state_of(task) == 'D' && !(READ_ONCE(task->__state) & TASK_FROZEN) &&
	       !tchan_task_is_on_cpu(task);
}
