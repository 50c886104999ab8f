// SPDX-License-Identifier: GPL-2.0
/* The built-in channels, and what an oops does to a recorder that outlives it. */
#include <sched.h>
#include <signal.h>
#include <sys/wait.h>

#include "lib/fixture.h"
#include "lib/region.h"

/* The only record of the channel "exceptions" in @group. */
static struct json_object *exception(const char *group)
{
	char *lines = tracectl("dump", "exceptions", "--json", "--group", group);
	struct json_object *event = event_find(lines, "log");

	if (strstr(strstr(lines, "\"log\"") + 1, "\"log\""))
		fail("more than one record:\n%s", lines);
	return event;
}

static bool stack_starts_with(struct json_object *event, const char *function)
{
	return !strncmp(json_list(event, "stack"), text("%s+0x", function), strlen(function) + 3);
}

CASE(oops_freezes_until_thawed)
{
	struct json_object *oops;
	struct job stream = {};

	file_write(SYSFS "/on_oops", "freeze");
	stream_start(&stream, NULL, ARGS("stream", "--json", "nic", "ping"));
	say("nic", "lead-up");
	provoke("null", NULL_REPORT);
	say("nic", "aftermath");
	EXPECT_STREQ("1", file_value(SYSFS "/frozen"));

	oops = exception("oops");
	EXPECT_CONTAINS(json_text(oops, "msg"), "oops: " NULL_REPORT);
	EXPECT_STREQ("victim", json_text(oops, "comm"));
	EXPECT_TRUE(stack_starts_with(oops, "fault_null"));
	EXPECT_CONTAINS(json_list(oops, "stack"), "[tc_fault],kthread+0x");
	EXPECT_CONTAINS(file_read(DEBUGFS "/channels/exceptions").data, "at fault_null+0x");

	/* The channel ignores the freeze, and the first reason stands. */
	provoke("bug", "kernel BUG at .*tc_fault");
	EXPECT_CONTAINS(json_text(exception("bug"), "msg"), "kernel BUG at ");
	EXPECT_TRUE(stack_starts_with(exception("bug"), "fault_bug"));

	tracectl("thaw");
	say("nic", "resumed");
	stream_await(&stream, NULL, "resumed");
	tracectl("clear", "exceptions");
	provoke("wild_call", "BUG: unable to handle page fault");
	EXPECT_STREQ("1", file_value(SYSFS "/frozen"));
	EXPECT_CONTAINS(json_list(exception("oops"), "stack"), "?,fault_wild_call+0x");
	EXPECT_CONTAINS(json_list(exception("oops"), "stack"), "[tc_fault],kthread+0x");

	ASSERT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("oops", json_text(event_find(stream.out, "frozen"), "reason"));
	EXPECT_STREQ("lead-up|<frozen>|<refused 1>|<thawed>|resumed|<frozen>", story(stream.out));
}

/* More deaths than a CPU has buffers for nested records. */
CASE(death_in_a_record_costs_only_that_record)
{
	file_write(SYSFS "/on_oops", "Continue\n");
	cpu_pin(0);
	say("nic", "before");
	for (int i = 0; i < 6; i++)
		provoke("in_record", "BUG: unable to handle page fault");
	say("nic", "after");

	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
	EXPECT_STREQ("before|after", dump_story("nic"));
	EXPECT_STREQ("before|after", debugfs_messages("nic"));
	EXPECT_STREQ("", dump_story("fault"));
	EXPECT_EQ(6, json_number(listed("exceptions"), "written"));
}

CASE(warning_is_recorded_and_does_not_freeze)
{
	struct json_object *first, *second;
	char *lines;

	provoke_warnings();
	lines = tracectl("dump", "exceptions", "--json");
	first = event_next(&lines);
	second = event_next(&lines);

	ASSERT_NE(NULL, second);
	EXPECT_STREQ("warn", json_list(first, "groups"));
	EXPECT_CONTAINS(json_text(first, "msg"), ": queue 7 is stuck");
	EXPECT_TRUE(stack_starts_with(first, "fault_warn"));
	EXPECT_CONTAINS(json_text(second, "msg"), "tc_fault.c:");
	EXPECT_FALSE(contains(json_text(second, "msg"), ": "));
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
}

