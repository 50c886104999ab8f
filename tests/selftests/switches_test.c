// SPDX-License-Identifier: GPL-2.0
/* A driver's call sites: their listing and switches, their limits, and their names for values. */
/* quick-kernel: 6.1 */
#include "lib/fixture.h"

#define sites(...)	tracectl("sites", "--module", "tc_rare", __VA_ARGS__)
#define evaluated()	atoi(file_value("/sys/kernel/debug/tc_rare/evaluated"))

static struct json_object *site(const char *format)
{
	return event_find(sites("--format", format, "--json"), "call_site");
}

static const char *hidden_story(void)
{
	tracectl("clear");
	rare("hidden");
	return dump_story("rare");
}

CASE(sites_are_listed_before_any_is_hit)
{
	struct json_object *row;

	module_load("tc_rare", "");
	row = site("second at");
	EXPECT_STREQ("run_hidden", json_text(row, "function"));
	EXPECT_STREQ("rare", json_text(row, "channel"));
	EXPECT_STREQ("hidden", json_text(row, "groups"));
	EXPECT_STREQ("verbose", json_text(row, "level"));
	EXPECT_FALSE(json_flag(row, "on"));
	EXPECT_TRUE(json_flag(site("loud"), "on"));
	EXPECT_STREQ("event", json_text(site("request"), "kind"));
	EXPECT_EQ(8, occurrences(sites("--function", "run_hidden", "--json"), "\n"));

	EXPECT_CONTAINS(try_tracectl("set", "rare", "+hidden").err, "hides its debug records");
	EXPECT_STREQ("", try_tracectl("set", "rare", "+plain").err);
}

CASE(a_switch_overrides_the_mask_and_the_level)
{
	const char *place;
	uint64_t line;

	EXPECT_STREQ("loud", hidden_story());
	line = json_number(site("second at"), "line");
	place = text("tc_rare.c:%" PRIu64, line);
	EXPECT_STREQ("1 site on\n", tracectl("sites", "--file", place, "--on"));
	EXPECT_STREQ("1 site switched off\n", sites("--format", "loud", "--off"));
	EXPECT_STREQ(text("second at %" PRIu64, line), hidden_story());
	EXPECT_CONTAINS(tracectl("dump", "rare", "--origin"),
			text("%s run_hidden(): second at", place));
	EXPECT_EQ(0, evaluated());

	tracectl("set", "rare", "none", "--level", "off");
	sites("--function", "run_hidden", "--on");
	EXPECT_CONTAINS(hidden_story(), "|by pointer|plain|a line|<timer>|<begin>|<end>|loud");
	EXPECT_EQ(1, json_number(event_find(tracectl("dump", "--json", "rare"), "timer"), "count"));

	tracectl("set", "rare", "all", "--level", "verbose");
	sites("--off");
	EXPECT_STREQ("", hidden_story());
	EXPECT_EQ(1, evaluated());
	EXPECT_CONTAINS(sites("--reset"), "sites follow their channels again");
	EXPECT_CONTAINS(hidden_story(), "first 2|second");
}

CASE(a_switch_waits_for_its_driver)
{
	sites("--function", "rare_init", "--on");
	for (int load = 1; load <= 2; load++) {
		module_load("tc_rare", "");
		/* That site's code is gone by now. */
		sites("--off");
		sites("--function", "rare_init", "--on");
		module_unload("tc_rare");
	}
	EXPECT_STREQ("probing|probing", dump_story("rare"));
}

CASE(where_takes_the_origin)
{
	const char *const holding[] = {
		"function=run_error", "file=tc_rare.c", "file=modules/tc_r*", "module=tc-rare",
		"line>10", "comm=switches_test",
	};

	rare("error disk");
	for (size_t i = 0; i < ARRAY_SIZE(holding); i++)
		EXPECT_STREQ("the error -5 of disk", dump_story("rare", "--where", holding[i]));
	EXPECT_STREQ("", dump_story("rare", "--where", "function!=run_error"));
	EXPECT_STREQ("", dump_story("rare", "--where", "file=rare.c"));
}

CASE(enums_and_flags_keep_their_names_after_the_driver_has_gone)
{
	const char *lines;

	rare("named 1 3");
	rare("named -1 0x80000006");
	rare("named 9 0");
	module_unload("tc_rare");
	lines = tracectl("dump", "rare");
	EXPECT_CONTAINS(lines, ": request, state: BUSY, size: 4.0 KiB, flags: BOTH\n");
	EXPECT_CONTAINS(lines, ": request, state: BROKEN, size: 4.0 KiB, flags: WRITE|TOP|0x4\n");
	EXPECT_CONTAINS(lines, ": request, state: 9, size: 4.0 KiB, flags: 0\n");
	EXPECT_CONTAINS(file_value(DEBUGFS "/log"), "state: BROKEN");
	EXPECT_CONTAINS(tracectl("dump", "--json", "--where", "state=Broken"),
			"\"names\":{\"state\":\"BROKEN\",\"flags\":[\"WRITE\",\"TOP\"]}");
	EXPECT_STREQ("<event>|<event>", dump_story("rare", "--where", "flags=write"));
}

CASE(limited_calls_tell_how_many_were_suppressed)
{
	rare("limited 25");
	EXPECT_EQ(11, evaluated());
	EXPECT_EQ(24, json_number(site("once"), "suppressed"));
	EXPECT_EQ(15, json_number(site("limited"), "suppressed"));
	/* No further call is needed for that. */
	WAIT_UNTIL(contains(file_value(DEBUGFS "/log"), "suppressed"));
	EXPECT_CONTAINS(tracectl("dump", "rare"),
			"warn io: suppressed, calls: 15, of: limited %u\n");
	rare("limited 12");
	module_unload("tc_rare");
	EXPECT_CONTAINS(dump_story("rare"), "|limited 20|<event>");
	EXPECT_CONTAINS(tracectl("dump", "rare"), "suppressed, calls: 2, of");
	EXPECT_EQ(1, occurrences(dump_story("rare"), "once"));
}

CASE(the_echo_is_limited_for_each_level)
{
	const char *log = "";

	rare("say 6 1 loaded");
	file_write(PRINTK, "1");
	file_write(SYSFS "/echo_window_ns", "1h");
	tracectl("set", "rare", "--echo", "info");
	kernel_log();
	rare("say 6 150 chatter");
	rare("error disk");
	WAIT_UNTIL(contains(log = text("%s%s", log, kernel_log()), "50 records came too fast"));
	EXPECT_EQ(100, occurrences(log, "rare: chatter"));
	EXPECT_CONTAINS(log, "rare: the error -5 of disk");
	EXPECT_EQ(150, occurrences(dump_story("rare"), "chatter"));
}

TEST_HARNESS_MAIN
