// SPDX-License-Identifier: GPL-2.0
/* What a record says, and how dumps, files and debugfs select and order records. */
/* quick-kernel: 6.12 */
#include <pthread.h>
#include <sys/prctl.h>

#include "lib/fixture.h"

#define CLOCK_SLACK_NS	10000

CASE(record_describes_its_call)
{
	struct json_object *event;

	cpu_pin(1);
	prctl(PR_SET_NAME, "first name");
	driver("site");
	event = event_find(tracectl("dump", "--json", "nic"), "log");

	EXPECT_EQ(1, json_number(event, "cpu"));
	EXPECT_EQ(getpid(), (pid_t)json_number(event, "pid"));
	EXPECT_STREQ("first name", json_text(event, "comm"));
	EXPECT_STREQ("task", json_text(event, "context"));
	EXPECT_STREQ("nic", json_text(event, "channel"));
	/* The call's groups, although tx is off. */
	EXPECT_STREQ("tx,power", json_list(event, "groups"));
	EXPECT_STREQ("warn", json_text(event, "level"));
	EXPECT_CONTAINS(json_text(event, "file"), "tc_driver.c");
	EXPECT_STREQ(json_text(event, "msg"), text("%" PRIu64, json_number(event, "line")));
	EXPECT_STREQ("run_site", json_text(event, "function"));
	EXPECT_STREQ("tc_driver", json_text(event, "module"));
}

CASE(variable_mask_and_level_are_recorded)
{
	static const char *const expected[] = { "err ", "debug rx", "verbose tx,power" };
	char *lines;

	tracectl("set", "nic", "all", "--level", "verbose");
	driver("log nic 0 3 a");
	driver("log nic 0x1 7 b");
	driver("log nic %llu 8 c", NIC_TX | NIC_POWER);
	lines = tracectl("dump", "--json", "nic");
	for (size_t i = 0; i < ARRAY_SIZE(expected); i++) {
		struct json_object *event = event_next(&lines);

		EXPECT_STREQ(expected[i],
			     text("%s %s", json_text(event, "level"), json_list(event, "groups")));
	}
}

/* Each record's time lies between the clock's reading that it holds and the next one's. */
static void check_stamps(struct __test_metadata *_metadata, int least)
{
	char *lines = tracectl("dump", "--json", "nic");
	struct json_object *event;
	uint64_t time_ns = 0;
	int count = 0;

	for (; (event = event_next(&lines)); count++) {
		const uint64_t clock_ns = strtoull(json_text(event, "msg"), NULL, 10);

		EXPECT_LE(time_ns, clock_ns + CLOCK_SLACK_NS);
		time_ns = json_number(event, "ts_ns");
		EXPECT_GE(time_ns, clock_ns - CLOCK_SLACK_NS);
	}
	EXPECT_LE(least, count);
}

CASE(time_is_clock_monotonic)
{
	static const unsigned int pauses_ms[] = { 0, 3, 9, 11, 30, 0, 300, 2200 };

	for (size_t i = 0; i < ARRAY_SIZE(pauses_ms); i++) {
		usleep(pauses_ms[i] * 1000);
		driver("stamp");
		cpu_pin((int)i % cpu_count());
		driver("stamp");
	}
	check_stamps(_metadata, 6 * ARRAY_SIZE(pauses_ms));
}

CASE(time_stays_right_when_the_tsc_is_given_up)
{
	pid_t switcher;

	cpu_pin(1);
	switcher = fork();
	if (!switcher) {
		cpu_pin(0);
		for (int i = 0; i < 3; i++) {
			usleep(50000);
			clocksource_set(i % 2 ? "tsc" : "acpi_pm");
		}
		usleep(50000);
		_exit(0);
	}
	while (!waitpid(switcher, NULL, WNOHANG)) {
		driver("stamp");
		usleep(5000);
	}
	EXPECT_STREQ("acpi_pm", clocksource());
	check_stamps(_metadata, 6);
}

static void *say_from_thread(void *tid)
{
	*(pid_t *)tid = gettid();
	prctl(PR_SET_NAME, "fifteen letters");
	say("nic", "thread");
	return NULL;
}

CASE(task_follows_renames_and_threads)
{
	static const char *const names[] = { "long old name", "long old game", "fifteen letters",
					     "long old game", "new" };
	pthread_t thread;
	char *lines;
	pid_t tid;

	/* All in one block, where the task is noted only when it changes. */
	cpu_pin(0);
	prctl(PR_SET_NAME, names[0]);
	say("nic", "first");
	prctl(PR_SET_NAME, names[1]);
	say("nic", "renamed");
	ASSERT_EQ(0, pthread_create(&thread, NULL, say_from_thread, &tid));
	pthread_join(thread, NULL);
	say("nic", "back");
	prctl(PR_SET_NAME, names[4]);
	say("nic", "renamed again");

	lines = tracectl("dump", "--json", "nic");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct json_object *event = event_next(&lines);

		EXPECT_STREQ(names[i], json_text(event, "comm"));
		EXPECT_EQ(i == 2 ? tid : getpid(), (pid_t)json_number(event, "pid"));
	}
}

CASE(cpus_and_channels_merge_by_time)
{
	char *messages = "n=0";

	driver("fill nic 0 1");
	for (int n = 1; n < 60; n++) {
		cpu_pin(n * 7 / 3 % cpu_count());
		driver("fill %s %d 1", n % 5 < 2 ? "nic" : "usb", n);
		messages = text("%s|n=%d", messages, n);
	}
	EXPECT_STREQ("n=0..59", dump_story("nic", "usb"));
	EXPECT_STREQ(messages, text_messages(tracectl("dump", "nic", "usb")));
	EXPECT_CONTAINS(text_messages(file_read(DEBUGFS "/log").data), messages);
}

