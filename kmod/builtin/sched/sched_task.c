// SPDX-License-Identifier: GPL-2.0
/* The group "task". */
#include <linux/sched/signal.h>
#include <trace/events/sched.h>
#include <trace/events/task.h>

#include "sched_groups.h"

static const char *kind_of(const struct task_struct *task)
{
	if (task->flags & PF_KTHREAD)
		return "kthread";
	return task->pid == task->tgid ? "process" : "thread";
}

/* Unlike sched_process_fork, this sees the workers of io_uring too. */
static void task_started(void *unused, struct task_struct *task, tchan_compat_clone_flags flags)
{
	check_trace_callback_type_task_newtask(task_started);
	tchan_sched_event(TCHAN_SCHED_TASK, "task start",
			  TCHAN_COUNT("task", task->pid, ""),
			  TCHAN_STRING("task_comm", task->comm),
			  TCHAN_COUNT("process", task->tgid, ""),
			  TCHAN_STRING("kind", kind_of(task)));
}

/* The code is laid out as wait() gives it. */
static void task_exiting(void *unused, TCHAN_COMPAT_EXIT_ARGS)
{
	check_trace_callback_type_sched_process_exit(task_exiting);
	tchan_sched_event(TCHAN_SCHED_TASK, "task exit",
			  TCHAN_COUNT("status", task->exit_code >> 8 & 0xff, ""),
			  TCHAN_COUNT("signal", task->exit_code & 0x7f, ""));
}

static void task_renaming(void *unused, struct task_struct *task, const char *name)
{
	char comm[TASK_COMM_LEN];

	check_trace_callback_type_task_rename(task_renaming);
	/* Cut as the kernel is about to cut it. */
	strscpy(comm, name, sizeof(comm));
	tchan_sched_event(TCHAN_SCHED_TASK, "task rename",
			  TCHAN_COUNT("task", task->pid, ""),
			  TCHAN_STRING("task_comm", task->comm),
			  TCHAN_STRING("new_comm", comm));
}

static struct tchan_tracepoint probes[] = {
	{ "sched_process_exit", task_exiting },
	{ "task_rename", task_renaming },
	{ "task_newtask", task_started },
};

struct tchan_hooks tchan_sched_task_hooks = {
	.groups = TCHAN_SCHED_TASK,
	TCHAN_PROBES(probes),
};
