// SPDX-License-Identifier: GPL-2.0
/*
 * Every call of the driver API, on the channel "api". What the command "tour"
 * records is in tests/data/api-tour.txt. It needs two CPUs.
 */
#include <linux/delay.h>
#include <linux/file.h>
#include <linux/irq_work.h>
#include <linux/kmemleak.h>
#include <linux/tracechan.h>
#include <asm/apic.h>
#include <asm/nmi.h>

#include "command.h"

#define ON	BIT_ULL(0)
#define OFF	BIT_ULL(1)
#define FICKLE	BIT_ULL(2)
#define TOP	BIT_ULL(63)

static TCHAN_DEFINE(api, "api",
	.groups = { "on", "shut", "fickle", [63] = "top" },
	.mask = ON | FICKLE | TOP);

#define decide(...)	tchan_decision(&api, ON, TCHAN_INFO, __VA_ARGS__)
#define event(...)	tchan_event(&api, ON, TCHAN_INFO, __VA_ARGS__)
#define scope(...)	tchan_scope(&api, ON, TCHAN_INFO, __VA_ARGS__)
#define say(...)	tchan_info(&api, ON, __VA_ARGS__)

/* A value that the compiler does not know. */
#define opaque(value)	({ typeof(value) hidden = (value); OPTIMIZER_HIDE_VAR(hidden); hidden; })

static struct dentry *dir;
static u8 bytes[3000];
static u32 evaluations;
static bool nmi_wanted;

/* Changes a setting as a user would, but at a chosen point of the code. */
static void set(const char *name, const char *value)
{
	struct file *file;
	loff_t position = 0;
	char path[64];

	snprintf(path, sizeof(path), "/sys/kernel/tracechan/channels/api/%s", name);
	file = filp_open(path, O_WRONLY, 0);
	if (WARN_ON(IS_ERR(file)))
		return;
	WARN_ON(kernel_write(file, value, strlen(value), &position) < 0);
	fput(file);
}

static void move_to(unsigned int cpu)
{
	WARN_ON(set_cpus_allowed_ptr(current, cpumask_of(cpu)));
}

static noinline void tour_fields(void)
{
	decide("shrink pool", TCHAN_REASON("above watermark"), TCHAN_COUNT("free", 12, "pages"),
	       TCHAN_BYTES_OF("used", 3 * SZ_1M, SZ_4M));
	decide("idle");
	decide("twelve", TCHAN_REASON("100% full"), TCHAN_COUNT("n", 7, ""),
	       TCHAN_BYTES("used", 512), TCHAN_BYTES_OF("part", SZ_1K, SZ_4K),
	       TCHAN_PERCENT("load", 80), TCHAN_DURATION("short", 250),
	       TCHAN_DURATION("long", 1500000), TCHAN_RATIO("gain", 1536, 1024),
	       TCHAN_STRING("queue", "rx0"), TCHAN_HEX("status", 0x8001),
	       TCHAN_ERRNO("error", -ENOMEM), TCHAN_STRING("state", "up"),
	       TCHAN_COUNT("last", -1, "credits"));
	event("most", TCHAN_COUNT("n", S64_MAX, "x"), TCHAN_BYTES("b", U64_MAX),
	      TCHAN_BYTES_OF("of", U64_MAX, U64_MAX), TCHAN_PERCENT("p", S64_MAX),
	      TCHAN_DURATION("d", S64_MAX), TCHAN_RATIO("r", S64_MAX, 1), TCHAN_HEX("x", U64_MAX),
	      TCHAN_ERRNO("e", -MAX_ERRNO));
	event("least", TCHAN_COUNT("n", S64_MIN, "x"), TCHAN_BYTES("b", 0),
	      TCHAN_BYTES_OF("of", 0, 0), TCHAN_PERCENT("p", S64_MIN), TCHAN_DURATION("d", S64_MIN),
	      TCHAN_RATIO("r", S64_MIN, 1), TCHAN_HEX("x", 0), TCHAN_ERRNO("e", 0));
	event("odd", TCHAN_HEX("x", opaque(-1)), TCHAN_RATIO("r", 1, 0), TCHAN_STRING("null", NULL),
	      TCHAN_STRING("empty", ""), TCHAN_STRING("evil", "a\n\033\"b"));
	event("narrow", TCHAN_HEX("byte", (s8)opaque(-2)), TCHAN_HEX("half", (s16)opaque(-2)));
	tchan_decision(&api, opaque(TOP), opaque(TCHAN_WARN), "run-time",
		       TCHAN_BYTES("used", SZ_2M));
	tchan_event(&api, opaque(ON | TOP), TCHAN_INFO, "run-time", TCHAN_STRING("s", "x"));
	tchan_counter(&api, ON, TCHAN_INFO, "pages used", 12);
	tchan_counter(&api, opaque(TOP), TCHAN_INFO, "debt", S64_MIN);
}