CASE(filters)
{
	pthread_t thread;
	struct job stream = {};
	pid_t tid;

	setting_write("nic", "mask", "all");
	setting_write("nic", "level", "verbose");
	setting_write("usb", "mask", "all");
	cpu_pin(0);
	driver("log nic 0x1 7 rx");
	driver("log nic 0x2 4 tx");
	driver("log usb 0x1 6 hub");
	cpu_pin(1);
	driver("log nic 0x3 5 both");
	ASSERT_EQ(0, pthread_create(&thread, NULL, say_from_thread, &tid));
	pthread_join(thread, NULL);

	EXPECT_STREQ("hub", dump_story("u*"));
	EXPECT_STREQ("rx|both", dump_story("--group", "rx"));
	EXPECT_STREQ("tx|hub|both", dump_story("--group", "tx,hub"));
	EXPECT_STREQ("tx|both|thread", dump_story("nic", "usb", "--level", "notice"));
	EXPECT_STREQ("both|thread", dump_story("nic", "usb", "--cpu", "1"));
	EXPECT_STREQ("thread", dump_story("--pid", text("%d", tid)));

	tracectl("dump", "nic", "-o", "/tmp/nic");
	EXPECT_STREQ("rx|tx|both|thread", story(tracectl("report", "--json", "/tmp/nic")));
	EXPECT_STREQ("tx", story(tracectl("report", "--json", "/tmp/nic", "nic", "--cpu", "0",
					  "--level", "info")));

	job_start(&stream, ARGS("stream", "--all", "--json", "--group", "tx", "--cpu", "1"));
	stream_await(&stream, NULL, "both");
	EXPECT_EQ(0, job_interrupt(&stream));
	EXPECT_STREQ("both", story(stream.out));
}

CASE(image_dump_and_report_agree)
{
	struct job report = { .uid = NOBODY };
	char *json, *log;

	setting_write("usb", "size", "16K");
	for (int cpu = 0; cpu < 2; cpu++) {
		cpu_pin(cpu);
		driver("fill usb 0 %d", cpu ? 20 : 2250);
		driver("site");
	}
	tracectl("mark", "a mark");
	log = file_read(DEBUGFS "/log").data;
	json = tracectl("dump", "--json");
	file_save("/tmp/image", file_read(DEBUGFS "/image"));
	tracectl("dump", "-o", "/tmp/dump");
	EXPECT_CONTAINS(json, "\"overwritten\"");
	EXPECT_CONTAINS(json, "a mark");
	/* None of that consumed anything. */
	EXPECT_EQ(0, strcmp(log, file_read(DEBUGFS "/log").data));

	recorder_unload();
	EXPECT_TRUE(image_summarize("/tmp/image").whole);
	EXPECT_TRUE(image_summarize("/tmp/dump").whole);
	EXPECT_EQ(0, strcmp(json, tracectl("report", "--json", "/tmp/dump")));
	EXPECT_EQ(0, strcmp(text_messages(log), text_messages(tracectl("report", "/tmp/image"))));

	job_start(&report, ARGS("report", "--json", "/tmp/image"));
	EXPECT_EQ(0, job_wait(&report));
	EXPECT_STREQ("", report.err);
	EXPECT_EQ(0, strcmp(json, report.out));
	EXPECT_FALSE(module_is_loaded("tracechan"));
}

CASE(debugfs_reads_in_any_pieces)
{
	struct buffer pieces = {};
	char piece[7];
	ssize_t size;
	int fd;

	driver("fill nic 0 100");
	fd = file_open(DEBUGFS "/channels/nic", O_RDONLY);
	while ((size = read(fd, piece, sizeof(piece))) > 0)
		buffer_add(&pieces, piece, size);
	ASSERT_GT(pieces.size, 0);
	EXPECT_STREQ(file_read(DEBUGFS "/channels/nic").data, pieces.data);
	close(fd);
}

CASE(mark)
{
	char *lines;

	tracectl("mark", "100%s done");
	lines = tracectl("dump", "--json", "messages");
	EXPECT_STREQ("100%s done", story(lines));
	EXPECT_STREQ("messages", json_text(event_find(lines, "log"), "channel"));
}

static bool is_one_plain_line(const char *lines)
{
	while ((unsigned char)*lines >= ' ' && *lines != 0x7f)
		lines++;
	return !strcmp(lines, "\n");
}

CASE(traced_text_stays_text)
{
	const char *escaped = "a\\nb\\r\\t\\x1b[2J\\x7f\"'\\xff\\xc3 \\xc2\\x9b\u20ac\n";
	struct json_object *event;
	char *lines[2];

	prctl(PR_SET_NAME, "x\n\033[1m\"\xff");
	say("nic", "a\nb\r\t\033[2J\x7f\"'\xff\xc3 \xc2\x9b\u20ac");
	lines[0] = file_read(DEBUGFS "/channels/nic").data;
	lines[1] = tracectl("dump", "nic");
	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		EXPECT_TRUE(is_one_plain_line(lines[i]));
		EXPECT_CONTAINS(lines[i], escaped);
		EXPECT_CONTAINS(lines[i], "x\\n\\x1b[1m\"\\xff");
	}

	event = event_find(tracectl("dump", "--json", "nic"), "log");
	EXPECT_STREQ("a\nb\r\t\033[2J\x7f\"'\uFFFD\uFFFD \xc2\x9b\u20ac", json_text(event, "msg"));
	EXPECT_STREQ("x\n\033[1m\"\uFFFD", json_text(event, "comm"));
}

TEST_HARNESS_MAIN
