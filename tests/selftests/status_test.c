// SPDX-License-Identifier: GPL-2.0
/* "Why do I see nothing?": status, the warnings of set, and pending settings. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"

#define warnings(...)	(try_tracectl("set", __VA_ARGS__).err)

CASE(status_names_what_is_in_the_way)
{
	struct json_object *now = status();
	const char *lines;

	EXPECT_FALSE(json_flag(now, "frozen"));
	EXPECT_FALSE(json_flag(now, "persistent"));
	EXPECT_STREQ("kmsg,locks,modules,ping,sched,usb", json_list(now, "groups_off"));
	EXPECT_STREQ("", json_list(now, "no_driver"));

	driver("unregister usb");
	setting_write("nic", "level", "off");
	file_write(SYSFS "/frozen", "1");
	now = status();
	EXPECT_STREQ("user", json_text(now, "frozen_by"));
	EXPECT_STREQ("usb", json_list(now, "no_driver"));
	EXPECT_STREQ("nic", json_list(now, "level_off"));
	lines = tracectl("status");
	EXPECT_CONTAINS(lines, "recorder: frozen on request (");
	EXPECT_CONTAINS(lines, "\npersistence: off");
	EXPECT_CONTAINS(lines, "\nlevel off: nic (");
	EXPECT_CONTAINS(lines, "\nno driver: usb\n");
}

/* reboot/writer.sh has a clock source that the fast writer cannot use. */
CASE(status_is_silent_about_the_fast_writer_in_use)
{
	ASSERT_STREQ("tsc", clocksource());
	EXPECT_STREQ("fast", json_text(status(), "writer"));
	EXPECT_FALSE(contains(tracectl("status"), "fast writer"));
}

CASE(set_warns_of_what_stays_hidden)
{
	EXPECT_CONTAINS(warnings("nic", "rx"), "'nic' is at level notice, which hides its debug");
	EXPECT_STREQ("0x1", setting("nic", "mask"));
	EXPECT_STREQ("", warnings("nic", "-rx"));
	EXPECT_STREQ("", warnings("nic", "tx", "--level", "info"));
	EXPECT_CONTAINS(warnings("nic", "+rx", "--level", "off"),
			"records nothing while its level");
	EXPECT_CONTAINS(warnings("nic", "0x31", "--level", "debug"), "no group for the bits 0x30");
	EXPECT_STREQ("", warnings("nic", "all"));
	EXPECT_STREQ("", warnings("locks", "percpu_rwsem"));
}

CASE(pending_settings_wait_for_their_channel)
{
	EXPECT_REFUSAL(try_tracectl("set", "late", "probe"), 1, "no channel 'late'");
	EXPECT_CONTAINS(warnings("late", "PROBE", "--level=debug", "--size=32K", "--pending"),
			"no channel 'late' yet");
	EXPECT_CONTAINS(tracectl("status"), "pending: channel late; mask PROBE; level debug; size");
	driver("register late");
	driver("log late 1 7 first");
	EXPECT_STREQ("first", debugfs_messages("late"));
	EXPECT_STREQ("32768", setting("late", "size"));
	EXPECT_FALSE(contains(tracectl("status"), "pending"));

	/* A glob is for the channels of now and of later, until it is cleared. */
	driver("register big0");
	tracectl("set", "big*", "io", "--pending");
	driver("register big1");
	tracectl("clear", "--pending");
	driver("register big2");
	EXPECT_STREQ("0x1", setting("big0", "mask"));
	EXPECT_STREQ("0x1", setting("big1", "mask"));
	EXPECT_STREQ("0x0", setting("big2", "mask"));
}

CASE(pending_settings_win_over_enable_and_never_fail_a_driver)
{
	recorder_restart("enable=late=probe:err;big0=io");
	tracectl("set", "late", "--level", "verbose", "--pending");
	tracectl("set", "big0", "oi", "--pending");
	EXPECT_REFUSAL(try_tracectl("set", "a/b", "io", "--pending"), 2, "cannot name a channel");
	EXPECT_REFUSAL(try_tracectl("set", "x", "--size=1G", "--pending"), 1, "64M");
	kernel_log();
	driver("register late");
	driver("register big0");
	EXPECT_STREQ("0x1", setting("late", "mask"));
	EXPECT_STREQ("verbose", setting("late", "level"));
	EXPECT_STREQ("0x1", setting("big0", "mask"));
	EXPECT_CONTAINS(kernel_log(), "big0: pending setting: ");
}

CASE(enable_for_an_unknown_channel_is_listed_as_waiting)
{
	recorder_restart("enable=shced=all;nic=rx;late=probe:debug");
	EXPECT_CONTAINS(tracectl("status"), "waiting for a channel: enable=shced=all\n"
			"waiting for a channel: enable=late=probe:debug\n");
	driver("register late");
	EXPECT_EQ(1, occurrences(tracectl("status"), "waiting for a channel"));
}

CASE(a_refusal_changes_nothing)
{
	const char *before;

	recorder_restart("max_mem=24M enable=modules=none;kmsg=none");
	driver("register big0");
	driver("register big1");
	say("usb", "history");
	driver("unregister usb");
	before = tracectl("list", "--json");

	EXPECT_REFUSAL(try_tracectl("set", "nic*", "tx", "--pending", "--size=64M"), 1, "max_mem");
	EXPECT_REFUSAL(try_tracectl("set", "none*", "--pending", "--size", "64M"), 1, "max_mem");
	/* Either of the two would fit alone, once the channel without a driver is evicted. */
	EXPECT_REFUSAL(try_tracectl("set", "big*", "io", "--pending", "--size=4M"), 1, "max_mem");
	EXPECT_STREQ(before, tracectl("list", "--json"));
	EXPECT_FALSE(contains(tracectl("status"), "pending"));
}

TEST_HARNESS_MAIN