static noinline int leave_by_return(bool early)
{
	scope("return", TCHAN_COUNT("q", 3, ""));

	if (early)
		return 1;
	say("not reached");
	return 0;
}

static noinline void tour_scope_exits(void)
{
	scope("outer");

	leave_by_return(opaque(true));
	{
		scope("goto");

		if (opaque(true))
			goto out;
		say("not reached");
	}
out:
	for (;;) {
		tchan_scope(&api, opaque(TOP), opaque(TCHAN_NOTICE), "break",
			    TCHAN_STRING("s", "x"));

		if (opaque(true))
			break;
	}
}

static noinline void tour_scope_changes(void)
{
	{
		scope("sleep");

		msleep(20);
		move_to(1);
	}
	move_to(0);
	{
		tchan_scope(&api, FICKLE, TCHAN_INFO, "turned off");

		set("mask", "-fickle");
	}
	{
		tchan_scope(&api, FICKLE, TCHAN_INFO, "turned on");

		set("mask", "+fickle");
	}
}

static noinline void tour_timers(void)
{
	struct tchan_timer known = { .total_ns = 1500000, .count = 16, .max_ns = 250 }, real = {};
	int i;

	tchan_timer_log(&api, ON, TCHAN_INFO, "copy", &known);
	for (i = 0; i < 3; i++) {
		tchan_timer_start(&api, ON, TCHAN_INFO, &real);
		mdelay(2);
		tchan_timer_stop(&real);
		tchan_timer_stop(&real);
	}
	tchan_timer_log(&api, ON, TCHAN_INFO, "delay", &real);
	tchan_timer_log(&api, ON, TCHAN_INFO, "anew", &real);
}

static noinline void tour_lines(void)
{
	TCHAN_LINE(line, &api, ON, TCHAN_INFO);
	int i;

	for (i = 0; i < 3; i++) {
		tchan_line_add(&line, "q%d=%s;", i, "up");
		if (i == 1)
			say("between the parts");
	}
	tchan_line_end(&line);
	for (i = 0; i < 30; i++)
		tchan_line_add(&line, "%09d|", i);
	tchan_line_end(&line);
	tchan_line_add(&line, "%pK\n", &api);
	tchan_line_end(&line);
	say("%p", &api);
}

static noinline void tour_hexdumps(void)
{
	tchan_hexdump(&api, ON, TCHAN_INFO, "header", bytes, 14);
	tchan_hexdump(&api, ON, TCHAN_INFO, "empty", bytes, 0);
	tchan_hexdump(&api, opaque(TOP), TCHAN_INFO, "odd", bytes + 65, 17);
	tchan_hexdump(&api, ON, TCHAN_INFO, "long", bytes, sizeof(bytes));
	tchan_hexdump(&api, ON, TCHAN_INFO, "null", NULL, 8);
	tchan_hexdump(&api, ON, TCHAN_INFO, "failed read", bytes, opaque(-EIO));
}

static noinline u32 save_stack(void)
{
	return opaque(tchan_stack_save(&api, 0));
}