CASE(another_drivers_line_is_never_the_reason)
{
	char *lines;

	file_write(SYSFS "/on_oops", "continue");
	module_load("tc_fault", "");
	module_command("tc_fault", "noise");
	for (int i = 0; i < 3; i++)
		provoke_oops();
	provoke_storm("tc_fault", "bare 30", 30);
	provoke_storm("tc_fault", "storm 30", 30);
	module_command("tc_fault", "noise");

	lines = tracectl("dump", "exceptions");
	EXPECT_EQ(3, occurrences(lines, "oops: " NULL_REPORT ", address: 0000000000000000\n"));
	EXPECT_EQ(60, occurrences(lines, "WARNING at "));
	EXPECT_EQ(30, occurrences(lines, ": storm "));
	EXPECT_EQ(0, occurrences(lines, "link poll"));
}

CASE(warning_without_a_newline_has_its_message)
{
	provoke("storm", "WARNING: .*fault_storm");
	EXPECT_CONTAINS(json_text(exception("warn"), "msg"), ": storm 0");
}

CASE(warning_freezes_when_asked_to)
{
	tracectl("set", "exceptions", "--on-check", "freeze");
	say("nic", "lead-up");
	provoke("storm", "WARNING: .*fault_storm");
	EXPECT_STREQ("check", json_text(status(), "frozen_by"));
	EXPECT_CONTAINS(tracectl("dump", "--kept"), "storm 0");

	/* What could have no effect is refused, unless only a glob has caught the channel. */
	EXPECT_REFUSAL(try_tracectl("set", "exceptions", "--on-check", "warn"), 1, "WARNs already");
	EXPECT_REFUSAL(try_tracectl("set", "sched", "--on-check", "freeze"), 1, "has no checks");
	EXPECT_REFUSAL(try_tracectl("set", "locks", "--echo", "err"), 1, "never echoes");
	EXPECT_REFUSAL(try_tracectl("set", "exceptions", "--on-check", "panic"), 1,
		       "panic_on_warn");
	tracectl("set", "exceptions", "--on-check", "record");
	tracectl("set", "*", "--on-check", "freeze", "--echo", "err");
	EXPECT_STREQ("record", setting("exceptions", "on_check"));
	EXPECT_STREQ("record", setting("sched", "on_check"));
	EXPECT_STREQ("freeze", setting("nic", "on_check"));
}

static bool has_whole_oops(const char *lines)
{
	const char *oops = strstr(lines, "err oops: oops: " NULL_REPORT);

	if (oops && !strncmp(strchr(oops, '\n'), "\n    at fault_null+0x", 21))
		return true;
	printf("# no whole oops in '%.1000s'\n", lines);
	return false;
}

CASE(oops_outlasts_a_storm_of_warnings)
{
	region_start();
	file_write(SYSFS "/on_oops", "continue");
	provoke_oops();
	provoke("bug", "kernel BUG at .*tc_fault");
	provoke_storm("tc_fault", "storm 400", 400);

	EXPECT_TRUE(has_whole_oops(tracectl("dump", "exceptions")));
	EXPECT_TRUE(has_whole_oops(file_read(DEBUGFS "/log").data));
	EXPECT_CONTAINS(dump_story("exceptions"), "|kernel BUG at ");
	EXPECT_CONTAINS(dump_story("exceptions"), "|<overwritten ");
	EXPECT_EQ(1, occurrences(dump_story("exceptions"), NULL_REPORT));
	recorder_restart(IN_REGION);
	EXPECT_TRUE(has_whole_oops(tracectl("dump", "--previous", "exceptions")));
	EXPECT_EQ(1, occurrences(dump_story("--previous", "exceptions"), NULL_REPORT));

	provoke_oops();
	tracectl("clear", "exceptions");
	EXPECT_STREQ("", tracectl("dump", "exceptions"));
}

