// SPDX-License-Identifier: GPL-2.0
/* Recording tracepoints: what gets into a record, and what others cannot take away. */
/* part: sources */
/* quick-kernel: none */
#include <linux/bpf.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/syscall.h>

#include "lib/fixture.h"

#define CHANNEL		"events.tc_events"
#define TRACING		"/sys/kernel/tracing"
#define MODULE_FILES	"/sys/kernel/debug/tc_events"

#define fire(...)	module_command("tc_events", text(__VA_ARGS__))

static void unload(void)
{
	module_try_unload("tc_events");
}

static void start(const char *pattern)
{
	unload();
	module_load("tc_events", "");
	tracectl("events", pattern, "--on");
}

/* The messages of the module's channel without "tc_number: ", joined by '|'. */
static char *numbers(void)
{
	char *lines = tracectl("dump", "--json", CHANNEL), *all = "";
	struct json_object *event;

	while ((event = event_next(&lines))) {
		if (event_is(event, "event"))
			all = text("%s|%s", all, json_text(event, "msg"));
		else if (event_is(event, "lost"))
			all = text("%s|<lost %" PRIu64 ">", all, json_number(event, "count"));
	}
	return all + !!*all;
}

/* The record number @index of this tracepoint. */
static struct json_object *record(const char *channel, const char *name, int index)
{
	char *lines = tracectl("dump", "--json", channel);
	struct json_object *event;

	while ((event = event_next(&lines)))
		if (event_is(event, "event") && !strcmp(json_text(event, "name"), name) && !index--)
			return event;
	fail("%s has too few of %s", channel, name);
}

/* As JSON without spaces. */
static const char *member(struct json_object *event, const char *name)
{
	return json_object_to_json_string_ext(json_object_object_get(json_object_object_get(event,
									"fields"), name),
					      JSON_C_TO_STRING_PLAIN);
}

/* A perf counter for this task's hits of a tracepoint. */
static int count_with_perf(const char *event)
{
	struct perf_event_attr attr = { .type = PERF_TYPE_TRACEPOINT, .size = sizeof(attr) };
	int fd;

	mount("tracefs", TRACING, "tracefs", 0, NULL);
	attr.config = strtoul(file_value(text(TRACING "/events/tc_events/%s/id", event)), NULL, 10);
	fd = syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
	if (fd < 0)
		fail("perf_event_open: %m");
	return fd;
}

static uint64_t counted(int counter)
{
	uint64_t count;

	if (read(counter, &count, sizeof(count)) != sizeof(count))
		fail("reading a counter: %m");
	return count;
}

CASE(follows_a_module_from_its_init_to_its_exit_without_pinning_it)
{
	unload();
	tracectl("events", "tc_events:*", "--on");
	EXPECT_EQ(ENODEV, module_try_load("tc_events", "fails=1"));
	module_load("tc_events", "");
	fire("numbers 2");
	EXPECT_EQ(0, module_try_unload("tc_events"));
	module_load("tc_events", "");
	EXPECT_STREQ("-1 init|-1 init|0 even|1 odd|-2 exit|-1 init", numbers());

	tracectl("events", "tc_events:*", "--off");
	fire("numbers 2");
	unload();
	EXPECT_STREQ("-1 init|-1 init|0 even|1 odd|-2 exit|-1 init", numbers());
}

CASE(keeps_every_argument_and_a_long_format)
{
	start("tc_events:*");
	fire("kinds");
	EXPECT_STREQ("[1,-2,3,4,5,6,7,8,9,10,11,12]",
		     member(record(CHANNEL, "tc_twelve", 0), "all"));
	EXPECT_STREQ("one", json_text(record(CHANNEL, "tc_wordy", 0), "msg"));
	EXPECT_CONTAINS(file_read(DEBUGFS "/log").data, "tc_wordy: number=1");
	if (exists("/sys/kernel/btf/vmlinux"))
		EXPECT_STREQ("group", json_text(record(CHANNEL, "tc_enum", 0), "msg"));
	unload();
}

CASE(shows_symbols_and_strings_but_no_address)
{
	struct json_object *event;
	struct buffer image;
	uint64_t address;
	const char *hash;

	start("tc_pointers");
	fire("kinds");
	fire("kinds");
	address = strtoull(file_value(MODULE_FILES "/object"), NULL, 16);
	unload();

	event = record(CHANNEL, "tc_pointers", 0);
	EXPECT_STREQ("\"run_numbers [tc_events]\"", member(event, "code"));
	EXPECT_CONTAINS(member(event, "place"), "\"run_numbers+0x1");
	EXPECT_STREQ("\"a \\\"name\\\"\\n\"", member(event, "string"));
	EXPECT_STREQ("-536870912", member(event, "negative"));
	EXPECT_CONTAINS(json_text(event, "msg"), " -536870912");
	hash = member(event, "as_number");
	EXPECT_GE(UINT32_MAX, strtoull(hash, NULL, 10));
	EXPECT_STREQ(text("[7,%s]", hash), member(event, "pair"));
	/* This one's symbols come from the cache. */
	EXPECT_STREQ(json_text(event, "msg"), json_text(record(CHANNEL, "tc_pointers", 3), "msg"));

	EXPECT_STREQ("\"0x1000\"", member(record(CHANNEL, "tc_pointers", 1), "code"));
	event = record(CHANNEL, "tc_pointers", 2);
	EXPECT_STREQ("\"(efault)\"", member(event, "string"));
	EXPECT_STREQ("18446744073709551611", member(event, "as_number"));

	/* The module's code and data differ only in their lowest bytes. */
	image = file_read(DEBUGFS "/image");
	EXPECT_FALSE(memmem(image.data, image.size, (char *)&address + 3, 5));
	EXPECT_FALSE(contains(tracectl("dump"), text("%" PRIx64, address >> 24)));
}