static noinline void tour_stacks(void)
{
	const int a = opaque(2), b = opaque(1);

	tchan_log_stack(&api, ON, TCHAN_INFO, "on demand %d", 1);
	tchan_log_saved_stack(&api, ON, TCHAN_INFO, save_stack(), "saved");
	tchan_check(&api, ON, a > b);
	tchan_check(&api, ON, a < b);
	tchan_check_msg(&api, opaque(TOP), a % b, "%s is %d", "a", a);

	set("stack_mask", "top");
	say("other group");
	tchan_info(&api, TOP, "integer %d", 1);
	tchan_info(&api, opaque(TOP), "string %s", "x");
	tchan_event(&api, TOP, TCHAN_INFO, "words", TCHAN_BYTES_OF("a", 1, 2),
		    TCHAN_BYTES_OF("b", 1, 4), TCHAN_HEX("c", 5));
	{
		tchan_scope(&api, TOP, TCHAN_INFO, "stacked");
	}
	set("stack_mask", "none");
}

static __printf(1, 2) void log_twice(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	tchan_vlog(&api, ON, TCHAN_INFO, format, args);
	tchan_vlog(&api, TOP, TCHAN_WARN, format, args);
	va_end(args);
}

static noinline void tour_rest(void)
{
	struct tchan_channel *card = tchan_instance_create(&api, "0000:01:00.0");

	rcu_read_lock();
	tchan_log_task(&api, ON, TCHAN_INFO, pid_task(find_vpid(2), PIDTYPE_PID), "woke %s", "it");
	rcu_read_unlock();
	say("any %d%d%d%d%d%d%d", tchan_any_enabled(&api, 63, 63, TCHAN_INFO),
	    tchan_any_enabled(&api, 0, 63, TCHAN_INFO),
	    tchan_any_enabled(&api, opaque(3), opaque(64), TCHAN_INFO),
	    tchan_any_enabled(&api, 3, 62, TCHAN_INFO), tchan_any_enabled(&api, 1, 1, TCHAN_INFO),
	    tchan_any_enabled(&api, 63, 0, TCHAN_INFO), tchan_any_enabled(&api, 0, 63,
									  TCHAN_DEBUG));
	log_twice("%s %d %pI4\n", "list", -5, bytes + 1);
	if (!IS_ERR(card))
		tchan_event(card, TOP, TCHAN_INFO, "from a device", TCHAN_HEX("id", 0x10));
	tchan_instance_destroy(card);
}

static noinline void count_evaluation(void)
{
	evaluations++;
}

#define E(value)	(count_evaluation(), value)

static noinline void call_all(u64 mask, unsigned int level, ...)
{
	TCHAN_LINE(line, &api, mask, level);
	struct tchan_timer timer = {};
	va_list args;

	tchan_scope(&api, mask, level, "all", TCHAN_HEX("x", E(1)));

	tchan_log(&api, mask, level, "log %d", E(1));
	tchan_decision(&api, mask, level, "decision", TCHAN_STRING("s", E("x")));
	tchan_event(&api, mask, level, "event", TCHAN_BYTES_OF("b", E(1), E(2)));
	tchan_counter(&api, mask, level, "counter", E(1));
	tchan_timer_start(&api, mask, level, &timer);
	tchan_timer_stop(&timer);
	evaluations += timer.count;
	tchan_timer_log(&api, mask, level, "timer", E(&timer));
	tchan_line_add(&line, "line %d", E(1));
	tchan_line_end(&line);
	tchan_hexdump(&api, mask, level, "dump", E(bytes), E(1));
	tchan_log_task(&api, mask, level, E(current), "task %d", E(1));
	tchan_log_stack(&api, mask, level, "stack %d", E(1));
	tchan_log_saved_stack(&api, mask, level, E(TCHAN_STACK_NONE), "saved %d", E(1));
	va_start(args, level);
	tchan_vlog(&api, mask, level, E("list"), args);
	va_end(args);
	tchan_check(&api, mask, E(true));
	tchan_check_msg(&api, mask, E(false), "%d", E(1));
	tchan_log(&api, mask, level, "%u evaluations while on", evaluations);
}

static void in_hardirq_handler(struct irq_work *work)
{
	call_all(ON, TCHAN_INFO);
	/* Stays on the stack. */
	barrier();
}

static int in_nmi_handler(unsigned int type, struct pt_regs *regs)
{
	if (!READ_ONCE(nmi_wanted))
		return NMI_DONE;
	call_all(ON, TCHAN_INFO);
	WRITE_ONCE(nmi_wanted, false);
	return NMI_HANDLED;
}

