// SPDX-License-Identifier: GPL-2.0
/* Streams: where they start, what they follow, how they end, and unloading under them. */
/* quick-kernel: 6.1 */
#include <signal.h>

#include "lib/fixture.h"

#define FILE_PATH	"/tmp/stream"

/* The story of a file that must be whole. */
static char *file_story(struct __test_metadata *_metadata, const char *path)
{
	struct job report = try_tracectl("report", "--json", path);

	EXPECT_TRUE(image_summarize(path).whole);
	EXPECT_EQ(0, report.status);
	EXPECT_STREQ("", report.err);
	return story(report.out);
}

CASE(several_readers_at_once)
{
	struct job fresh = {}, all = {}, usb = {}, binary = {};

	say("nic", "old");
	stream_start(&fresh, NULL, ARGS("stream", "--json"));
	stream_start(&all, NULL, ARGS("stream", "--all", "--json"));
	stream_start(&usb, NULL, ARGS("stream", "usb", "ping"));
	stream_start(&binary, FILE_PATH, ARGS("stream", "-o", FILE_PATH));
	say("nic", "new");
	stream_await(&fresh, NULL, "\"new\"");
	EXPECT_STREQ("old|new", dump_story("nic"));
	/* No waiting: the last read, at the signal, must find it. */
	say("usb", "last");

	kill(binary.pid, SIGTERM);
	EXPECT_EQ(0, job_interrupt(&fresh));
	EXPECT_EQ(0, job_interrupt(&all));
	EXPECT_EQ(0, job_interrupt(&usb));
	EXPECT_EQ(0, job_wait(&binary));
	EXPECT_STREQ("new|last", story(fresh.out));
	EXPECT_STREQ("old|new|last", story(all.out));
	EXPECT_CONTAINS(usb.out, ": last\n");
	EXPECT_FALSE(contains(usb.out, ": new\n"));
	EXPECT_STREQ("new|last", file_story(_metadata, FILE_PATH));
}

CASE(follows_later_channels_and_reloads)
{
	struct job stream = {}, binary = {};
	const char *whole = "first|second|third";

	stream_start(&stream, NULL, ARGS("stream", "--json"));
	stream_start(&binary, FILE_PATH, ARGS("stream", "l*", "ping", "-o", FILE_PATH));
	driver("register late");
	say("late", "first");
	stream_await(&stream, NULL, "first");

	/* A record that is read only after its driver has gone. */
	job_pause(&stream);
	say("late", "second");
	module_unload("tc_driver");
	job_resume(&stream);
	stream_await(&stream, NULL, "second");

	module_load("tc_driver", "");
	driver("register late");
	say("late", "third");
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_EQ(0, job_interrupt(&binary));
	EXPECT_STREQ(whole, story(stream.out));
	EXPECT_STREQ(whole, file_story(_metadata, FILE_PATH));
}

CASE(loss_is_shown_in_place)
{
	struct job binary = {};
	char *told;
	long lost;

	cpu_pin(1);
	setting_write("usb", "size", "16K");
	/* What was overwritten before the stream began is not its loss. */
	driver("fill usb 0 5000");
	stream_start(&binary, FILE_PATH, ARGS("stream", "-o", FILE_PATH));
	say("usb", "before the stall");
	stream_await(&binary, FILE_PATH, "before the stall");
	job_pause(&binary);
	driver("fill usb 0 5000");
	job_resume(&binary);
	EXPECT_EQ(0, job_interrupt(&binary));

	told = file_story(_metadata, FILE_PATH);
	lost = strtol(told + strcspn(told, "0123456789"), NULL, 10);
	EXPECT_STREQ(text("before the stall|<overwritten %ld>|n=%ld..4999", lost, lost), told);
}

CASE(rotated_files_read_on_their_own)
{
	struct job job = {};
	unsigned int n = 0;

	stream_start(&job, "/tmp/part.1", ARGS("stream", "nic", "ping", "-o", "/tmp/part",
					       "--rotate", "64k", "--keep", "2"));
	/* More than a file's worth at a time, and less than the ring's. */
	for (int file = 2; file <= 4; file++, n += 9000) {
		driver("fill nic %u 9000", n);
		WAIT_UNTIL(!access(text("/tmp/part.%d", file), F_OK));
	}
	driver("fill nic %u 10", n);
	EXPECT_EQ(0, job_interrupt(&job));

	EXPECT_NE(0, access("/tmp/part.2", F_OK));
	job = try_tracectl("report", "--json", "/tmp/part.4");
	EXPECT_STREQ("", job.err);
	EXPECT_CONTAINS(story(job.out), "..27009");
	/* Joined, they have no gap and no repeat. */
	ASSERT_EQ(0, system("cat /tmp/part.3 /tmp/part.4 > /tmp/joined"));
	job = try_tracectl("report", "--json", "/tmp/joined");
	EXPECT_STREQ("", job.err);
	EXPECT_FALSE(contains(story(job.out), "|"));
	EXPECT_LT(strtoul(story(job.out) + strlen("n="), NULL, 10), 19500);
	/* A shell's glob puts part.10 before part.9. */
	ASSERT_EQ(0, system("cat /tmp/part.4 /tmp/part.3 > /tmp/joined; rm /tmp/part.*"));
	EXPECT_EQ(occurrences(job.out, "\"n="),
		  occurrences(tracectl("report", "--json", "/tmp/joined"), "\"n="));
}