#define WORK_CPUS	"/sys/devices/virtual/workqueue/cpumask"

/* Keeps the recorder's work items from running, until the process that it returns is killed. */
static pid_t hold_up_work(void)
{
	const struct sched_param priority = { .sched_priority = 1 };
	pid_t hog;

	file_write(WORK_CPUS, "2");
	cpu_pin(1);
	hog = fork();
	if (!hog) {
		for (;;)
			sched_yield();
	}
	cpu_pin(0);
	if (sched_setscheduler(hog, SCHED_FIFO, &priority))
		fail("sched_setscheduler: %m");
	return hog;
}

CASE(oops_on_the_heels_of_another_outlasts_a_storm)
{
	const char *work_cpus = file_value(WORK_CPUS);
	pid_t hog;

	file_write(SYSFS "/on_oops", "continue");
	module_load("tc_fault", "");
	hog = hold_up_work();
	provoke("null", NULL_REPORT);
	provoke("bug", "kernel BUG at .*tc_fault");
	kill(hog, SIGKILL);
	waitpid(hog, NULL, 0);
	file_write(WORK_CPUS, work_cpus);
	provoke_storm("tc_fault", "storm 300", 300);

	EXPECT_TRUE(has_whole_oops(tracectl("dump", "exceptions")));
	EXPECT_CONTAINS(dump_story("exceptions"), "|kernel BUG at ");
	EXPECT_CONTAINS(dump_story("exceptions"), "|<overwritten ");
}

CASE(fatal_stack_has_room_of_its_own)
{
	region_start();
	module_load("tc_stacks", "");
	stacks_fill_table();
	provoke_storm("tc_stacks", "warn 2000000000 2000000079", 80);
	provoke_oops();
	EXPECT_TRUE(has_whole_oops(tracectl("dump", "exceptions")));
}

CASE(oops_is_recorded_on_a_cpu_that_came_too_late_for_rings)
{
	region_wipe();
	cpu_set_online(1, false);
	module_load("tracechan", IN_REGION " max_mem=3M");
	module_load("tc_fault", "");
	module_load("tc_devices", "");
	module_command("tc_devices", "crowd 200");
	cpu_set_online(1, true);
	provoke("null 1 1", NULL_REPORT);
	EXPECT_TRUE(has_whole_oops(tracectl("dump", "exceptions")));

	recorder_restart(IN_REGION);
	EXPECT_TRUE(has_whole_oops(tracectl("dump", "--previous", "exceptions")));
}

CASE(oom_kill_names_its_victim)
{
	const char *cgroup = cgroup_create("2M");
	struct json_object *kill;
	pid_t hog;
	int status;

	hog = fork();
	if (!hog) {
		cgroup_join(cgroup);
		for (;;)
			text("%100000s", "");
	}
	ASSERT_EQ(hog, waitpid(hog, &status, 0));
	EXPECT_EQ(SIGKILL, WTERMSIG(status));

	kill = exception("oom");
	EXPECT_CONTAINS(json_text(kill, "msg"), text("pid %d", hog));
	EXPECT_CONTAINS(json_list(kill, "stack"), "out_of_memory+0x");
	EXPECT_FALSE(contains(json_list(kill, "stack"), "[tracechan]"));
}

CASE(modules_come_and_go_with_their_build_id)
{
	const struct buffer note = file_read("/sys/module/tc_driver/notes/.note.gnu.build-id");
	char *build_id = "";

	/* After the note's head and "GNU". */
	for (size_t i = 16; i < note.size; i++)
		build_id = text("%s%02x", build_id, (uint8_t)note.data[i]);
	ASSERT_EQ(40, strlen(build_id));

	recorder_restart("");
	module_unload("tc_driver");
	EXPECT_STREQ(text("load tc_driver, build id %s|unload tc_driver, build id %s", build_id,
			  build_id), debugfs_messages("modules"));
}

TEST_HARNESS_MAIN
