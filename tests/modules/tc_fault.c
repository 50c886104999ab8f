// SPDX-License-Identifier: GPL-2.0
/*
 * Faults that the machine outlives. Each runs in a thread named "victim", and the
 * command returns when that is dead. A command may name a count, and then a CPU.
 */
#include <linux/delay.h>
#include <linux/kthread.h>
#include <linux/tracechan.h>

#include "command.h"

static TCHAN_DEFINE(fault, "fault");

static struct dentry *dir;
static int *nowhere;
static struct task_struct *noise;

static noinline int fault_null(void *unused)
{
	return READ_ONCE(*READ_ONCE(nowhere));
}

static noinline int fault_wild_call(void *unused)
{
	int (*function)(void) = (void *)READ_ONCE(nowhere) + PAGE_SIZE;

	return function() + 1;
}

static noinline int fault_bug(void *unused)
{
	BUG_ON(!READ_ONCE(nowhere));
	return 0;
}

static noinline int fault_warn(void *unused)
{
	WARN(!READ_ONCE(nowhere), "queue %d is stuck\n", 7);
	WARN_ON(!READ_ONCE(nowhere));
	return 0;
}

/* The string is in the unmapped page after the first, which printk() would follow too. */
static noinline int fault_in_record(void *unused)
{
	tchan_info(&fault, 0, "never %s", (char *)READ_ONCE(nowhere) + PAGE_SIZE);
	return 0;
}

/* Like many of the kernel's, the message has no newline. */
static noinline int fault_storm(void *count)
{
	long i;

	for (i = 0; i < (long)count; i++, cond_resched())
		WARN(!READ_ONCE(nowhere), "storm %ld", i);
	return 0;
}

static noinline int fault_bare(void *count)
{
	long i;

	for (i = 0; i < (long)count; i++, cond_resched())
		WARN_ON(!READ_ONCE(nowhere));
	return 0;
}

static noinline int fault_freeze(void *unused)
{
	tchan_freeze(&fault, 0, "giving up");
	return 0;
}

static int make_noise(void *unused)
{
	unsigned int count = 0;

	while (!kthread_should_stop()) {
		_printk(KERN_DEBUG "otherdrv: DEBUG: link poll %u\n", count++);
		usleep_range(20, 40);
	}
	return 0;
}

/* "noise": another driver starts to chatter in the log from CPU 1, or stops. */
static int run_noise(char *args)
{
	struct task_struct *task = xchg(&noise, NULL);

	if (task)
		return kthread_stop(task);
	task = kthread_run_on_cpu(make_noise, NULL, 1, "noise/%u");
	if (!IS_ERR(task))
		noise = task;
	return PTR_ERR_OR_ZERO(task);
}

static int run_victim(int (*function)(void *), const char *args)
{
	struct task_struct *victim;
	unsigned int cpu = 0;
	long count = 1;

	if (*args && sscanf(args, "%ld %u", &count, &cpu) < 1)
		return -EINVAL;
	victim = kthread_create(function, (void *)count, "victim");
	if (IS_ERR(victim))
		return PTR_ERR(victim);
	get_task_struct(victim);
	kthread_bind(victim, cpu);
	wake_up_process(victim);
	while (!READ_ONCE(victim->exit_state))
		msleep(20);
	put_task_struct(victim);
	return 0;
}

#define VICTIM_COMMAND(name)				\
static int run_##name(char *args)			\
{							\
	return run_victim(fault_##name, args);		\
}

VICTIM_COMMAND(null)
VICTIM_COMMAND(wild_call)
VICTIM_COMMAND(bug)
VICTIM_COMMAND(warn)
VICTIM_COMMAND(in_record)
VICTIM_COMMAND(storm)
VICTIM_COMMAND(bare)
VICTIM_COMMAND(freeze)

static const struct command commands[] = {
	{ "null", run_null },
	{ "wild_call", run_wild_call },
	{ "bug", run_bug },
	{ "warn", run_warn },
	{ "in_record", run_in_record },
	{ "storm", run_storm },
	{ "bare", run_bare },
	{ "freeze", run_freeze },
	{ "noise", run_noise },
	{}
};

static int __init fault_init(void)
{
	const int err = tchan_register(&fault);

	if (!err)
		dir = command_dir_create(commands);
	return err;
}

static void __exit fault_exit(void)
{
	debugfs_remove(dir);
	if (noise)
		kthread_stop(noise);
	tchan_unregister(&fault);
}

module_init(fault_init);
module_exit(fault_exit);
MODULE_DESCRIPTION("tracechan test: oopses and warnings");
MODULE_LICENSE("GPL");
