// SPDX-License-Identifier: GPL-2.0
/* A driver that chatters, and in which something goes wrong now and then. */
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/kthread.h>
#include <linux/tracechan.h>

#include "command.h"

#define IO	BIT_ULL(0)
#define TIMING	BIT_ULL(1)
#define HIDDEN	BIT_ULL(2)
#define PLAIN	BIT_ULL(3)

/* So many records go round the ring several times. */
#define LAPS	30000
#define STEPS	100

static TCHAN_DEFINE(rare, "rare", .groups = { "io", "timing", "hidden", "plain" },
		    .mask = IO | TIMING);

enum state { IDLE, BUSY, BROKEN = -1 };

static const struct tchan_name states[] = {
	TCHAN_NAME(IDLE), TCHAN_NAME(BUSY), TCHAN_NAME(BROKEN),
};

static const struct tchan_name flags[] = { { 3, "BOTH" }, { 1, "READ" }, { 2, "WRITE" },
					   { 1 << 31, "TOP" } };

static struct tchan_channel *instance;
static struct task_struct *flooder;
static struct dentry *dir;
static u32 evaluated;

static void chatter(unsigned int count)
{
	unsigned int i;

	for (i = 0; i < count; i++)
		tchan_info(&rare, IO, "n=%u", i);
}

static int flood(void *unused)
{
	for (; !kthread_should_stop(); cond_resched())
		chatter(1000);
	return 0;
}

/* "flood": a thread on CPU 1 starts to chatter as fast as it can, or stops. */
static int run_flood(char *args)
{
	struct task_struct *task = xchg(&flooder, NULL);

	if (task)
		return kthread_stop(task);
	task = kthread_run_on_cpu(flood, NULL, 1, "flood/%u");
	if (!IS_ERR(task))
		flooder = task;
	return PTR_ERR_OR_ZERO(task);
}

static void wait_for_device(unsigned int ms)
{
	tchan_scope(&rare, TIMING, TCHAN_INFO, "wait");

	mdelay(ms);
}

static void fail_in_interrupt(struct irq_work *work)
{
	tchan_err(&rare, IO, "failed in an interrupt");
}

/* "incident KIND": numbered steps and then the failure, with chatter right before and after. */
static int run_incident(char *args)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(fail_in_interrupt);
	unsigned int step;

	chatter(LAPS);
	wait_for_device(0);
	for (step = 1; step <= STEPS; step++)
		tchan_info(&rare, IO, "step %u before the %s", step, args);
	if (!strcmp(args, "message"))
		pr_err("rare: I/O error, sector 7\n");
	WARN(!strcmp(args, "warning"), "the queue is stuck\n");
	if (!strcmp(args, "stall"))
		wait_for_device(700);
	if (!strcmp(args, "interrupt")) {
		irq_work_queue(&work);
		irq_work_sync(&work);
	}
	chatter(LAPS);
	return 0;
}

/* "chatter COUNT" */
static int run_chatter(char *args)
{
	unsigned int count;

	if (kstrtouint(args, 0, &count))
		return -EINVAL;
	for (; count; count -= min(count, 1000U), cond_resched())
		chatter(min(count, 1000U));
	return 0;
}

/* "say LEVEL COUNT TEXT" */
static int run_say(char *args)
{
	unsigned int level, count;
	int length;

	if (sscanf(args, "%u %u %n", &level, &count, &length) != 2)
		return -EINVAL;
	while (count--)
		tchan_log(&rare, IO, level, "%s", args + length);
	return 0;
}

static int run_error(char *args)
{
	tchan_err(&rare, IO, "the error %d of %s", -EIO, args);
	return 0;
}

/* A trigger on the message cannot have the rings copied until this CPU has done all this. */
static int run_held(char *args)
{
	local_irq_disable();
	pr_err("rare: I/O error\n");
	chatter(LAPS / 4);
	tchan_warn(&rare, IO, "a warning");
	chatter(LAPS / 4);
	run_error("the hold");
	local_irq_enable();
	return 0;
}

/* "named STATE FLAGS" */
static int run_named(char *args)
{
	int state, bits;

	if (sscanf(args, "%d %i", &state, &bits) != 2)
		return -EINVAL;
	tchan_event(&rare, IO, TCHAN_INFO, "request", TCHAN_ENUM("state", state, states),
		    TCHAN_BYTES("size", 4096), TCHAN_FLAGS("flags", bits, flags));
	return 0;
}

/* "limited COUNT" */
static int run_limited(char *args)
{
	unsigned int count, i;

	if (kstrtouint(args, 0, &count))
		return -EINVAL;
	for (i = 0; i < count; i++) {
		tchan_info_once(&rare, IO, "once %u", evaluated++);
		tchan_warn_ratelimited(&rare, IO, "limited %u", evaluated++);
	}
	return 0;
}

/* Each kind of call, none of which the channel's defaults let through but the last. */
static int run_hidden(char *args)
{
	TCHAN_LINE(line, &rare, HIDDEN, TCHAN_DEBUG);
	struct tchan_timer timer = {};

	tchan_debug(&rare, HIDDEN, "first %u", ++evaluated);
	tchan_verbose(&rare, HIDDEN, "second at %d", __LINE__);
	tchan_debug(instance, HIDDEN, "by pointer");
	tchan_info(&rare, PLAIN, "plain");
	tchan_line_add(&line, "a line");
	tchan_line_end(&line);
	tchan_timer_start(&rare, HIDDEN, TCHAN_DEBUG, &timer);
	tchan_timer_stop(&timer);
	tchan_timer_log(&rare, HIDDEN, TCHAN_DEBUG, "timer", &timer);
	{
		tchan_scope(&rare, HIDDEN, TCHAN_DEBUG, "scope");
	}
	tchan_notice(&rare, IO, "loud");
	return 0;
}

static const struct command commands[] = {
	{ "flood", run_flood },
	{ "incident", run_incident },
	{ "chatter", run_chatter },
	{ "say", run_say },
	{ "error", run_error },
	{ "held", run_held },
	{ "named", run_named },
	{ "limited", run_limited },
	{ "hidden", run_hidden },
	{}
};

static int __init rare_init(void)
{
	const int err = tchan_register(&rare);

	if (err)
		return err;
	tchan_debug(&rare, HIDDEN, "probing");
	instance = tchan_instance_create(&rare, "0");
	dir = command_dir_create(commands);
	debugfs_create_u32("evaluated", 0400, dir, &evaluated);
	return 0;
}

static void __exit rare_exit(void)
{
	debugfs_remove(dir);
	if (flooder)
		kthread_stop(flooder);
	tchan_instance_destroy(instance);
	tchan_unregister(&rare);
}

module_init(rare_init);
module_exit(rare_exit);
MODULE_DESCRIPTION("tracechan test: rare failures among chatter");
MODULE_LICENSE("GPL");
