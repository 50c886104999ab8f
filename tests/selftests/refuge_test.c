// SPDX-License-Identifier: GPL-2.0
/* Errors and warnings outlast the lesser records of their channel. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"
#include "lib/region.h"

#define WRITTEN	(1000 + 1 + 1000000 + 1 + 20000)

static void bury_an_error(void)
{
	cpu_pin(0);
	rare("chatter 1000");
	rare("error disk");
	rare("chatter 1000000");
	rare("say 4 1 a warning");
	rare("chatter 20000");
}

static void check_history(struct __test_metadata *_metadata, char *lines)
{
	uint64_t total = 0, last_ns = 0;
	struct json_object *event;

	EXPECT_CONTAINS(story(lines),
			"<overwritten 1000>|the error -5 of disk|<overwritten 1000000>|a warning");
	while ((event = event_next(&lines))) {
		if (event_is(event, "lost"))
			total += json_number(event, "count");
		if (!event_is(event, "log"))
			continue;
		EXPECT_LE(last_ns, json_number(event, "ts_ns"));
		EXPECT_STREQ("refuge_test", json_text(event, "comm"));
		last_ns = json_number(event, "ts_ns");
		total++;
	}
	EXPECT_EQ(WRITTEN, total);
}

CASE(an_error_outlasts_a_million_infos)
{
	struct job stream = {};

	stream_start(&stream, NULL, ARGS("stream", "--json", "rare", "ping"));
	job_pause(&stream);
	bury_an_error();
	job_resume(&stream);
	ASSERT_EQ(0, job_interrupt(&stream));
	check_history(_metadata, stream.out);
	check_history(_metadata, tracectl("dump", "--json", "rare"));
	EXPECT_EQ(1, occurrences(file_value(DEBUGFS "/log"), "the error -5 of disk"));

	tracectl("clear", "rare");
	rare("chatter 20000");
	EXPECT_FALSE(contains(dump_story("rare"), "error"));
}

CASE(it_does_so_in_a_kept_copy_and_in_reserved_ram)
{
	recorder_unload();
	region_wipe();
	module_load("tracechan", IN_REGION);
	bury_an_error();
	provoke_oops();
	check_history(_metadata, tracectl("dump", "--kept", "--json", "rare"));
	recorder_restart(IN_REGION);
	check_history(_metadata, tracectl("dump", "--kept", "--json", "rare"));
	check_history(_metadata, tracectl("dump", "--previous", "--json", "rare"));
}

CASE(warnings_push_out_no_error_and_nothing_comes_twice)
{
	const char *errors;

	cpu_pin(0);
	rare("error disk");
	EXPECT_STREQ("the error -5 of disk", dump_story("rare"));
	rare("say 4 20000 w");
	cpu_pin(1);
	rare("say 3 1 on another CPU");
	tracectl("set", "rare", "--size", "16K");
	rare("chatter 20000");
	errors = dump_story("rare", "--level", "err");
	EXPECT_EQ(1, occurrences(errors, "the error -5 of disk"));
	EXPECT_EQ(1, occurrences(errors, "on another CPU"));
}

TEST_HARNESS_MAIN
