// SPDX-License-Identifier: GPL-2.0
/* A module with tracepoints of its own, which knows nothing of tracechan. */
#include <linux/delay.h>
#include <linux/interrupt.h>
#include <linux/irq.h>
#include <linux/kthread.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "command.h"

#define CREATE_TRACE_POINTS
#include "tc_events.h"

static bool fails;
module_param(fails, bool, 0);
MODULE_PARM_DESC(fails, "fail to initialize");

static struct dentry *dir;
static unsigned long object;
static atomic_t fired;

static unsigned int number_in(const char *args)
{
	unsigned int number;

	return kstrtouint(args, 0, &number) ? 0 : number;
}

static noinline int run_numbers(char *args)
{
	unsigned int i;

	for (i = 0; i < number_in(args); i++)
		trace_tc_number(i, i % 2 ? "odd" : "even");
	return 0;
}

static int run_kinds(char *args)
{
	trace_tc_twelve(1, -2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
	trace_tc_pointers(&object, run_numbers, "a \"name\"\n", (u64)-SZ_512M);
	trace_tc_pointers(NULL, (void *)0x1000, NULL, 0);
	trace_tc_pointers(ERR_PTR(-EIO), NULL, (const char *)VMALLOC_END, 0);
	trace_tc_wordy(1);
	trace_tc_enum(PIDTYPE_PGID);
	return 0;
}

static int run_bytes(char *args)
{
	unsigned int fill, count;

	if (sscanf(args, "%u %u", &fill, &count) != 2)
		return -EINVAL;
	trace_tc_bytes(fill, count);
	return 0;
}

static int inner(void)
{
	trace_tc_number(1, "inner");
	return 42;
}

/* With interrupts off, this is how the start of an interrupt finds an event that it has stopped. */
static int run_nest(char *args)
{
	if (number_in(args))
		local_irq_disable();
	trace_tc_outer(inner);
	local_irq_enable();
	return 0;
}

static int storm_cpu = -1;

static void fire(const char *context)
{
	trace_tc_number(atomic_inc_return(&fired), context);
}

static void on_softirq(struct tasklet_struct *tasklet)
{
	fire("softirq");
}

static DECLARE_TASKLET(tasklet, on_softirq);

static void on_hardirq(void *unused)
{
	fire("hardirq");
	tasklet_schedule(&tasklet);
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	fire("nmi");
	return NMI_HANDLED;
}

static int pester(void *started)
{
	complete(started);
	do {
		preempt_disable();
		apic->send_IPI_mask_allbutself(cpumask_of(storm_cpu), NMI_VECTOR);
		preempt_enable();
		smp_call_function_single(storm_cpu, on_hardirq, NULL, true);
		cond_resched();
	} while (!kthread_should_stop());
	return 0;
}

/* Fires so many events, while CPU 0 interrupts the caller in every way. */
static int run_storm(char *args)
{
	DECLARE_COMPLETION_ONSTACK(started);
	struct task_struct *other;
	int err;

	storm_cpu = raw_smp_processor_id();
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
	if (err)
		return err;
	other = kthread_run_on_cpu(pester, &started, 0, "pester/%u");
	/* A thread that is stopped before its first turn never runs. */
	if (!IS_ERR(other))
		wait_for_completion(&started);
	while (!IS_ERR(other) && atomic_read(&fired) < number_in(args)) {
		fire("task");
		/* Or an emulated CPU could be done before the other one has had its turn. */
		udelay(9);
		cond_resched();
	}
	err = IS_ERR(other) ? PTR_ERR(other) : kthread_stop(other);
	/* A CPU answers this only after any NMI that was sent to it. */
	kick_all_cpus_sync();
	tasklet_kill(&tasklet);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	return err;
}

/* The rest make the kernel's own tracepoints fire so many times. */

static irqreturn_t on_interrupt(int irq, void *unused)
{
	return IRQ_HANDLED;
}

static int run_interrupts(char *args)
{
	const int irq = irq_alloc_desc(NUMA_NO_NODE);
	unsigned int count = number_in(args);
	int err;

	if (irq < 0)
		return irq;
	irq_set_chip_and_handler(irq, &dummy_irq_chip, handle_simple_irq);
	irq_clear_status_flags(irq, IRQ_NOREQUEST);
	err = request_irq(irq, on_interrupt, IRQF_NO_THREAD, "virtio0-req.0", NULL);
	while (!err && count--)
		generic_handle_irq_safe(irq);
	if (!err)
		free_irq(irq, NULL);
	irq_free_desc(irq);
	return err;
}

static DECLARE_COMPLETION(ping);
static DECLARE_COMPLETION(pong);

static int answer(void *count)
{
	unsigned long left;

	for (left = (unsigned long)count; left; left--) {
		wait_for_completion(&ping);
		if (left > 1)
			complete(&pong);
	}
	kthread_complete_and_exit(&pong, 0);
}

static int run_switches(char *args)
{
	unsigned long count = number_in(args) / 2;
	const struct task_struct *other = kthread_run(answer, (void *)count, "answer");

	while (!IS_ERR(other) && count--) {
		complete(&ping);
		wait_for_completion(&pong);
	}
	return PTR_ERR_OR_ZERO(other);
}

/* They are freed only at the end, so that each has another address. */
static int run_allocations(char *args)
{
	unsigned int count = number_in(args);
	void **newest = NULL, **next;

	while (count-- && (next = kmalloc(64, GFP_KERNEL))) {
		*next = newest;
		newest = next;
	}
	for (; newest; newest = next) {
		next = *newest;
		kfree(newest);
	}
	return 0;
}

static void never(struct work_struct *work)
{
}

static int run_timers(char *args)
{
	static DECLARE_DELAYED_WORK(work, never);
	unsigned int count = number_in(args);

	while (count--)
		mod_delayed_work(system_unbound_wq, &work, 100 * HZ);
	cancel_delayed_work_sync(&work);
	return 0;
}

static const struct command commands[] = {
	{ "numbers", run_numbers },
	{ "kinds", run_kinds },
	{ "bytes", run_bytes },
	{ "nest", run_nest },
	{ "storm", run_storm },
	{ "interrupts", run_interrupts },
	{ "switches", run_switches },
	{ "allocations", run_allocations },
	{ "timers", run_timers },
	{}
};

static int __init tc_events_init(void)
{
	trace_tc_number(-1, "init");
	if (fails)
		return -ENODEV;
	dir = command_dir_create(commands);
	debugfs_create_atomic_t("fired", 0400, dir, &fired);
	debugfs_create_x64("object", 0400, dir, (u64 *)&object);
	object = (unsigned long)&object;
	return 0;
}
module_init(tc_events_init);

static void __exit tc_events_exit(void)
{
	debugfs_remove(dir);
	trace_tc_number(-2, "exit");
}
module_exit(tc_events_exit);

MODULE_DESCRIPTION("tracechan test: a module with tracepoints");
MODULE_LICENSE("GPL");
