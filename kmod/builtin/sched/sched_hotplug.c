// SPDX-License-Identifier: GPL-2.0
/* The group "hotplug": a step near each end of the way up, and of the way down. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/cpuhotplug.h>

#include "sched_groups.h"

#define record(name, cpu) \
	tchan_sched_event(TCHAN_SCHED_HOTPLUG, name, TCHAN_COUNT("target", cpu, ""))

static int cpu_is_starting(unsigned int cpu)
{
	record("cpu starting", cpu);
	return 0;
}

static int cpu_came_online(unsigned int cpu)
{
	record("cpu online", cpu);
	return 0;
}

static int cpu_is_stopping(unsigned int cpu)
{
	record("cpu stopping", cpu);
	return 0;
}

static int cpu_went_offline(unsigned int cpu)
{
	record("cpu offline", cpu);
	return 0;
}

/* Each is an errno if it could not be had. */
static int prepare_state, online_state;

static void start(void)
{
	prepare_state = cpuhp_setup_state_nocalls(CPUHP_BP_PREPARE_DYN, "tracechan/sched:prepare",
						  cpu_is_starting, cpu_went_offline);
	online_state = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "tracechan/sched:online",
						 cpu_came_online, cpu_is_stopping);
	if (prepare_state < 0 || online_state < 0)
		pr_notice("cannot attach to CPU hotplug, so that is not recorded\n");
}

static void stop(void)
{
	if (online_state > 0)
		cpuhp_remove_state_nocalls(online_state);
	if (prepare_state > 0)
		cpuhp_remove_state_nocalls(prepare_state);
}

struct tchan_hooks tchan_sched_hotplug_hooks = {
	.groups = TCHAN_SCHED_HOTPLUG,
	.start = start,
	.stop = stop,
};
