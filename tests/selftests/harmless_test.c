// SPDX-License-Identifier: GPL-2.0
/* Whatever state the recorder is in, a driver loads, and its calls do it no harm. */
#include "lib/fixture.h"
#include "lib/region.h"

#define harmless(command)	module_command("tc_harmless", command)

CASE(calls_on_null_or_an_error_do_nothing)
{
	module_load("tc_harmless", "");
	harmless("nothing");
	EXPECT_STREQ("", tracectl("dump"));
	EXPECT_FALSE(json_flag(status(), "frozen"));
}

CASE(errors_reach_the_kernel_log_in_every_state)
{
	const char *log;

	module_load("tc_harmless", "");
	kernel_log();
	harmless("complain early");
	harmless("everything");
	harmless("register");
	harmless("complain registered");
	setting_write("port", "level", "off");
	harmless("complain off");
	harmless("unregister");
	harmless("complain late");

	log = kernel_log();
	EXPECT_CONTAINS(log, ";port: failed early: -5\n");
	EXPECT_CONTAINS(log, ";port: event, x: 0x1\n");
	EXPECT_CONTAINS(log, ";port: failed registered: -5\n");
	EXPECT_CONTAINS(log, ";port: failed off: -5\n");
	EXPECT_CONTAINS(log, ";port: failed late: -5\n");
	EXPECT_FALSE(contains(log, "only a notice"));
	EXPECT_STREQ("failed registered: -5|only a notice", dump_story("port"));
	EXPECT_FALSE(json_flag(status(), "frozen"));
}

CASE(console_driver_that_echoes_does_not_print_for_ever)
{
	module_load("tc_harmless", "");
	harmless("register");
	EXPECT_EQ(0, module_try_command("tc_harmless", "console"));
}

TEST(errors_reach_the_kernel_log_when_compiled_out)
{
	const char *log;

	recorder_unload();
	module_load("tc_harmless_out", "");
	kernel_log();
	module_command("tc_harmless_out", "complain alone");
	log = kernel_log();
	module_command("tc_harmless_out", "nothing");
	module_unload("tc_harmless_out");

	/* The level of an error is 3. */
	EXPECT_EQ(0, strncmp(log, "3,", 2));
	EXPECT_CONTAINS(log, ";port: failed alone: -5\n");
	EXPECT_EQ(1, occurrences(log, "\n"));
}

CASE(no_parameter_keeps_a_driver_from_loading)
{
	static const char *const cases[][2] = {
		{ "max_mem=lots", "ignoring max_mem" },
		{ "max_mem", "ignoring max_mem: it needs a value" },
		{ "mem_address=0x3000zzzz", "ignoring mem_address" },
		{ "mem_size=-1", "ignoring mem_size" },
		{ "on_oops=explode", "ignoring on_oops: write keep, freeze or continue" },
		{ "enable", "ignoring enable" },
		{ "enable=nic=rxx", "enable=: nic: " },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		recorder_restart(cases[i][0]);
		say("nic", "recorded");
		EXPECT_STREQ("recorded", debugfs_messages("nic"));
		EXPECT_CONTAINS(json_list(status(), "troubles"), cases[i][1]);
	}
	EXPECT_CONTAINS(tracectl("status"), "trouble: enable=: nic: ");
}

CASE(without_any_memory_for_rings_an_oops_is_still_recorded)
{
	recorder_restart("max_mem=1");
	say("nic", "refused");
	provoke_oops();
	EXPECT_CONTAINS(dump_story("nic"), "<refused 1>");
	EXPECT_CONTAINS(tracectl("dump", "--kept"), "at fault_null+0x");
}

TEST_HARNESS_MAIN
