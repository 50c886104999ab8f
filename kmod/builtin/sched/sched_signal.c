// SPDX-License-Identifier: GPL-2.0
/* The group "signal". */
#include <linux/sched/signal.h>
#include <trace/events/signal.h>

#include "sched_groups.h"

static const char *result_name(unsigned int result)
{
	static const char *const names[] = {
		[TRACE_SIGNAL_DELIVERED] = "queued",
		[TRACE_SIGNAL_IGNORED] = "ignored",
		[TRACE_SIGNAL_ALREADY_PENDING] = "already pending",
		[TRACE_SIGNAL_OVERFLOW_FAIL] = "overflow",
		[TRACE_SIGNAL_LOSE_INFO] = "info lost",
	};

	return result < ARRAY_SIZE(names) ? names[result] : "unknown";
}

static int code_of(const struct kernel_siginfo *info)
{
	if (info == SEND_SIG_NOINFO)
		return SI_USER;
	return info == SEND_SIG_PRIV ? SI_KERNEL : info->si_code;
}

static void signal_sent(void *unused, int signal, struct kernel_siginfo *info,
			struct task_struct *task, int to_process, int result)
{
	check_trace_callback_type_signal_generate(signal_sent);
	tchan_sched_event(TCHAN_SCHED_SIGNAL, "signal",
			  TCHAN_COUNT("signal", signal, ""),
			  TCHAN_COUNT("task", task->pid, ""),
			  TCHAN_STRING("task_comm", task->comm),
			  TCHAN_STRING("scope", to_process ? "process" : "thread"),
			  TCHAN_COUNT("code", code_of(info), ""),
			  TCHAN_STRING("result", result_name(result)));
}

static struct tchan_tracepoint probes[] = {
	{ "signal_generate", signal_sent },
};

struct tchan_hooks tchan_sched_signal_hooks = {
	.groups = TCHAN_SCHED_SIGNAL,
	TCHAN_PROBES(probes),
};
