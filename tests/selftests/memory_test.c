// SPDX-License-Identifier: GPL-2.0
/* What reading costs in memory, when the rings are large. */
/* quick-kernel: 6.12 */
#include "lib/fixture.h"

#define RING_MIB	14
#define NR_READERS	16

static void fill_rings(void)
{
	recorder_restart("max_mem=128M enable=modules=none;kmsg=none");
	setting_write("nic", "size", text("%dM", RING_MIB));
	for (int cpu = 0; cpu < 4; cpu++) {
		cpu_pin(cpu);
		driver("bulk nic %d", RING_MIB * 1024);
	}
}

static long available_kib(void)
{
	file_write("/proc/sys/vm/stat_refresh", "1");
	return meminfo_kib("MemAvailable:");
}

CASE(readers_take_little_whatever_the_rings_hold)
{
	struct job tail = { .cgroup = cgroup_create("32M") };
	int fds[NR_READERS];
	char line[100];
	long used;

	fill_rings();
	say("nic", "the last");
	used = available_kib();
	for (int i = 0; i < NR_READERS; i++) {
		fds[i] = file_open(i % 4 ? DEBUGFS "/log" : DEBUGFS "/image", O_RDONLY);
		ASSERT_EQ(sizeof(line), read(fds[i], line, sizeof(line)));
		/* Not all at once, since a reader that takes too much would cause an OOM kill. */
		ASSERT_GT(64 * 1024, used - available_kib());
	}
	TH_LOG("%d readers: %ld KiB", NR_READERS, used - available_kib());
	for (int i = 0; i < NR_READERS; i++)
		close(fds[i]);

	job_start(&tail, ARGS("dump", "--tail", "1", "--json"));
	ASSERT_EQ(0, job_wait(&tail));
	EXPECT_STREQ("the last", story(tail.out));
	TH_LOG("dump --tail 1: %s bytes", file_value(text("%s/memory.peak", tail.cgroup)));
}

/* Opens a history of 4000 records, which takes three batches. */
static int open_long_history(void)
{
	cpu_pin(0);
	setting_write("nic", "size", "4M");
	driver("bulk nic 4000");
	return file_open(DEBUGFS "/channels/nic", O_RDONLY);
}

static void check_rest_is_counted(struct __test_metadata *_metadata, int fd)
{
	const char *lines = fd_read(fd).data;
	uint64_t lost = 0;

	close(fd);
	for (const char *at = lines; (at = strstr(at, " nic: ")); at++)
		lost += strtoull(at + strlen(" nic: "), NULL, 10);
	EXPECT_LT(0, lost);
	EXPECT_EQ(4000, lost + occurrences(lines, " nic notice: "));
}

CASE(what_is_overwritten_while_a_reader_waits_shows_as_lost)
{
	const int fd = open_long_history();

	driver("bulk nic 3000");
	check_rest_is_counted(_metadata, fd);
}

CASE(what_is_cleared_while_a_reader_waits_shows_as_lost)
{
	const int fd = open_long_history();

	tracectl("clear", "nic");
	check_rest_is_counted(_metadata, fd);
}

CASE(stream_in_a_small_cgroup_outlives_a_large_burst)
{
	struct job stream = { .cgroup = cgroup_create("24M") };

	recorder_restart("max_mem=256M");
	setting_write("nic", "size", "32M");
	stream_start(&stream, NULL, ARGS("stream", "--json", "--level", "err", "nic", "ping"));
	job_pause(&stream);
	cpu_pin(0);
	driver("bulk nic 30000");
	say("nic", "after the burst");
	job_resume(&stream);
	stream_await(&stream, NULL, "after the burst");
	ASSERT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("after the burst", story(stream.out));
}

CASE(large_history_is_whole_and_in_order)
{
	char *lines;
	const char *line;
	double last = 0;

	setting_write("nic", "size", "3M");
	for (int turn = 0; turn < 12; turn++) {
		cpu_pin(turn % 4);
		driver("bulk nic 900");
	}
	tracectl("dump", "-o", "/tmp/large.tchan");
	lines = tracectl("dump");
	EXPECT_EQ(12 * 900, occurrences(lines, " nic notice: "));
	EXPECT_EQ(0, strcmp(lines, tracectl("report", "/tmp/large.tchan")));
	EXPECT_EQ(0, strcmp(lines, file_read(DEBUGFS "/log").data));
	EXPECT_STREQ(tracectl("report", "/tmp/large.tchan", "--tail", "5"),
		     tracectl("dump", "--tail", "5"));
	unlink("/tmp/large.tchan");
	for (; (line = take_line(&lines)); last = strtod(line + 1, NULL))
		ASSERT_LE(last, strtod(line + 1, NULL));
}

CASE(head_of_the_log_is_one_line)
{
	driver("fill nic 0 1000");
	ASSERT_EQ(0, system("{ head -1; head -1; } <" DEBUGFS "/log >/tmp/head 2>&1"));
	EXPECT_STREQ("n=0|n=1", text_messages(file_read("/tmp/head").data));
}

TEST_HARNESS_MAIN
