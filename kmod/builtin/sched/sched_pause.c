// SPDX-License-Identifier: GPL-2.0
/* The group "pause". stop_machine() has no tracepoint. */
#include "stack/stack.h"
#include "sched_groups.h"

/* They take turns, so all but one of these are waiting. */
#define MAX_CALLERS	32

struct pause {
	u64 start_ns;
	char cause[64];
};

/* The tasks that are in stop_machine(), where that has a probe of its own. */
static struct task_struct *outer_callers[MAX_CALLERS];

/* Replaces one @old among them with @new. False if there is none. */
static bool replace_caller(struct task_struct *old, struct task_struct *new)
{
	unsigned int i;

	for (i = 0; i < MAX_CALLERS; i++)
		if (cmpxchg(&outer_callers[i], old, new) == old)
			return true;
	return false;
}

/* Each function has what is to run as its first argument. */
static int pause_began(struct kretprobe_instance *call, struct pt_regs *regs)
{
	struct pause *pause = (struct pause *)call->data;

	/* The outer probe has recorded this pause. */
	if (replace_caller(current, current))
		return 1;
	snprintf(pause->cause, sizeof(pause->cause), "%ps",
		 (void *)regs_get_kernel_argument(regs, 0));
	tchan_sched_event_stack(TCHAN_SCHED_PAUSE, tchan_stack_save_callers(&tchan_sched, regs, 0),
				"pause begin", TCHAN_STRING("cause", pause->cause));
	pause->start_ns = __tchan_now();
	return 0;
}

static int pause_ended(struct kretprobe_instance *call, struct pt_regs *regs)
{
	const struct pause *pause = (const struct pause *)call->data;
	struct kretprobe *probe = get_kretprobe(call);
	const int missed = probe ? xchg(&probe->nmissed, 0) : 0;

	tchan_sched_event(TCHAN_SCHED_PAUSE, "pause end", TCHAN_STRING("cause", pause->cause),
			  TCHAN_DURATION("paused", __tchan_now() - pause->start_ns),
			  TCHAN_ERRNO("result", (int)regs_return_value(regs)));
	if (missed)
		tchan_sched_event(TCHAN_SCHED_PAUSE, "pause untracked",
				  TCHAN_COUNT("count", missed, ""));
	return 0;
}

static int __maybe_unused outer_began(struct kretprobe_instance *call, struct pt_regs *regs)
{
	pause_began(call, regs);
	replace_caller(NULL, current);
	return 0;
}

static int __maybe_unused outer_ended(struct kretprobe_instance *call, struct pt_regs *regs)
{
	replace_caller(current, NULL);
	return pause_ended(call, regs);
}

#define PAUSE_PROBE(function, began, ended) {	\
	.kp.symbol_name = function,		\
	.entry_handler = began,			\
	.handler = ended,			\
	.data_size = sizeof(struct pause),	\
	.maxactive = MAX_CALLERS,		\
}

static struct kretprobe probes[] = {
	PAUSE_PROBE("stop_machine_cpuslocked", pause_began, pause_ended),
	PAUSE_PROBE("stop_machine_from_inactive_cpu", pause_began, pause_ended),
#ifdef CONFIG_CC_IS_CLANG
	/* clang may inline the first into this one. */
	PAUSE_PROBE("stop_machine", outer_began, outer_ended),
#endif
};

static void start(void)
{
	unsigned int i;

	/* A call may have outlasted the probes. */
	memset(outer_callers, 0, sizeof(outer_callers));
	for (i = 0; i < ARRAY_SIZE(probes); i++)
		tchan_kretprobe_attach(&probes[i]);
}

static void stop(void)
{
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(probes); i++)
		tchan_kretprobe_detach(&probes[i]);
}

struct tchan_hooks tchan_sched_pause_hooks = {
	.groups = TCHAN_SCHED_PAUSE,
	.start = start,
	.stop = stop,
};
