// SPDX-License-Identifier: GPL-2.0
/*
 * A reset runs no hook. The heartbeat tells when it came, and bounds what the caches can lose.
 *
 * An interrupt may log and leave its CPU idle again, and a writer wakes nobody. So with reserved
 * RAM the heartbeat wakes one CPU, at the full second, when other timers are due too. That CPU
 * may be the one that locks up. Each of the others takes over if it is awake and misses a beat.
 */
#include <linux/cpuhotplug.h>
#include <linux/sched/isolation.h>
#include <linux/workqueue.h>

#include "driver/limit.h"
#include "history/incident.h"
#include "memory/bank.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "write/echo.h"
#include "heartbeat.h"

#define INTERVAL	HZ
#define OVERDUE		(3 * HZ / 2)

static struct delayed_work heartbeat;
static DEFINE_PER_CPU(struct delayed_work, watchers);
static unsigned long last_beat;
static enum cpuhp_state hotplug_state;

/* On this CPU, since the kernel would move the timer to a busy one, which a stuck one is too. */
static void beat_here(unsigned long delay)
{
	int cpu = get_cpu();

	if (!housekeeping_cpu(cpu, HK_TYPE_TIMER))
		cpu = housekeeping_any_cpu(HK_TYPE_TIMER);
	mod_delayed_work_on(cpu, system_power_efficient_wq, &heartbeat, delay);
	put_cpu();
}

static void beat(struct work_struct *work)
{
	WRITE_ONCE(last_beat, jiffies);
	if (tchan_live_bank.base) {
		tchan_tables_write_back();
		tchan_pool_write_back();
	}
	tchan_run_heartbeat();
	/* A CPU on its way up or down cannot raise the interrupt that these wait for. */
	tchan_incident_poll();
	tchan_echo_flush();
	tchan_limits_report(true);
	if (tchan_live_bank.base)
		beat_here(__round_jiffies_relative(INTERVAL, 0));
	else
		queue_delayed_work(system_power_efficient_wq, &heartbeat, INTERVAL);
}

static void watch_on(unsigned int cpu)
{
	queue_delayed_work_on(cpu, system_power_efficient_wq, per_cpu_ptr(&watchers, cpu),
			      INTERVAL / 2);
}

static void watch(struct work_struct *work)
{
	if (time_after(jiffies, READ_ONCE(last_beat) + OVERDUE))
		beat_here(0);
	watch_on(to_delayed_work(work)->cpu);
}

static int start_watching(unsigned int cpu)
{
	INIT_DEFERRABLE_WORK(per_cpu_ptr(&watchers, cpu), watch);
	if (housekeeping_cpu(cpu, HK_TYPE_TIMER))
		watch_on(cpu);
	return 0;
}

static int stop_watching(unsigned int cpu)
{
	cancel_delayed_work_sync(per_cpu_ptr(&watchers, cpu));
	return 0;
}

int tchan_heartbeat_init(void)
{
	int state;

	if (!tchan_live_bank.base) {
		INIT_DEFERRABLE_WORK(&heartbeat, beat);
		queue_delayed_work(system_power_efficient_wq, &heartbeat, INTERVAL);
		return 0;
	}

	INIT_DELAYED_WORK(&heartbeat, beat);
	last_beat = jiffies;
	state = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "tracechan:online", start_watching,
				  stop_watching);
	if (state < 0)
		return state;
	hotplug_state = state;
	beat_here(0);
	return 0;
}

void tchan_heartbeat_exit(void)
{
	if (hotplug_state)
		cpuhp_remove_state(hotplug_state);
	cancel_delayed_work_sync(&heartbeat);
}