CASE(shows_nothing_of_an_earlier_entry)
{
	int counter;

	start("tc_bytes");
	cpu_pin(0);
	fire("bytes 170 4");
	fire("bytes 0 4");
	/* Only perf's probe runs for this one, and leaves its entry in the buffer. */
	counter = count_with_perf("tc_twelve");
	fire("kinds");
	fire("bytes 0 3");
	close(counter);
	EXPECT_STREQ("aa aa aa aa|00 00 00 00|00 00 00", numbers());
	EXPECT_STREQ("[0,0,0,0,0,0,0,0]", member(record(CHANNEL, "tc_bytes", 2), "fixed"));
	unload();
}

CASE(says_that_a_large_entry_is_cut)
{
	start("tc_bytes");
	fire("bytes 1 5000");
	fire("bytes 0 2000");
	EXPECT_EQ(1, occurrences(file_read(DEBUGFS "/log").data, "[truncated]"));
	EXPECT_FALSE(contains(member(record(CHANNEL, "tc_bytes", 1), "more"), "1"));
	unload();
}

CASE(shares_a_tracepoint_with_perf_ftrace_and_a_program_that_hides_it)
{
	const struct bpf_insn hide[] = {
		{ .code = BPF_ALU64 | BPF_MOV },
		{ .code = BPF_JMP | BPF_EXIT },
	};
	union bpf_attr load = {
		.prog_type = BPF_PROG_TYPE_TRACEPOINT,
		.insns = (uintptr_t)hide,
		.insn_cnt = ARRAY_SIZE(hide),
		.license = (uintptr_t)"GPL",
	};
	int counter, program;

	start("tc_number");
	counter = count_with_perf("tc_number");
	/* The oops of an earlier test has switched this off. */
	file_write(TRACING "/tracing_on", "1");
	file_write(TRACING "/events/tc_events/tc_number/enable", "1");
	fire("numbers 3");
	file_write(TRACING "/events/tc_events/tc_number/enable", "0");
	EXPECT_EQ(3, counted(counter));
	EXPECT_EQ(3, occurrences(file_read(TRACING "/trace").data, "tc_number: "));
	close(file_open(TRACING "/trace", O_WRONLY | O_TRUNC));
	EXPECT_STREQ("0 even|1 odd|2 even", numbers());

	program = syscall(SYS_bpf, BPF_PROG_LOAD, &load, sizeof(load));
	if (exists("/proc/sys/kernel/unprivileged_bpf_disabled")) {
		ASSERT_EQ(0, ioctl(counter, PERF_EVENT_IOC_SET_BPF, program));
		fire("numbers 2");
		EXPECT_EQ(3, counted(counter));
		EXPECT_STREQ("0 even|1 odd|2 even|0 even|1 odd", numbers());
	}
	close(counter);
	unload();
}

/* It ends with the return address of its probe. */
#define OUTER	"41 42 run_nest [tc_events]"

CASE(records_or_counts_an_event_within_an_event)
{
	start("tc_outer,tc_number");
	cpu_pin(0);
	fire("nest 1");
	EXPECT_STREQ("1 inner|" OUTER, numbers());
	EXPECT_STREQ("task", json_text(record(CHANNEL, "tc_number", 0), "context"));
	fire("nest 0");
	EXPECT_STREQ("1 inner|" OUTER "|<lost 1>|" OUTER, numbers());
	unload();
}

CASE(records_in_every_context_at_once)
{
	const char *const contexts[] = { "task", "softirq", "hardirq", "nmi" };
	size_t seen[ARRAY_SIZE(contexts)] = {}, total = 0;
	struct json_object *event;
	char *lines;

	start("tc_number");
	/* Each interrupt may find a record half written, and so open a block. */
	tracectl("set", CHANNEL, "--size", "12M");
	cpu_pin(1);
	fire("storm 3000");
	lines = tracectl("dump", "--json", CHANNEL);
	while ((event = event_next(&lines))) {
		struct json_object *fields = json_object_object_get(event, "fields");

		if (!event_is(event, "event"))
			continue;
		total++;
		ASSERT_EQ(2 * json_number(fields, "number"), json_number(fields, "twice"));
		for (size_t i = 0; i < ARRAY_SIZE(contexts); i++)
			seen[i] += !strcmp(json_text(fields, "text"), contexts[i]);
	}
	EXPECT_EQ(strtoul(file_value(MODULE_FILES "/fired"), NULL, 10), total);
	EXPECT_EQ(total, seen[0] + seen[1] + seen[2] + seen[3]);
	EXPECT_TRUE(seen[0] && seen[1] && seen[2] && seen[3]);
	unload();
}

