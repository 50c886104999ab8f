// SPDX-License-Identifier: GPL-2.0
/* Oopses and freezes that the machine outlives: what is kept of them, and how it is saved. */
/* quick-kernel: 6.12 */
#include <signal.h>
#include <sys/mount.h>
#include <sys/stat.h>

#include "lib/fixture.h"
#include "lib/region.h"

#define SAVED	"/tmp/incidents"

#define kept_story()	dump_story("--kept", "nic")

static void oops_after(const char *message)
{
	say("nic", message);
	provoke_oops();
	/* This waits for the outcome. */
	file_value(SYSFS "/frozen");
}

static void freeze_after(const char *message)
{
	if (!module_is_loaded("tc_fault"))
		module_load("tc_fault", "");
	say("nic", message);
	module_command("tc_fault", "freeze");
}

static const char *saved_story(unsigned int number)
{
	return story(tracectl("report", text(SAVED "/crash.%u", number), "--json", "nic"));
}

static void forget_saved(void)
{
	if (system("rm -rf " SAVED))
		fail("cannot remove " SAVED);
}

static void check_oops_is_kept(struct __test_metadata *_metadata)
{
	struct job dump;

	EXPECT_STREQ("keep", file_value(SYSFS "/on_oops"));
	kernel_log();
	oops_after("lead-up");
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
	driver("fill nic 0 100000");
	say("nic", "aftermath");

	EXPECT_STREQ("<run>|lead-up|<frozen>", kept_story());
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/info"), "ending: oops: " NULL_REPORT);
	EXPECT_CONTAINS(file_value(DEBUGFS "/kept/log"), "at fault_null+0x");
	EXPECT_FALSE(contains(tracectl("dump", "--kept"), "is gone"));

	EXPECT_CONTAINS(kernel_log(), "is kept (tracectl dump --kept); recording goes on");
	EXPECT_CONTAINS(tracectl("status"), "oops: the lead-up to the oops is kept");
	dump = try_tracectl("dump", "--tail", "1", "nic");
	EXPECT_CONTAINS(dump.out, "aftermath");
	EXPECT_CONTAINS(dump.err, "the lead-up to the oops is kept (tracectl dump --kept)");
}

CASE(oops_is_kept_and_recording_goes_on)
{
	check_oops_is_kept(_metadata);
	tracectl("clear", "--kept");
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
	EXPECT_STREQ("cleared", json_text(status(), "oops_lead_up"));
}

CASE(oops_is_kept_in_reserved_ram_with_the_channels_that_are_not)
{
	region_start();
	driver("register big0");
	say("big0", "in ordinary memory");
	check_oops_is_kept(_metadata);
	EXPECT_STREQ("<run>|in ordinary memory|<frozen>", dump_story("--kept", "big0"));

	recorder_restart(IN_REGION);
	EXPECT_STREQ("<run>|lead-up|<frozen>", kept_story());
	EXPECT_CONTAINS(tracectl("dump", "--kept", "big0"), "its history is gone: big0");
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"), "ending: clean unload\n");
	EXPECT_CONTAINS(file_value(DEBUGFS "/previous/info"), "survived an oops: " NULL_REPORT);
}

CASE(stream_learns_of_a_freeze_that_it_slept_through)
{
	struct job stream = {};

	stream_start(&stream, NULL, ARGS("stream", "--json", "nic", "ping"));
	job_pause(&stream);
	oops_after("before");
	say("nic", "after");
	job_resume(&stream);
	ASSERT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("before|<frozen>|<thawed>|after", story(stream.out));
}

CASE(on_oops_is_also_a_parameter)
{
	recorder_restart("on_oops=Freeze");
	oops_after("lead-up");
	EXPECT_STREQ("oops", json_text(status(), "frozen_by"));
	EXPECT_STREQ("<run>|lead-up|<frozen>", kept_story());

	recorder_restart("on_oops=continue");
	oops_after("lead-up");
	EXPECT_STREQ("live", json_text(status(), "oops_lead_up"));
	EXPECT_FALSE(exists(DEBUGFS "/kept"));
	EXPECT_EQ(EINVAL, file_try_write(SYSFS "/on_oops", "keep going"));
}

CASE(graver_comes_first_and_no_oops_is_given_up)
{
	forget_saved();
	region_start();
	freeze_after("freeze");
	EXPECT_STREQ("freeze", json_text(status(), "kept"));
	tracectl("thaw");
	for (int i = 1; i <= 5; i++) {
		tracectl("clear");
		oops_after(text("oops %d", i));
		EXPECT_STREQ("<run>|oops 1|<frozen>", kept_story());
		EXPECT_FALSE(json_flag(status(), "frozen"));
	}
	/* Two have the banks, and two more have ordinary memory. */
	EXPECT_STREQ("live", json_text(status(), "oops_lead_up"));
	EXPECT_EQ(4, occurrences(tracectl("save", SAVED), "oops: " NULL_REPORT));
	for (int i = 1; i <= 4; i++)
		EXPECT_STREQ(text("<run>|oops %d|<frozen>", i), saved_story(i));
}

