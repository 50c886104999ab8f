// SPDX-License-Identifier: GPL-2.0
/*
 * Prints to the kernel log from any context. It does not use tracechan, and so can run while that
 * is loaded and unloaded.
 *
 * "play STEP|STEP|..." runs steps in one task. A step is a name from @steps, a space and a text,
 * in which \n and octal escapes count. "<3>" at its start is a level, and "<c>" a continuation.
 */
#include <linux/console.h>
#include <linux/delay.h>
#include <linux/device.h>
#include <linux/irq_work.h>
#include <linux/kprobes.h>
#include <linux/kthread.h>
#include <linux/string_helpers.h>
#include <asm/apic.h>
#include <asm/desc.h>
#include <asm/nmi.h>

#include "command.h"

#define MAX_FLOODERS	8

static struct dentry *dir;
static struct device *device;
static const char *pending;
static struct task_struct *flooders[MAX_FLOODERS];
static bool in_parts;
static u64 elapsed_ns;

static int say(char *text)
{
	if (text[0] == '<' && text[1] && text[2] == '>')
		_printk(KERN_SOH "%c%s", text[1], text + 3);
	else
		_printk("%s", text);
	return 0;
}

static void say_pending(void)
{
	say((char *)READ_ONCE(pending));
	WRITE_ONCE(pending, NULL);
}

static void await_pending(void)
{
	while (READ_ONCE(pending))
		cpu_relax();
}

static void on_interrupt(struct irq_work *work)
{
	say_pending();
}

static int say_in_interrupt(char *text)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(on_interrupt);

	preempt_disable();
	WRITE_ONCE(pending, text);
	irq_work_queue(&work);
	await_pending();
	preempt_enable();
	return 0;
}

static int on_nmi(unsigned int type, struct pt_regs *regs)
{
	if (!READ_ONCE(pending))
		return NMI_DONE;
	say_pending();
	return NMI_HANDLED;
}

static int say_in_nmi(char *text)
{
	preempt_disable();
	WRITE_ONCE(pending, text);
	apic->send_IPI_mask(cpumask_of(smp_processor_id()), NMI_VECTOR);
	await_pending();
	preempt_enable();
	return 0;
}

static long say_in_worker(void *text)
{
	return say(text);
}

static int say_on_other_cpu(char *text)
{
	return work_on_cpu(!raw_smp_processor_id(), say_in_worker, text);
}

static int say_in_other_task(char *text)
{
	return work_on_cpu(raw_smp_processor_id(), say_in_worker, text);
}

static int on_kprobe(struct kprobe *kprobe, struct pt_regs *regs)
{
	if (READ_ONCE(pending))
		say_pending();
	return 0;
}

static int say_in_kprobe(char *text)
{
	struct kprobe kprobe = { .symbol_name = "msleep", .pre_handler = on_kprobe };
	const int err = register_kprobe(&kprobe);

	if (err)
		return err;
	WRITE_ONCE(pending, text);
	msleep(20);
	unregister_kprobe(&kprobe);
	return 0;
}

static int say_of_device(char *text)
{
	dev_notice(device, "%s", text);
	return 0;
}

/* "many COUNT TEXT": that many numbered lines. */
static int say_many(char *text)
{
	unsigned int count, i;

	if (kstrtouint(strsep(&text, " "), 10, &count) || !text)
		return -EINVAL;
	for (i = 0; i < count; i++)
		_printk(KERN_DEBUG "%s %u\n", text, i);
	return 0;
}

/* "timed COUNT": leaves in the file "ns" how long that many lines took, with no interrupt. */
static int say_timed(char *text)
{
	unsigned int count;
	u64 start;

	if (kstrtouint(text, 10, &count))
		return -EINVAL;
	local_irq_disable();
	start = ktime_get_ns();
	while (count--)
		_printk(KERN_DEBUG "q=%d bytes=%llu\n", count, 1ULL << 40);
	elapsed_ns = ktime_get_ns() - start;
	local_irq_enable();
	return 0;
}

static int move(char *text)
{
	unsigned int cpu;

	if (kstrtouint(text, 10, &cpu) || cpu >= nr_cpu_ids)
		return -EINVAL;
	return set_cpus_allowed_ptr(current, cpumask_of(cpu));
}

