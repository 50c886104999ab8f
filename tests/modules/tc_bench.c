// SPDX-License-Identifier: GPL-2.0
/*
 * The loops that tests/bench counts. "run CASE COUNT" leaves the nanoseconds that
 * it took in the file "ns"; under -icount those are instructions.
 */
#include <linux/hrtimer.h>
#include <linux/if_ether.h>
#include <linux/tracechan.h>

#include "command.h"

#define CREATE_TRACE_POINTS
#include "tc_bench_events.h"

#define ON	BIT_ULL(0)
#define OFF	BIT_ULL(1)
#define OFF_TOP	BIT_ULL(63)

#define PERIOD_NS	(200 * NSEC_PER_USEC)

static TCHAN_DEFINE(bench, "bench",
	.groups = { [0] = "on", [1] = "unused", [63] = "top" },
	.mask = ON,
	.size = SZ_1M);

/* As a driver holds the channel of a device. */
static struct tchan_channel *instance = &bench;

static const u8 address[16] = { 10, 0, 100, 42, 0xab, 0xcd, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16 };
static struct tchan_channel *instances[100];
static struct dentry *dir;
static u64 elapsed_ns, excluded_ns;

/* The compiler knows none of the arguments, and keeps even the empty loop. */
#define LOOP(name, ...)								\
static noinline void loop_##name(unsigned int count)				\
{										\
	const char *text = "thirteen byte";					\
	const u8 *bytes = address;						\
	u64 big = 1ULL << 40;							\
	int i = count;								\
										\
	asm volatile("" : "+r"(big), "+r"(text), "+r"(bytes));			\
	do {									\
		asm volatile("" : : "r"(i));					\
		__VA_ARGS__;							\
	} while (--i);								\
}

/* The same call through tracechan and through trace_printk(). */
#define PAIR(name, ...)								\
	LOOP(tchan_##name, tchan_info(&bench, ON, __VA_ARGS__))			\
	LOOP(trace_printk_##name, trace_printk(__VA_ARGS__))

#define DECIDE(mask)								\
	tchan_decision(&bench, mask, TCHAN_INFO, "shrink pool",			\
		       TCHAN_REASON("above watermark"),				\
		       TCHAN_COUNT("free", i, "pages"),				\
		       TCHAN_BYTES_OF("used", big, 4 * big),			\
		       TCHAN_DURATION("idle", big), TCHAN_ERRNO("error", -i))

/* Leaves out what it costs to leave the block. */
#define UNTIL_BLOCK_ENDS(...) ({						\
	u64 from;								\
										\
	{									\
		__VA_ARGS__;							\
		from = ktime_get_ns();						\
	}									\
	excluded_ns += ktime_get_ns() - from;					\
})

LOOP(empty)
LOOP(empty_begin, UNTIL_BLOCK_ENDS())
LOOP(scope_begin, UNTIL_BLOCK_ENDS(tchan_scope(&bench, ON, TCHAN_INFO, "poll")))
LOOP(scope, tchan_scope(&bench, ON, TCHAN_INFO, "poll"))
LOOP(decision, DECIDE(ON))
LOOP(off_decision, DECIDE(OFF))
LOOP(off_scope, tchan_scope(&bench, OFF, TCHAN_INFO, "poll"); barrier())
LOOP(off_check, tchan_check(&bench, OFF, i > big))
LOOP(off_group, tchan_info(&bench, OFF, "q=%d bytes=%llu\n", i, big))
LOOP(off_groups, tchan_info(&bench, OFF | OFF_TOP, "q=%d bytes=%llu\n", i, big))
LOOP(off_pointer, tchan_info(READ_ONCE(instance), OFF, "q=%d bytes=%llu\n", i, big))
LOOP(off_level, tchan_debug(&bench, ON, "q=%d bytes=%llu\n", i, big))
LOOP(off_no_group, tchan_debug(&bench, 0, "q=%d bytes=%llu\n", i, big))
LOOP(trace_event, trace_tc_scalars(i, big))
LOOP(printk, _printk(KERN_DEBUG "q=%d bytes=%llu\n", i, big))
PAIR(scalars, "q=%d bytes=%llu\n", i, big)
PAIR(string, "name=%s q=%d\n", text, i)
PAIR(ipv4, "from %pI4\n", bytes)
PAIR(mac, "from %pM\n", bytes)
PAIR(hex, "data %*ph\n", 16, bytes)

