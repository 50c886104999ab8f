// SPDX-License-Identifier: GPL-2.0
#include "sched.h"
#include "sched_groups.h"

static struct tchan_hooks *const hooks[] = {
	&tchan_sched_task_hooks,
	&tchan_sched_signal_hooks,
	&tchan_sched_timeout_hooks,
	&tchan_sched_wake_hooks,
	&tchan_sched_sleep_hooks,
	&tchan_sched_pause_hooks,
	&tchan_sched_hotplug_hooks,
	NULL
};

struct tchan_builtin tchan_sched_builtin = { .channel = &tchan_sched, .hooks = hooks };