static void tour_contexts(void)
{
	/* Not an SMP function call, which an idle CPU may run in its idle task. */
	static struct irq_work work = IRQ_WORK_INIT_HARD(in_hardirq_handler);

	evaluations = 0;
	call_all(OFF, TCHAN_INFO);
	tchan_freeze(&api, OFF, "%d", E(1));
	set("level", "off");
	call_all(ON, TCHAN_ERR);
	call_all(0, TCHAN_ERR);
	tchan_freeze(&api, 0, "%d", E(1));
	set("level", "info");
	say("%u evaluations while off", evaluations);

	move_to(1);
	irq_work_queue(&work);
	irq_work_sync(&work);
	move_to(0);
	evaluations = 0;
	WRITE_ONCE(nmi_wanted, true);
	apic->send_IPI_mask(cpumask_of(1), NMI_VECTOR);
	while (READ_ONCE(nmi_wanted))
		msleep(20);
}

static int run_tour(char *args)
{
	move_to(0);
	tour_fields();
	tour_scope_exits();
	tour_scope_changes();
	tour_timers();
	tour_lines();
	tour_hexdumps();
	tour_stacks();
	tour_rest();
	tour_contexts();
	return set_cpus_allowed_ptr(current, cpu_possible_mask);
}

/* A check fails in two open scopes, after a third has closed. */
static noinline int run_fail(char *args)
{
	scope("reset");
	scope("drain", TCHAN_COUNT("q", 3, ""));

	leave_by_return(true);
	tchan_check(&api, ON, !args);
	return 0;
}

static noinline int run_freeze(char *args)
{
	tchan_freeze(&api, ON, "stuck at %d", 7);
	return 0;
}

static int run_levels(char *args)
{
	tchan_err(&api, 0, "err %s", args);
	tchan_decision(&api, ON, TCHAN_WARN, "warn", TCHAN_BYTES("used", SZ_1M));
	tchan_notice(&api, ON, "notice %d", 5);
	tchan_log(&api, ON, opaque(TCHAN_WARN), "run-time warn");
	tchan_log(&api, ON, opaque(TCHAN_INFO), "run-time info");
	tchan_err(&api, OFF, "shut");
	return 0;
}

/* More errors with interrupts off than can wait to be echoed. */
static int run_burst(char *args)
{
	int i;

	local_irq_disable();
	for (i = 0; i < 40; i++)
		tchan_err(&api, 0, "burst %d", i);
	local_irq_enable();
	return 0;
}

static int run_leak(char *args)
{
	struct tchan_channel *leaked = tchan_instance_create(&api, "leaked");

	kmemleak_not_leak(leaked);
	return PTR_ERR_OR_ZERO(leaked);
}

/* Scopes of 0, 20, 40... us and more. */
static int run_spread(char *args)
{
	int i;

	for (i = 0; i < 100; i++) {
		scope("spread");

		udelay(20 * i);
	}
	return 0;
}

static const struct command commands[] = {
	{ "tour", run_tour },
	{ "fail", run_fail },
	{ "freeze", run_freeze },
	{ "levels", run_levels },
	{ "burst", run_burst },
	{ "leak", run_leak },
	{ "spread", run_spread },
	{}
};

static int __init tc_api_init(void)
{
	int i, err;

	for (i = 0; i < sizeof(bytes); i++)
		bytes[i] = i;
	err = tchan_register(&api) ?:
	      register_nmi_handler(NMI_LOCAL, in_nmi_handler, 0, KBUILD_MODNAME);
	if (err)
		tchan_unregister(&api);
	else
		dir = command_dir_create(commands);
	return err;
}
module_init(tc_api_init);

static void __exit tc_api_exit(void)
{
	debugfs_remove(dir);
	unregister_nmi_handler(NMI_LOCAL, KBUILD_MODNAME);
	tchan_unregister(&api);
}
module_exit(tc_api_exit);

MODULE_DESCRIPTION("tracechan test: every call of the driver API");
MODULE_LICENSE("GPL");