/* The probe must not look there for arguments beyond the tracepoint's own. */
CASE(records_at_the_top_of_the_interrupt_stack)
{
	start("irq_vectors:*");
	mount("tracefs", TRACING, "tracefs", 0, NULL);
	file_write(TRACING "/events/irq_vectors/enable", "1");
	cpu_pin(1);
	fire("storm 100");
	file_write(TRACING "/events/irq_vectors/enable", "0");
	close(file_open(TRACING "/trace", O_WRONLY | O_TRUNC));
	EXPECT_STREQ("251", member(record("events.irq_vectors", "call_function_single_exit", 0),
				   "vector"));
	unload();
}

CASE(records_on_a_cpu_that_has_been_offline)
{
	const int last = cpu_count() - 1;

	/* This is also the CPU of the counter that keeps perf's buffers. */
	cpu_pin(last);
	start("tc_number");
	cpu_pin(0);
	cpu_set_online(last, false);
	fire("numbers 1");
	cpu_set_online(last, true);
	cpu_pin(last);
	fire("numbers 2");
	EXPECT_STREQ("0 even|0 even|1 odd", numbers());
	unload();
}

CASE(filters_and_stacks_change_while_it_records)
{
	start("tc_number");
	tracectl("events", "tc_number", "--on", "--filter", "number > 1 && text ~ \"o*\"");
	fire("numbers 6");
	tracectl("events", "tc_number", "--on", "--stack");
	fire("numbers 1");
	EXPECT_STREQ("3 odd|5 odd|0 even", numbers());
	EXPECT_EQ(1, occurrences(tracectl("dump", CHANNEL), "at run_numbers+"));
	tracectl("set", CHANNEL, "--level", "off");
	fire("numbers 1");
	EXPECT_STREQ("3 odd|5 odd|0 even", numbers());
	unload();
}

CASE(hot_probes_take_filters_and_stacks)
{
	start("tc_number");
	tracectl("events", "irq_handler_entry", "--on", "--stack", "--filter", "name ~ \"*req.0\"");
	tracectl("events", "sched_switch", "--on", "--filter", "next_comm == answer");
	fire("interrupts 3");
	fire("switches 2");
	EXPECT_EQ(3, occurrences(tracectl("dump", "events.irq"), "irq_handler_entry: "));
	EXPECT_EQ(3, occurrences(tracectl("dump", "events.irq"), "at run_interrupts+"));
	EXPECT_STREQ("\"answer\"", member(record("events.sched", "sched_switch", 0), "next_comm"));
	EXPECT_FALSE(contains(tracectl("dump", "events.sched"), "next_comm=swapper"));
	unload();
}

CASE(records_single_system_calls)
{
	tracectl("events", "sys_enter_getpriority,sys_exit_getpriority", "--on");
	syscall(SYS_getppid);
	syscall(SYS_getpriority, 99, 0);
	tracectl("events", "syscalls:*", "--off");
	syscall(SYS_getpriority, 0, 0);
	EXPECT_STREQ("99", member(record("events.syscalls", "sys_enter_getpriority", 0), "which"));
	EXPECT_STREQ("-22", member(record("events.syscalls", "sys_exit_getpriority", 0), "ret"));
	EXPECT_EQ(2, json_number(listed("events.syscalls"), "written"));
}

CASE(names_the_obstacle_to_a_dynamic_event)
{
	mount("tracefs", TRACING, "tracefs", 0, NULL);
	if (small_kernel_fails("test -e " TRACING "/kprobe_events"))
		SKIP(return, "this kernel has no events of kprobes");
	file_write(TRACING "/kprobe_events", "p:tc_probes/opened do_sys_openat2");
	EXPECT_REFUSAL(try_tracectl("events", "tc_probes:opened", "--on"), 1, "dynamic event");
	file_write(TRACING "/kprobe_events", "-:tc_probes/opened");

	/* This one claims to be a tracepoint, and has the name of a hot one. */
	if (!exists(TRACING "/synthetic_events"))
		return;
	file_write(TRACING "/synthetic_events", "sched_switch u64 number");
	EXPECT_REFUSAL(try_tracectl("events", "synthetic:*", "--on"), 1, "dynamic event");
	file_write(TRACING "/synthetic_events", "!sched_switch");
}

TEST_HARNESS_MAIN
