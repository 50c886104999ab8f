// SPDX-License-Identifier: GPL-2.0
/* Past a limit there is a refusal with its reason, or a mark. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"
#include "lib/region.h"

CASE(devices_beyond_the_last_channel_work_untraced)
{
	recorder_unload();
	module_load("tracechan", "max_mem=4M");
	module_load("tc_devices", "");
	EXPECT_EQ(0, module_try_command("tc_devices", "crowd 1025"));
	/* With the six that are built in, and its own, 1017 fit. */
	EXPECT_EQ(1024, json_number(status(), "channels"));
	EXPECT_EQ(8, json_number(status(), "untraced"));
	EXPECT_GE(4 << 20, json_number(status(), "memory"));

	/* Nor does a driver's own channel fail its load. */
	module_load("tc_fault", "");
	EXPECT_CONTAINS(tracectl("status"), "untraced: 9 channels");
}

static void edit_and_reload(unsigned int build, const char *hits)
{
	if (module_is_loaded("tc_sites"))
		module_unload("tc_sites");
	module_load("tc_sites", text("build=%u", build));
	module_command("tc_sites", hits);
}

static bool has_all_its_sites(void)
{
	module_command("tc_sites", "hit 1");
	return occurrences(tracectl("dump", "edited", "--json", "--tail", "200"),
			   "\"file\":\"edited.c\"") == 200;
}

CASE(sites_that_no_record_needs_are_reclaimed)
{
	region_start();
	cpu_pin(0);
	driver("site");
	/* Each build's records overwrite those of the last. Together they have four tablefuls. */
	for (unsigned int build = 1; build <= 21; build++)
		edit_and_reload(build, "hit 8");
	WAIT_UNTIL(has_all_its_sites());

	EXPECT_CONTAINS(tracectl("dump", "edited", "--tail", "1"), "info: build 21 site 199 ");
	EXPECT_FALSE(contains(tracectl("dump"), "unknown call site"));
	/* A site whose driver is loaded stays, as does one that a record needs. */
	module_unload("tc_driver");
	tracectl("clear", "--stacks");
	EXPECT_STREQ("run_site", json_text(event_find(tracectl("dump", "nic", "--json"), "log"),
					   "function"));
}

CASE(records_keep_their_level_and_text_in_a_full_dictionary)
{
	const char *lines;

	region_start();
	cpu_pin(0);
	module_unload("tc_driver");
	edit_and_reload(1, "hit 0");
	setting_write("edited", "size", "128K");
	for (unsigned int build = 1; build <= 7; build++)
		edit_and_reload(build, "hit 1");
	lines = tracectl("dump", "edited", "--json");
	EXPECT_EQ(7 * 200, occurrences(lines, "\"level\":\"info\",\"msg\":\"build "));
	EXPECT_LT(0, occurrences(lines, "\"file\":null"));
	EXPECT_EQ(occurrences(lines, "\"file\":null"), json_number(status(), "dictionary_misses"));
	EXPECT_STREQ("", tracectl("dump", "edited", "--level", "err"));

	/* Room was kept for the recorder's own sites. */
	tracectl("mark", "still here");
	EXPECT_STREQ("still here", dump_story("messages"));
	provoke_warnings();
	EXPECT_CONTAINS(tracectl("dump", "exceptions"), "    at fault_warn");

	/* Every kind of call keeps what it says, and its stack. */
	module_load("tc_harmless", "");
	module_command("tc_harmless", "register");
	module_command("tc_harmless", "everything");
	lines = tracectl("dump", "port");
	EXPECT_CONTAINS(lines, "port err io: event, x: 0x1\n");
	EXPECT_CONTAINS(lines, "port err io: stack\n    at call_everything");
}

CASE(absurd_requests)
{
	EXPECT_REFUSAL(try_tracectl("set", "nic", "--size", "4096G"), 1, "64M");
	EXPECT_REFUSAL(try_tracectl("set", "nic", "--size", "99999999999999999999"), 2, "--size");
	EXPECT_REFUSAL(try_tracectl("set", "nic", text("%05000d", 0)), 2, "too long");
	EXPECT_REFUSAL(try_tracectl("mark", text("%03000d", 0)), 2, "2000");
	EXPECT_NE(0, setting_try("nic", "size", "18446744073709551615"));
	EXPECT_STREQ("262144", setting("nic", "size"));
}

TEST_HARNESS_MAIN
