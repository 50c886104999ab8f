// SPDX-License-Identifier: GPL-2.0
/* What rings keep and what they count: overwriting, resizing, freezing, clearing, max_mem. */
/* quick-kernel: 6.1 */
#include "lib/fixture.h"

/* Checks that usb holds the newest of @written numbered records, and returns how many. */
static unsigned int check_newest(struct __test_metadata *_metadata, unsigned int written)
{
	char *lines = tracectl("dump", "--json", "usb");
	unsigned int lost = json_number(event_find(lines, "lost"), "count");

	EXPECT_STREQ(text("<overwritten %u>|n=%u..%u", lost, lost, written - 1), story(lines));
	return written - lost;
}

CASE(oldest_is_overwritten_and_counted)
{
	unsigned int kept;
	struct json_object *usb;

	cpu_pin(1);
	setting_write("usb", "size", "16K");
	driver("fill usb 0 10000");
	kept = check_newest(_metadata, 10000);
	/* Three of the four blocks are full, at no more than 24 bytes a record. */
	EXPECT_GE(kept, 3 * 4000 / 24);

	usb = listed("usb");
	EXPECT_EQ(10000, json_number(usb, "written"));
	EXPECT_EQ(10000 - kept, json_number(usb, "overwritten"));
	EXPECT_CONTAINS(debugfs_messages("usb"), text("%u", 10000 - kept));
}

CASE(resizing_keeps_the_newest)
{
	unsigned int kept;

	cpu_pin(1);
	driver("fill usb 0 2000");
	setting_write("usb", "size", "16K");
	kept = check_newest(_metadata, 2000);
	EXPECT_GE(kept, 3 * 4000 / 24);

	setting_write("usb", "size", "128K");
	driver("fill usb 2000 1500");
	EXPECT_EQ(kept + 1500, check_newest(_metadata, 3500));
}

CASE(frozen_recorder_counts_refusals_in_place)
{
	struct job stream = {};
	const char *whole = "one|<frozen>|<refused 3>|<thawed>|two";

	cpu_pin(1);
	stream_start(&stream, NULL, ARGS("stream", "--json"));
	say("nic", "one");
	tracectl("freeze");
	EXPECT_STREQ("1", file_value(SYSFS "/frozen"));
	/* A read in the middle of the three would report them in two parts. */
	job_pause(&stream);
	driver("fill nic 0 3");
	job_resume(&stream);
	/* Not refused, since it would not have been kept. */
	driver("log nic 0x1 3 gated");
	stream_await(&stream, NULL, "\"refused\"");
	EXPECT_STREQ("one|<frozen>|<refused 3>", dump_story("nic"));
	EXPECT_EQ(3, json_number(listed("nic"), "refused"));

	tracectl("thaw");
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
	say("nic", "two");
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ(whole, story(stream.out));
}

CASE(stream_counts_each_refusal_once_as_they_grow)
{
	struct job stream = {};

	cpu_pin(1);
	stream_start(&stream, NULL, ARGS("stream", "--json"));
	tracectl("freeze");
	driver("fill nic 0 1");
	stream_await(&stream, NULL, "\"refused\"");
	job_pause(&stream);
	driver("fill nic 1 2");
	job_resume(&stream);
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("<frozen>|<refused 1>|<refused 2>", story(stream.out));
	EXPECT_STREQ("<frozen>|<refused 3>", dump_story("nic"));
}

CASE(refusals_stay_between_their_neighbours)
{
	char *told;

	cpu_pin(1);
	for (int round = 0; round < 2; round++) {
		say("nic", text("kept %d", round));
		file_write(SYSFS "/frozen", "1\n");
		driver("fill nic 0 %d", 5 + round);
		file_write(SYSFS "/frozen", "0\n");
	}
	say("nic", "last");
	EXPECT_NE(0, file_try_write(SYSFS "/frozen", "maybe"));

	told = dump_story("nic");
	EXPECT_CONTAINS(told, "kept 0|<refused 5>|kept 1|");
	EXPECT_CONTAINS(strstr(told, "kept 1") ?: "", "<refused 6>");
	EXPECT_CONTAINS(strstr(told, "<refused 6>") ?: "", "|last");
	EXPECT_EQ(11, json_number(listed("nic"), "refused"));
}

CASE(clearing)
{
	struct json_object *usb;

	for (int cpu = 0; cpu < cpu_count(); cpu++) {
		cpu_pin(cpu);
		driver("fill usb 0 10000");
	}
	say("nic", "spared");
	tracectl("clear", "usb");
	EXPECT_STREQ("", debugfs_messages("usb"));
	say("usb", "new");
	EXPECT_STREQ("spared|new", dump_story("nic", "usb"));
	usb = listed("usb");
	EXPECT_EQ(1, json_number(usb, "written"));
	EXPECT_EQ(0, json_number(usb, "overwritten"));

	tracectl("clear");
	EXPECT_STREQ("", file_read(DEBUGFS "/log").data);
}

CASE(stream_is_told_what_a_clear_took_from_it)
{
	struct job stream = {};

	cpu_pin(1);
	stream_start(&stream, NULL, ARGS("stream", "--json"));
	say("nic", "seen");
	stream_await(&stream, NULL, "seen");
	job_pause(&stream);
	driver("fill nic 0 7");
	tracectl("clear", "nic");
	say("nic", "after");
	job_resume(&stream);
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("seen|<overwritten 7>|after", story(stream.out));
}

/* Room for the small channels and two of the big ones, which take 1M on each CPU. */
static void restart_with_room_for_two(void)
{
	recorder_restart(text("max_mem=%dK", cpu_count() * (2048 + 900)));
	driver("register big0");
	driver("register big1");
	driver("fill big0 0 4");
	driver("fill big1 10 4");
}

CASE(channel_longest_without_a_driver_is_evicted)
{
	char *lines;

	restart_with_room_for_two();
	driver("unregister big1");
	driver("unregister big0");
	driver("register big2");
	EXPECT_STREQ("1048576", setting("big2", "size"));
	driver("fill big2 20 4");

	lines = tracectl("dump", "--json");
	EXPECT_EQ(4, json_number(event_find(lines, "evicted"), "count"));
	EXPECT_CONTAINS(story(lines), "n=0..3");
	EXPECT_CONTAINS(story(lines), "n=20..23");
	EXPECT_FALSE(contains(story(lines), "n=10"));
}

CASE(channel_without_memory_refuses)
{
	struct json_object *big2;

	cpu_pin(0);
	restart_with_room_for_two();
	driver("register big2");
	driver("fill big2 20 4");
	big2 = listed("big2");
	EXPECT_EQ(0, json_number(big2, "size"));
	EXPECT_EQ(4, json_number(big2, "refused"));

	EXPECT_NE(0, setting_try("big0", "size", "4M"));
	EXPECT_REFUSAL(try_tracectl("set", "big0", "--size", "4M"), 1, "max_mem");
	EXPECT_STREQ("1048576", setting("big0", "size"));

	setting_write("big1", "size", "16K");
	setting_write("big2", "size", "512K");
	driver("fill big2 24 4");
	EXPECT_STREQ("n=0..3|n=10..13|<refused 4>|n=24..27", dump_story("big*"));
}

TEST_HARNESS_MAIN
