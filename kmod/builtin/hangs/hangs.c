// SPDX-License-Identifier: GPL-2.0
/*
 * A hung task has a tracepoint. Of a lockup, the kernel tells only its log. That line is also the
 * earliest sign of it: what follows may take seconds on a slow console, or never end.
 */
#include <linux/jiffies.h>
#include <asm/irq_regs.h>

#include "base/klog.h"
#include "base/probe.h"
#include "base/trouble.h"
#include "task/stored_snapshot.h"
#include "hang_record.h"
#include "hangs.h"
#include "rcu_stall.h"

static void task_hung(void *unused, struct task_struct *task)
{
#ifdef CONFIG_DETECT_HUNG_TASK
	struct tchan_sighting stuck;

	if (!tchan_hang_is_wanted(TCHAN_ON_HUNG))
		return;
	preempt_disable();
	tchan_sight_task(&stuck, task);
	/* The detector has seen it blocked since then. It may have been so for longer. */
	tchan_hang_record(TCHAN_ON_HUNG, &stuck, "hung task",
			  TCHAN_DURATION("blocked",
					 jiffies64_to_nsecs(jiffies - task->last_switch_time)));
	tchan_hang_keep_first(TCHAN_ON_HUNG);
	preempt_enable();
	tchan_stored_snapshot_request();
#endif
}

static struct tchan_tracepoint hung_probe = { "sched_process_hang", task_hung };

/* The watchdog's timer has interrupted the code that is stuck. */
static noinline void soft_lockup(unsigned int seconds)
{
	struct tchan_sighting stuck;

	tchan_sight_current(&stuck, get_irq_regs());
	tchan_hang_record(TCHAN_ON_LOCKUP, &stuck, "soft lockup",
			  TCHAN_COUNT("cpu", stuck.task.cpu, ""),
			  TCHAN_DURATION("stuck", (u64)seconds * NSEC_PER_SEC));
	tchan_hang_keep_first(TCHAN_ON_LOCKUP);
}

/* The NMI watchdog finds that its own CPU is stuck, and the buddy detector that another is. */
static noinline void hard_lockup(unsigned int cpu)
{
	struct tchan_roll_call call;
	struct tchan_sighting stuck;

	tchan_roll_call_start(&call);
	tchan_roll_call_ask(cpu);
	tchan_hang_sight_cpu(&call, cpu, tchan_nmi_regs(), &stuck);
	tchan_hang_record(TCHAN_ON_LOCKUP, &stuck, "hard lockup", TCHAN_COUNT("cpu", cpu, ""),
			  TCHAN_STRING("state", tchan_hang_state(&stuck)));
	tchan_hang_keep_first(TCHAN_ON_LOCKUP);
}

static void watchdog_spoke(const char *format, va_list args)
{
	unsigned int cpu;

	if (str_has_prefix(format, "BUG: soft lockup - CPU#%d stuck for %us")) {
		va_arg(args, int);
		soft_lockup(va_arg(args, unsigned int));
		return;
	}
	/* Recent kernels first name the CPU that reports. */
	if (str_has_prefix(format, "CPU%u: ")) {
		va_arg(args, unsigned int);
		format += strlen("CPU%u: ");
	}
	if (!str_has_prefix(format, "Watchdog detected hard LOCKUP on cpu %"))
		return;
	cpu = va_arg(args, unsigned int);
	if (cpu < nr_cpu_ids)
		hard_lockup(cpu);
}

/* Every line of the log pays for this, and the first byte settles nearly all. */
static void line_printed(const struct va_format *line)
{
	const char *format = printk_skip_headers(line->fmt);
	size_t prefix = 0;
	va_list args;

	if (*format == 'w' || *format == 'N')
		prefix = str_has_prefix(format, "watchdog: ") ?:
			 str_has_prefix(format, "NMI watchdog: ");
	va_copy(args, *line->va);
	if (prefix && tchan_hang_is_wanted(TCHAN_ON_LOCKUP))
		watchdog_spoke(format + prefix, args);
	else if (*format == ' ' || *format == '\t' || *format == 'r')
		tchan_rcu_stall_line(format, args);
	va_end(args);
}

int tchan_hangs_init(void)
{
	if (IS_ENABLED(CONFIG_DETECT_HUNG_TASK))
		tchan_tracepoint_attach(&hung_probe);
	else
		tchan_trouble("without CONFIG_DETECT_HUNG_TASK, hung tasks are not recorded");
	if (!IS_ENABLED(CONFIG_SOFTLOCKUP_DETECTOR))
		tchan_trouble("without CONFIG_SOFTLOCKUP_DETECTOR, soft lockups are not recorded");
	tchan_rcu_stall_start();
	tchan_klog_watch(line_printed);
	return 0;
}

void tchan_hangs_exit(void)
{
	tchan_klog_watch(NULL);
	tchan_rcu_stall_stop();
	tchan_tracepoint_detach(&hung_probe);
	tracepoint_synchronize_unregister();
}
