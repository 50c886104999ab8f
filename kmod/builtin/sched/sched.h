/* SPDX-License-Identifier: GPL-2.0 */
/* What the files of the channel "sched" share. */
#ifndef _TCHAN_SCHED_H
#define _TCHAN_SCHED_H

#include <linux/tracechan.h>

#include "base/compat.h"
#include "base/probe.h"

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

/**
 * struct tchan_sched_hooks - what is in place while any of some groups is on
 * @groups: those groups
 * @probes: attached in this order and detached in reverse; may be NULL
 * @nr_probes: their number
 * @start: if set, called once the probes are attached
 * @stop: if set, called once they are detached. Some may still be running.
 */
struct tchan_sched_hooks {
	u64 groups;
	struct tchan_tracepoint *probes;
	unsigned int nr_probes;
	void (*start)(void);
	void (*stop)(void);
};

#define TCHAN_SCHED_PROBES(array)	.probes = array, .nr_probes = ARRAY_SIZE(array)

extern const struct tchan_sched_hooks tchan_sched_task_hooks;
extern const struct tchan_sched_hooks tchan_sched_signal_hooks;
extern const struct tchan_sched_hooks tchan_sched_timeout_hooks;
extern const struct tchan_sched_hooks tchan_sched_wake_hooks;
extern const struct tchan_sched_hooks tchan_sched_sleep_hooks;
extern const struct tchan_sched_hooks tchan_sched_pause_hooks;
extern const struct tchan_sched_hooks tchan_sched_hotplug_hooks;

/* Both are for the current task, as it leaves its CPU. */

/* False if it has no timeout. */
bool tchan_sched_timeout_left(s64 *ns);
/* Keeps the sleep for the wake-up that will end it. */
void tchan_sched_await_wake(u64 sleep);

#endif /* _TCHAN_SCHED_H */
