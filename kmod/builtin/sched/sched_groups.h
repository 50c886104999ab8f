/* SPDX-License-Identifier: GPL-2.0 */
/* The groups of the channel "sched", and what the files that record them share. */
#ifndef _TCHAN_SCHED_GROUPS_H
#define _TCHAN_SCHED_GROUPS_H

#include <linux/tracechan.h>

#include "base/compat.h"
#include "builtin/builtin.h"

#define TCHAN_SCHED_TASK	BIT_ULL(0)
#define TCHAN_SCHED_SIGNAL	BIT_ULL(1)
#define TCHAN_SCHED_SLEEP	BIT_ULL(2)
#define TCHAN_SCHED_WAKE	BIT_ULL(3)
#define TCHAN_SCHED_PAUSE	BIT_ULL(4)
#define TCHAN_SCHED_HOTPLUG	BIT_ULL(5)

extern struct tchan_channel tchan_sched;

#define tchan_sched_event(group, ...)	tchan_event(&tchan_sched, group, TCHAN_INFO, __VA_ARGS__)
#define tchan_sched_event_stack(group, stack, ...) \
	tchan_event_saved_stack(&tchan_sched, group, TCHAN_INFO, stack, __VA_ARGS__)

extern struct tchan_hooks tchan_sched_task_hooks;
extern struct tchan_hooks tchan_sched_signal_hooks;
extern struct tchan_hooks tchan_sched_timeout_hooks;
extern struct tchan_hooks tchan_sched_wake_hooks;
extern struct tchan_hooks tchan_sched_sleep_hooks;
extern struct tchan_hooks tchan_sched_pause_hooks;
extern struct tchan_hooks tchan_sched_hotplug_hooks;

/* Both are for the current task, as it leaves its CPU. */

/* False if it has no timeout. */
bool tchan_sched_timeout_left(s64 *ns);
/* Keeps the sleep for the wake-up that will end it. */
void tchan_sched_await_wake(u64 sleep);

#endif /* _TCHAN_SCHED_GROUPS_H */