static int pause(char *text)
{
	unsigned int ms;
	const int err = kstrtouint(text, 10, &ms);

	if (!err)
		msleep(ms);
	return err;
}

/* With the console's lock held and interrupts off, nothing that follows reaches a console. */
static int seize(char *text)
{
	console_lock();
	local_irq_disable();
	return 0;
}

static int triple_fault(char *text)
{
	static const struct desc_ptr no_descriptors;

	native_load_idt(&no_descriptors);
	asm volatile("int3");
	return -EIO;
}

static int bug(char *text)
{
	/* This task will never get to that. */
	mutex_unlock(&command_lock);
	BUG();
}

static const struct command steps[] = {
	{ "say", say },
	{ "interrupt", say_in_interrupt },
	{ "nmi", say_in_nmi },
	{ "other_cpu", say_on_other_cpu },
	{ "other_task", say_in_other_task },
	{ "kprobe", say_in_kprobe },
	{ "device", say_of_device },
	{ "many", say_many },
	{ "timed", say_timed },
	{ "move", move },
	{ "pause", pause },
	{ "bug", bug },
	{ "seize", seize },
	{ "triple_fault", triple_fault },
	{}
};

static int play(char *script)
{
	char *text;
	int err = 0;

	while (!err && (text = strsep(&script, "|"))) {
		const char *name = strsep(&text, " ");
		const struct command *step = steps;

		while (step->name && strcmp(step->name, name))
			step++;
		if (text)
			string_unescape_inplace(text, UNESCAPE_SPACE | UNESCAPE_OCTAL);
		err = step->name ? step->run(text ?: "") : -EINVAL;
	}
	return err;
}

static int flood(void *data)
{
	const long flooder = (long)data;
	unsigned int number;

	for (number = 0; !kthread_should_stop(); number++) {
		if (in_parts) {
			_printk(KERN_DEBUG "flooder %ld", flooder);
			_printk(KERN_SOH "c line %u", number);
			_printk(KERN_SOH "c of %ld\n", flooder);
		} else {
			_printk(KERN_DEBUG "flooder %ld line %u of %ld\n", flooder, number,
				flooder);
		}
		cond_resched();
		if (number % 16 == 15)
			usleep_range(2000, 4000);
	}
	_printk(KERN_DEBUG "flooder %ld wrote %u\n", flooder, number);
	return 0;
}

/* "flood whole" or "flood parts": a thread on each CPU prints numbered lines until "stop". */
static int start_flood(char *args)
{
	unsigned int cpu;

	in_parts = sysfs_streq(args, "parts");
	for_each_online_cpu(cpu) {
		struct task_struct *task;

		if (cpu >= MAX_FLOODERS || flooders[cpu])
			continue;
		task = kthread_create(flood, (void *)(long)cpu, "flooder/%u", cpu);
		if (IS_ERR(task))
			return PTR_ERR(task);
		flooders[cpu] = task;
		kthread_bind(task, cpu);
		wake_up_process(task);
	}
	return 0;
}

static int stop_flood(char *args)
{
	unsigned int i;

	for (i = 0; i < MAX_FLOODERS; i++) {
		if (flooders[i])
			kthread_stop(flooders[i]);
		flooders[i] = NULL;
	}
	return 0;
}

static const struct command commands[] = {
	{ "play", play }, { "flood", start_flood }, { "stop", stop_flood }, {}
};

static int __init tc_kmsg_init(void)
{
	int err;

	device = root_device_register("widget0");
	if (IS_ERR(device))
		return PTR_ERR(device);
	err = register_nmi_handler(NMI_LOCAL, on_nmi, 0, KBUILD_MODNAME);
	if (err) {
		root_device_unregister(device);
		return err;
	}
	dir = command_dir_create(commands);
	debugfs_create_u64("ns", 0400, dir, &elapsed_ns);
	return 0;
}
module_init(tc_kmsg_init);

static void __exit tc_kmsg_exit(void)
{
	debugfs_remove(dir);
	stop_flood(NULL);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	root_device_unregister(device);
}
module_exit(tc_kmsg_exit);

MODULE_DESCRIPTION("tracechan test: prints to the kernel log");
MODULE_LICENSE("GPL");
