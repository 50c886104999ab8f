// SPDX-License-Identifier: GPL-2.0
/*
 * The tracepoint says only that a report begins. Who holds up the grace period, RCU then tells its
 * log, a printk() for each CPU and each preempted reader, and last for how long. Those are known
 * by their formats. The records are written at the last, since RCU holds its locks until then.
 */
#include <linux/jiffies.h>
#include <linux/pid.h>
#include <linux/pid_namespace.h>
#include <asm/irq_regs.h>

#include "base/probe.h"
#include "hang_record.h"
#include "rcu_stall.h"

#define MAX_READERS	16

/* The state follows, as a number or a letter, and then the CPU. */
#define STARVED_FORMAT	"rcu: %s kthread starved for %ld jiffies! g%ld f%#x %s(%d) ->state=%"

/**
 * struct report - what a report has named so far
 * @reporter: the task in which it is being printed, or NULL
 * @kind: that of the grace period
 * @nr_readers: the preempted readers, of which @readers has the first
 * @readers: their thread ids
 * @cpus: the CPUs
 *
 * RCU prints one report of each kind at a time. Should two overlap, the later takes over.
 */
struct report {
	const struct task_struct *reporter;
	const char *kind;
	unsigned int nr_readers;
	int readers[MAX_READERS];
	struct cpumask cpus;
};

/* A normal report is printed by the tick, and so may interrupt an expedited one. */
static struct report normal = { .kind = "normal" }, expedited = { .kind = "expedited" };

static void report_begins(void *unused, const char *flavor, const char *what)
{
	struct report *report = strcmp(what, "ExpeditedStall") ? &normal : &expedited;

	if (!tchan_hang_is_wanted(TCHAN_ON_STALL))
		return;
	WRITE_ONCE(report->nr_readers, 0);
	cpumask_clear(&report->cpus);
	WRITE_ONCE(report->reporter, current);
}

static struct tchan_tracepoint stall_probe = { "rcu_stall_warning", report_begins };

static void record_culprit(const char *kind, struct tchan_sighting *stuck, u64 ns)
{
	tchan_hang_record(TCHAN_ON_STALL, stuck, "RCU stall",
			  TCHAN_COUNT("cpu", stuck->task.cpu, ""), TCHAN_DURATION("stalled", ns),
			  TCHAN_STRING("kind", kind),
			  TCHAN_STRING("state", tchan_hang_state(stuck)));
	tchan_hang_keep_first(TCHAN_ON_STALL);
}

/* NULL if the reader has exited. */
static struct task_struct *find_reader(int pid)
{
	int found = pid - 1;
	struct task_struct *task = tchan_task_after(&found);

	return IS_ERR(task) || found != pid ? NULL : task;
}

/* This starts a roll call of its own, since a silent CPU may have used up the time of the last. */
static void ask_for_readers(struct tchan_roll_call *call, const int *pids, unsigned int count)
{
	tchan_roll_call_start(call);
	while (count--) {
		const struct task_struct *task = find_reader(pids[count]);

		if (task && tchan_task_is_on_cpu(task))
			tchan_roll_call_ask(task_cpu(task));
	}
}

/* Returns false if the reader has exited. */
static bool sight_reader(struct tchan_roll_call *call, int pid, struct tchan_sighting *stuck)
{
	struct task_struct *task = find_reader(pid);

	if (!task)
		return false;
	tchan_sight_task(stuck, task);
	if (!(stuck->task.flags & TCHAN_TASK_ON_CPU))
		return true;
	/* It has been preempted once, and now runs again. */
	tchan_roll_call_ask(stuck->task.cpu);
	tchan_hang_sight_cpu(call, stuck->task.cpu, get_irq_regs(), stuck);
	if (stuck->task.pid != pid)
		tchan_sight_task(stuck, task);
	return true;
}