CASE(without_a_bank_the_recorder_stays_frozen_until_one_is_free)
{
	forget_saved();
	region_start();
	for (int i = 1; i <= 2; i++) {
		oops_after(text("earlier %d", i));
		recorder_restart(IN_REGION);
	}
	kernel_log();
	oops_after("lead-up");
	EXPECT_STREQ("frozen", json_text(status(), "oops_lead_up"));
	EXPECT_CONTAINS(kernel_log(), "the recorder stays frozen");

	/* What waits in the rings is the lead-up to the first oops, and not to this one. */
	provoke("bug", "kernel BUG at .*tc_fault");
	EXPECT_FALSE(contains(tracectl("save", SAVED), "kernel BUG at"));
	EXPECT_FALSE(json_flag(status(), "frozen"));
	EXPECT_STREQ("<run>|earlier 1|<frozen>", saved_story(1));
	EXPECT_STREQ("<run>|earlier 2|<frozen>", saved_story(2));
	EXPECT_STREQ("<run>|lead-up|<frozen>", saved_story(3));
	EXPECT_STREQ(SAVED "/crash.3", json_text(status(), "oops_saved_as"));
}

CASE(oops_that_waits_in_rings_which_a_user_froze_is_kept_at_the_next_load)
{
	forget_saved();
	region_start();
	for (int i = 1; i <= 2; i++) {
		oops_after("earlier");
		recorder_restart(IN_REGION);
	}
	say("nic", "lead-up");
	tracectl("freeze");
	oops_after("refused");
	recorder_restart(IN_REGION);
	tracectl("save", SAVED);
	EXPECT_STREQ("<run>|lead-up|<frozen>", saved_story(3));
}

CASE(a_third_unsaved_incident_moves_to_memory_at_the_load)
{
	forget_saved();
	region_start();
	for (int i = 1; i <= 3; i++) {
		oops_after(text("oops %d", i));
		recorder_restart(IN_REGION);
	}
	EXPECT_CONTAINS(json_list(status(), "troubles"), "has moved to ordinary memory");
	tracectl("save", SAVED);
	for (int i = 1; i <= 3; i++)
		EXPECT_CONTAINS(saved_story(i), text("|oops %d|", i));
}

CASE(a_reader_keeps_its_run_when_the_bank_is_reused)
{
	const char *before;
	int fd;

	region_start();
	driver("bulk nic 200");
	recorder_restart(IN_REGION);
	before = file_read(DEBUGFS "/previous/log").data;
	fd = file_open(DEBUGFS "/previous/log", O_RDONLY);
	oops_after("first");
	oops_after("second");
	EXPECT_STREQ(before, fd_read(fd).data);
	close(fd);
	EXPECT_STREQ(before, file_read(DEBUGFS "/previous/log").data);
}

CASE(watch_saves_each_incident_as_it_comes)
{
	struct job watch = {};

	forget_saved();
	mkdir(SAVED, 0700);
	ASSERT_EQ(0, mount("tmpfs", SAVED, "tmpfs", 0, "size=4k"));
	file_save(SAVED "/filler", (struct buffer){ "x", 1 });
	oops_after("before the watch");
	job_start(&watch, ARGS("save", "--watch", SAVED));

	/* A full disk only delays it. */
	WAIT_UNTIL(contains(file_read(text("/proc/self/fd/%d", watch.err_fd)).data, "No space"));
	ASSERT_EQ(0, mount(NULL, SAVED, NULL, MS_REMOUNT, "size=16m"));
	stream_await(&watch, NULL, "crash.1: ");
	tracectl("clear");
	oops_after("during the watch");
	stream_await(&watch, NULL, "crash.2: ");
	WAIT_UNTIL(!exists(DEBUGFS "/kept"));

	recorder_restart("");
	freeze_after("after a reload");
	stream_await(&watch, NULL, "frozen by a driver");
	kill(watch.pid, SIGTERM);
	EXPECT_EQ(0, job_wait(&watch));

	EXPECT_STREQ("<run>|before the watch|<frozen>", saved_story(1));
	EXPECT_STREQ("<run>|during the watch|<frozen>", saved_story(2));
	EXPECT_STREQ("<run>|after a reload|<frozen>", saved_story(3));
	EXPECT_EQ(3, occurrences(watch.out, "saved "));
	umount2(SAVED, MNT_DETACH);
}

TEST_HARNESS_MAIN
