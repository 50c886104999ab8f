// SPDX-License-Identifier: GPL-2.0
/*
 * A driver that brings the machine down. Each way of doing so first logs its last
 * words, which hold the command's argument, on the channel "crash".
 */
#include <linux/delay.h>
#include <linux/irq_work.h>
#include <linux/sizes.h>
#include <linux/tracechan.h>
#include <asm/desc.h>

#include "command.h"

#define STEP		BIT_ULL(0)
#define LAST		BIT_ULL(63)

#define LEAD_UP		3
#define MAX_CHATTY	40
#define CHATTY_RECORDS	200

static TCHAN_DEFINE(crash, "crash", .groups = { [0] = "step", [63] = "last" }, .mask = STEP | LAST,
		    .size = SZ_16K);

static struct {
	struct tchan_channel channel;
	char name[sizeof("chatty00")];
} chatty[MAX_CHATTY];

static unsigned int nr_chatty;
static const char *irq_tag;
static struct dentry *dir;

/* One symbol is the module's and one the kernel's. */
static noinline void last_words(const char *tag)
{
	static const u8 address[] = { 192, 0, 2, 1 };
	unsigned int step;

	for (step = 0; step < LEAD_UP; step++)
		tchan_info(&crash, STEP, "step %u", step);
	tchan_err(&crash, LAST, "last words of %s: %d %#06x %pI4 in %pS after %ps", tag, -EIO,
		  0xbad, address, (void *)_RET_IP_, simple_open);
}

static int run_words(char *args)
{
	last_words(strim(args));
	return 0;
}

static int run_null(char *args)
{
	int *nowhere = NULL;

	OPTIMIZER_HIDE_VAR(nowhere);
	last_words(strim(args));
	return READ_ONCE(*nowhere);
}

static int run_panic(char *args)
{
	last_words(strim(args));
	panic("tc_crash gave up on %s", args);
}

static void panic_in_irq(struct irq_work *work)
{
	last_words(irq_tag);
	panic("tc_crash gave up on %s", irq_tag);
}

static int run_irq_panic(char *args)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(panic_in_irq);

	irq_tag = strim(args);
	/* So that it is this task that is interrupted. */
	preempt_disable();
	irq_work_queue(&work);
	while (irq_work_is_busy(&work))
		cpu_relax();
	preempt_enable();
	return -EIO;
}

static int run_hang(char *args)
{
	local_irq_disable();
	last_words(strim(args));
	while (irqs_disabled())
		cpu_relax();
	return -EIO;
}

/* No timer has run on this CPU for three seconds when its last words come. */
static int run_late_hang(char *args)
{
	local_irq_disable();
	mdelay(3000);
	return run_hang(args);
}

/* With no descriptors, neither the trap nor the double fault can be delivered. */
static int run_triple_fault(char *args)
{
	static const struct desc_ptr no_descriptors;

	local_irq_disable();
	last_words(strim(args));
	native_load_idt(&no_descriptors);
	asm volatile("int3");
	return -EIO;
}

/* chatter COUNT: fills that many further channels with long lines, one after the other. */
static int run_chatter(char *args)
{
	unsigned int count, i;
	int err;

	if (kstrtouint(args, 10, &count) || count > MAX_CHATTY)
		return -EINVAL;
	for (; nr_chatty < count; nr_chatty++) {
		struct tchan_channel *channel = &chatty[nr_chatty].channel;

		snprintf(chatty[nr_chatty].name, sizeof(chatty->name), "chatty%02u",
			 nr_chatty % MAX_CHATTY);
		channel->name = chatty[nr_chatty].name;
		channel->size = SZ_16K;
		err = tchan_register(channel);
		if (err)
			return err;
		for (i = 1; i <= CHATTY_RECORDS; i++)
			tchan_info(channel, 0, "line %u %0500u", i, 0);
	}
	return 0;
}

static const struct command commands[] = {
	{ "words", run_words },
	{ "null", run_null },
	{ "panic", run_panic },
	{ "irq_panic", run_irq_panic },
	{ "hang", run_hang },
	{ "late_hang", run_late_hang },
	{ "triple_fault", run_triple_fault },
	{ "chatter", run_chatter },
	{}
};

static int __init tc_crash_init(void)
{
	const int err = tchan_register(&crash);

	if (!err)
		dir = command_dir_create(commands);
	return err;
}
module_init(tc_crash_init);

static void __exit tc_crash_exit(void)
{
	debugfs_remove(dir);
	while (nr_chatty)
		tchan_unregister(&chatty[--nr_chatty].channel);
	tchan_unregister(&crash);
}
module_exit(tc_crash_exit);

MODULE_DESCRIPTION("tracechan test: crashes the machine");
MODULE_LICENSE("GPL");