static noinline void report_ends(struct report *report, unsigned long ticks)
{
	const unsigned int nr_readers = READ_ONCE(report->nr_readers);
	const unsigned int nr_noted = min_t(unsigned int, nr_readers, MAX_READERS);
	const u64 ns = jiffies64_to_nsecs(ticks);
	unsigned int cpu, i, shown = 0;
	struct tchan_roll_call call;
	struct tchan_sighting stuck;

	WRITE_ONCE(report->reporter, NULL);
	tchan_roll_call_start(&call);
	for_each_cpu(cpu, &report->cpus)
		tchan_roll_call_ask(cpu);
	for_each_cpu(cpu, &report->cpus) {
		tchan_hang_sight_cpu(&call, cpu, get_irq_regs(), &stuck);
		record_culprit(report->kind, &stuck, ns);
	}
	ask_for_readers(&call, report->readers, nr_noted);
	for (i = 0; i < nr_noted; i++) {
		if (sight_reader(&call, report->readers[i], &stuck)) {
			record_culprit(report->kind, &stuck, ns);
			shown++;
		}
	}
	/* RCU names nobody if, say, it is its own thread that gets no time. */
	if (shown < nr_readers || (!shown && cpumask_empty(&report->cpus)))
		tchan_event(&tchan_exceptions, TCHAN_ON_STALL, TCHAN_ERR, "RCU stall",
			    TCHAN_DURATION("stalled", ns), TCHAN_STRING("kind", report->kind),
			    TCHAN_COUNT("left out", nr_readers - shown, "readers"),
			    TCHAN_STRING("task", "unknown"));
}

/* A report may go on to say that RCU's own thread waits for a CPU, which is then worth a look. */
static noinline void thread_starves(va_list args)
{
	struct tchan_roll_call call;
	struct tchan_sighting stuck;
	unsigned long ticks;
	unsigned int cpu;

	va_arg(args, const char *);
	ticks = va_arg(args, long);
	va_arg(args, long);
	va_arg(args, int);
	va_arg(args, const char *);
	va_arg(args, int);
	va_arg(args, int);
	cpu = va_arg(args, int);
	if (cpu >= nr_cpu_ids || !tchan_hang_is_wanted(TCHAN_ON_STALL))
		return;
	tchan_roll_call_start(&call);
	tchan_roll_call_ask(cpu);
	tchan_hang_sight_cpu(&call, cpu, get_irq_regs(), &stuck);
	record_culprit("starved", &stuck, jiffies64_to_nsecs(ticks));
}

static void note_cpu(struct report *report, unsigned int cpu)
{
	if (cpu < nr_cpu_ids)
		cpumask_set_cpu(cpu, &report->cpus);
}

static void note_reader(struct report *report, int pid)
{
	const unsigned int count = READ_ONCE(report->nr_readers);

	if (count < MAX_READERS)
		report->readers[count] = pid;
	WRITE_ONCE(report->nr_readers, count + 1);
}

void tchan_rcu_stall_line(const char *format, va_list args)
{
	struct report *report = READ_ONCE(normal.reporter) == current ? &normal : &expedited;

	if (str_has_prefix(format, STARVED_FORMAT) && strstr(format, " ->cpu=%d")) {
		thread_starves(args);
		return;
	}
	if (READ_ONCE(report->reporter) != current)
		return;
	format += str_has_prefix(format, "rcu: ");
	if (str_has_prefix(format, "\t%d-%c%c%c%c") || str_has_prefix(format, " %d-%c%c%c%c")) {
		note_cpu(report, va_arg(args, int));
	} else if (str_has_prefix(format, " P%d")) {
		note_reader(report, va_arg(args, int));
	} else if (str_has_prefix(format, "\t(detected by %d, t=%ld jiffies")) {
		va_arg(args, int);
		report_ends(report, va_arg(args, long));
	} else if (str_has_prefix(format, "\t(t=%lu jiffies") ||
		   str_has_prefix(format, " } %lu jiffies")) {
		report_ends(report, va_arg(args, unsigned long));
	}
}

void tchan_rcu_stall_start(void)
{
	/* Without this, the kernel has one CPU and no preemption, and RCU cannot stall. */
	if (IS_ENABLED(CONFIG_RCU_STALL_COMMON))
		tchan_tracepoint_attach(&stall_probe);
}

void tchan_rcu_stall_stop(void)
{
	tchan_tracepoint_detach(&stall_probe);
}
