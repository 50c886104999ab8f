// SPDX-License-Identifier: GPL-2.0
/*
 * "sched": what tasks do, and who wakes whom.
 *
 * The probes run under the locks of run queues, timers and signals. They take no
 * lock but that of sched_table.h, wake nobody, start no timer and print nothing,
 * so they cause no event and cannot recurse.
 */
#include "builtin/sources.h"
#include "sched.h"

static const struct tchan_sched_hooks *const all_hooks[] = {
	&tchan_sched_task_hooks,
	&tchan_sched_signal_hooks,
	&tchan_sched_timeout_hooks,
	&tchan_sched_wake_hooks,
	&tchan_sched_sleep_hooks,
	&tchan_sched_pause_hooks,
	&tchan_sched_hotplug_hooks,
};

static void attach(const struct tchan_sched_hooks *hooks)
{
	unsigned int i;

	for (i = 0; i < hooks->nr_probes; i++)
		tchan_tracepoint_attach(&hooks->probes[i]);
	if (hooks->start)
		hooks->start();
}

static void detach(const struct tchan_sched_hooks *hooks)
{
	unsigned int i = hooks->nr_probes;

	while (i--)
		tchan_tracepoint_detach(&hooks->probes[i]);
	if (hooks->stop)
		hooks->stop();
}

static void groups_changed(const struct tchan_channel *chan)
{
	static bool attached[ARRAY_SIZE(all_hooks)];
	bool any_detached = false;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(all_hooks); i++) {
		const bool wanted = tchan_enabled(chan, all_hooks[i]->groups, TCHAN_INFO);

		if (wanted == attached[i])
			continue;
		if (wanted)
			attach(all_hooks[i]);
		else
			detach(all_hooks[i]);
		attached[i] = wanted;
		any_detached |= !wanted;
	}
	if (any_detached)
		tracepoint_synchronize_unregister();
}

TCHAN_DEFINE(tchan_sched, "sched",
	     .groups = { "task", "signal", "sleep", "wake", "pause", "hotplug" },
	     .flags = TCHAN_NO_ECHO,
	     .changed = groups_changed);

int tchan_sched_init(void)
{
	return tchan_register(&tchan_sched);
}

void tchan_sched_exit(void)
{
	tchan_unregister(&tchan_sched);
}