#define CASE(name)	{ #name, loop_##name }
#define CASES(name)	CASE(tchan_##name), CASE(trace_printk_##name)

static const struct bench_case {
	const char *name;
	void (*loop)(unsigned int count);
} cases[] = {
	CASE(empty), CASE(off_group), CASE(off_groups), CASE(off_level), CASE(off_no_group),
	CASE(empty_begin), CASE(scope_begin), CASE(scope), CASE(decision),
	CASE(off_pointer), CASE(off_decision), CASE(off_scope), CASE(off_check),
	CASE(trace_event), CASE(printk),
	CASES(scalars), CASES(string), CASES(ipv4), CASES(mac), CASES(hex),
};

static const struct bench_case *take_case(char **args)
{
	const char *name = strsep(args, " ");
	size_t i;

	for (i = 0; i < ARRAY_SIZE(cases) && *args; i++)
		if (!strcmp(cases[i].name, name))
			return &cases[i];
	return NULL;
}

static int run(char *args)
{
	const struct bench_case *chosen = take_case(&args);
	unsigned int count;
	u64 start;

	if (!chosen || kstrtouint(args, 0, &count) || !count)
		return -EINVAL;

	/* No tick and no other task is counted. */
	local_irq_disable();
	excluded_ns = 0;
	start = ktime_get_ns();
	chosen->loop(count);
	elapsed_ns = ktime_get_ns() - start - excluded_ns;
	local_irq_enable();
	return 0;
}

/* "pace CASE COUNT PERIODS": a burst of calls in each period. */
static int pace(char *args)
{
	const struct bench_case *chosen = take_case(&args);
	const ktime_t start = ktime_get();
	unsigned int count, periods;
	ktime_t next = start;

	if (!chosen || sscanf(args, "%u %u", &count, &periods) != 2 || !count)
		return -EINVAL;
	while (periods--) {
		chosen->loop(count);
		next += PERIOD_NS;
		set_current_state(TASK_UNINTERRUPTIBLE);
		schedule_hrtimeout(&next, HRTIMER_MODE_ABS);
	}
	elapsed_ns = ktime_get() - start;
	return 0;
}

static int add_instances(char *args)
{
	unsigned int count, i;
	char suffix[12];

	if (kstrtouint(args, 0, &count) || count > ARRAY_SIZE(instances) || instances[0])
		return -EINVAL;
	for (i = 0; i < count; i++) {
		snprintf(suffix, sizeof(suffix), "%u", i);
		instances[i] = tchan_instance_create(&bench, suffix);
		if (IS_ERR(instances[i]))
			return PTR_ERR(instances[i]);
	}
	return 0;
}

static const struct command commands[] = {
	{ "run", run }, { "pace", pace }, { "instances", add_instances }, {}
};

static int __init bench_init(void)
{
	const int err = tchan_register(&bench);

	if (err)
		return err;
	dir = command_dir_create(commands);
	debugfs_create_u64("ns", 0400, dir, &elapsed_ns);
	return 0;
}

static void __exit bench_exit(void)
{
	size_t i;

	debugfs_remove(dir);
	for (i = 0; i < ARRAY_SIZE(instances) && !IS_ERR_OR_NULL(instances[i]); i++)
		tchan_instance_destroy(instances[i]);
	tchan_unregister(&bench);
}

module_init(bench_init);
module_exit(bench_exit);
MODULE_DESCRIPTION("Loops for the tracechan benchmark");
MODULE_LICENSE("GPL");
