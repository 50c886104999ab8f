// SPDX-License-Identifier: GPL-2.0
/* Any number of distinct stacks: one for each number, whose bits choose the calls. */
#include <linux/stacktrace.h>
#include <linux/tracechan.h>

#include "command.h"

static TCHAN_DEFINE(stacks, "stacks", .size = SZ_256K);

static struct dentry *dir;
static bool witness;
static enum { TO_RECORD, TO_WARN, TO_SAVE } purpose;
static u32 saved;

/* The message is the callers, as the kernel's own unwinder has them. */
static noinline void record_stack(void)
{
	static unsigned long addresses[TCHAN_MAX_FRAMES];
	static char callers[1800];
	const unsigned int count = witness ? stack_trace_save(addresses, TCHAN_MAX_FRAMES, 0) : 0;
	size_t length = 0;
	unsigned int i;

	for (i = 1; i < count; i++)
		length += scnprintf(callers + length, sizeof(callers) - length, ",%pB",
				    (void *)addresses[i]);
	if (purpose == TO_RECORD)
		tchan_log_stack(&stacks, 0, TCHAN_INFO, "%.*s", (int)length, callers);
	if (purpose == TO_SAVE)
		saved = tchan_stack_save(&stacks, 0);
	WARN_ON(purpose == TO_WARN);
}

static void turn_left(unsigned int path);
static void turn_right(unsigned int path);

static __always_inline void descend(unsigned int path)
{
	if (path <= 1)
		record_stack();
	else if (path & 1)
		turn_right(path / 2);
	else
		turn_left(path / 2);
}

/* Their frames have one size, so that only the return addresses tell paths apart. */
static noinline void turn_left(unsigned int path)
{
	descend(path);
	asm volatile("nop");
}

static noinline void turn_right(unsigned int path)
{
	descend(path);
	asm volatile("nop; nop");
}

static int walk_paths(const char *args, bool with_witness)
{
	unsigned int path, last;

	if (sscanf(args, "%u %u", &path, &last) != 2)
		return -EINVAL;
	witness = with_witness;
	for (; path <= last; path++) {
		descend(path);
		cond_resched();
	}
	purpose = TO_RECORD;
	return 0;
}

/* "walk FIRST LAST" */
static int walk(char *args)
{
	return walk_paths(args, true);
}

/* "fill FIRST LAST": the same with empty messages. */
static int fill(char *args)
{
	return walk_paths(args, false);
}

/* "warn FIRST LAST": a WARN at the end of each path, and no record. */
static int warn(char *args)
{
	purpose = TO_WARN;
	return walk_paths(args, false);
}

/* "save PATH PATH": only saves the stack, for "recall" to record. */
static int save(char *args)
{
	purpose = TO_SAVE;
	return walk_paths(args, false);
}

static int recall(char *args)
{
	tchan_log_saved_stack(&stacks, 0, TCHAN_INFO, saved, "recalled");
	return 0;
}

static const struct command commands[] = {
	{ "walk", walk }, { "fill", fill }, { "warn", warn }, { "save", save },
	{ "recall", recall }, {}
};

static int __init stacks_init(void)
{
	const int err = tchan_register(&stacks);

	if (!err)
		dir = command_dir_create(commands);
	return err;
}

static void __exit stacks_exit(void)
{
	debugfs_remove(dir);
	tchan_unregister(&stacks);
}

module_init(stacks_init);
module_exit(stacks_exit);
MODULE_DESCRIPTION("Distinct stacks for the tracechan tests");
MODULE_LICENSE("GPL");