CASE(a_dump_that_is_joined_on_loses_nothing_and_two_repeat_nothing)
{
	struct job job = {};

	say("nic", "before");
	tracectl("dump", "nic", "-o", "/tmp/early");
	stream_start(&job, "/tmp/stream", ARGS("stream", "nic", "ping", "-o", "/tmp/stream"));
	say("nic", "during");
	EXPECT_EQ(0, job_interrupt(&job));
	tracectl("dump", "nic", "-o", "/tmp/late");

	ASSERT_EQ(0, system("cat /tmp/stream /tmp/late > /tmp/joined; rm /tmp/stream"));
	EXPECT_STREQ("during|before|during",
		     story(tracectl("report", "--json", "/tmp/joined", "nic")));
	ASSERT_EQ(0, system("cat /tmp/early /tmp/late > /tmp/joined"));
	EXPECT_STREQ("before|during", story(tracectl("report", "--json", "/tmp/joined", "nic")));
}

CASE(closed_pipe_ends_it_quietly)
{
	const char *const *commands[] = {
		ARGS("stream", "--all"),
		ARGS("stream", "--all", "-o", "/dev/stdout"),
	};

	say("nic", "through a pipe");
	for (size_t i = 0; i < ARRAY_SIZE(commands); i++) {
		struct buffer taken = {};
		struct job stream = {};
		char piece[4096];
		int ends[2];

		ASSERT_EQ(0, pipe2(ends, O_CLOEXEC));
		stream.out_fd = ends[1];
		job_start(&stream, commands[i]);
		while (!taken.size || !memmem(taken.data, taken.size, "a pipe", 6)) {
			ssize_t size = read(ends[0], piece, sizeof(piece));

			ASSERT_GT(size, 0);
			buffer_add(&taken, piece, size);
		}
		/* As with "| head -1" on a quiet channel: no further record is needed. */
		close(ends[0]);
		WAIT_UNTIL(job_has_ended(&stream));
		EXPECT_EQ(0, job_wait(&stream));
		EXPECT_STREQ("", stream.err);
	}
}

CASE(driver_unloads_under_a_debugfs_reader)
{
	struct buffer whole, got = {}, rest;
	char start[100];
	int fd;

	driver("fill nic 0 1000");
	driver("site");
	whole = file_read(DEBUGFS "/channels/nic");
	fd = file_open(DEBUGFS "/channels/nic", O_RDONLY);
	ASSERT_EQ(sizeof(start), (size_t)read(fd, start, sizeof(start)));
	EXPECT_EQ(0, module_try_unload("tc_driver"));
	/* Something else takes the driver's addresses. */
	module_load("tc_formats", "");

	rest = fd_read(fd);
	close(fd);
	buffer_add(&got, start, sizeof(start));
	buffer_add(&got, rest.data, rest.size);
	EXPECT_EQ(0, strcmp(whole.data, got.data));
}

CASE(recorder_unloads_under_streams)
{
	struct job stream = {}, stalled = {}, binary = {};

	stream_start(&stream, NULL, ARGS("stream", "--json"));
	stream_start(&stalled, NULL, ARGS("stream", "--json"));
	stream_start(&binary, FILE_PATH, ARGS("stream", "-o", FILE_PATH));
	say("nic", "last words");
	stream_await(&stream, NULL, "last words");
	stream_await(&stalled, NULL, "last words");
	stream_await(&binary, FILE_PATH, "last words");
	job_pause(&stalled);
	recorder_unload();

	job_wait(&stream);
	job_wait(&binary);
	EXPECT_REFUSAL(stream, 1, "unloaded");
	EXPECT_REFUSAL(binary, 1, "unloaded");
	EXPECT_FALSE(module_is_loaded("tracechan"));
	EXPECT_STREQ("last words", story(stream.out));
	EXPECT_STREQ("last words", file_story(_metadata, FILE_PATH));

	/* A new recorder is not the one that this stream was reading. */
	recorder_restart("");
	say("nic", "another run");
	job_resume(&stalled);
	job_wait(&stalled);
	EXPECT_REFUSAL(stalled, 1, "unloaded");
	EXPECT_STREQ("last words", story(stalled.out));
}

CASE(everything_unloads_during_a_flood)
{
	struct job binary = {};

	module_load("tc_flood", "");
	stream_start(&binary, FILE_PATH, ARGS("stream", "-o", FILE_PATH));
	module_command("tc_flood", "start");
	stream_await(&binary, FILE_PATH, "tc_flood/");
	recorder_unload();
	EXPECT_EQ(1, job_wait(&binary));
	EXPECT_TRUE(image_summarize(FILE_PATH).whole);
}

/* Reads a little of @path, tries to unload the recorder, and reads on. Returns the errno. */
static int unload_with_open(const char *path)
{
	char piece[4096];
	int fd, err;

	driver("fill nic 0 1000");
	module_unload("tc_driver");
	fd = file_open(path, O_RDONLY);
	if (read(fd, piece, 1) != 1)
		fail("cannot read %s: %m", path);
	err = module_try_unload("tracechan");
	while (read(fd, piece, sizeof(piece)) > 0)
		;
	lseek(fd, 0, SEEK_SET);
	if (!err && read(fd, piece, sizeof(piece)) > 0)
		fail("%s still reads after the unload", path);
	close(fd);
	return err;
}

CASE(recorder_unloads_with_files_open)
{
	static const char *const paths[] = {
		DEBUGFS "/log", DEBUGFS "/image", DEBUGFS "/channels/nic",
		SYSFS "/channels/nic/mask", SYSFS "/frozen",
	};

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		int err = unload_with_open(paths[i]);

		/* An open file may hold the module, but only until it is closed. */
		if (err) {
			EXPECT_EQ(EWOULDBLOCK, err);
			EXPECT_EQ(0, module_try_unload("tracechan"));
		}
		EXPECT_NE(0, access(SYSFS, F_OK));
		EXPECT_NE(0, access(DEBUGFS, F_OK));
		recorder_restart("");
	}
}

TEST_HARNESS_MAIN
