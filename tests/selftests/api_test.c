// SPDX-License-Identifier: GPL-2.0
/* The driver API beyond plain messages. reboot/api_crash.sh has it after a crash. */
/* quick-kernel: 6.1 */
#include "lib/fixture.h"
#include "lib/tour.h"

#define api(command)	module_command("tc_api", command)

#define SPREAD	100

/* The messages of the channel "api" that a filter keeps, up to a comma, joined by '|'. */
static char *kept_by(const char *option, const char *value)
{
	char *lines = tracectl("dump", "--json", "api", option, value), *kept = "";
	struct json_object *event;

	while ((event = event_next(&lines))) {
		const char *msg = json_text(event, "msg");

		kept = text("%s%s%.*s", kept, *kept ? "|" : "", (int)strcspn(msg, ","), msg);
	}
	return kept;
}

static struct json_object *statistic(const char *lines, const char *type, const char *name)
{
	char *rest = text("%s", lines);
	struct json_object *row;

	while ((row = event_next(&rest)))
		if (event_is(row, type) && !strcmp(json_text(row, "name"), name))
			return row;
	fail("no %s \"%s\" in:\n%s", type, name, lines);
}

static int ascending(const void *a, const void *b)
{
	return (*(const uint64_t *)a > *(const uint64_t *)b) -
	       (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void check_stats(struct __test_metadata *_metadata)
{
	char *lines = tracectl("dump", "--json", "api"), *stats = tracectl("stats", "--json");
	struct json_object *row = statistic(stats, "scope", "spread"), *event, *histogram;
	uint64_t durations[SPREAD], total = 0, in_buckets = 0;
	int count = 0;

	while (count < SPREAD && (event = event_next(&lines))) {
		if (event_is(event, "end") && !strcmp(json_text(event, "name"), "spread")) {
			durations[count] = json_number(event, "duration_ns");
			total += durations[count++];
		}
	}
	ASSERT_EQ(SPREAD, count);
	qsort(durations, SPREAD, sizeof(*durations), ascending);
	EXPECT_EQ(SPREAD, json_number(row, "count"));
	EXPECT_EQ(total, json_number(row, "total_ns"));
	EXPECT_GE(1, labs((long)(total / SPREAD - json_number(row, "mean_ns"))));
	EXPECT_EQ(durations[99], json_number(row, "max_ns"));
	EXPECT_EQ(durations[49], json_number(row, "p50_ns"));
	EXPECT_EQ(durations[98], json_number(row, "p99_ns"));
	histogram = json_object_object_get(row, "histogram");
	for (size_t i = 0; i < json_object_array_length(histogram); i++)
		in_buckets += json_number(json_object_array_get_idx(histogram, i), "count");
	EXPECT_EQ(SPREAD, in_buckets);

	row = statistic(stats, "timer", "copy");
	EXPECT_EQ(1, json_number(row, "count"));
	EXPECT_EQ(16, json_number(row, "intervals"));
	EXPECT_EQ(1500000, json_number(row, "total_ns"));
	EXPECT_EQ(250, json_number(row, "max_interval_ns"));

	row = event_find(stats, "site");
	EXPECT_STREQ("run_spread", json_text(row, "function"));
	EXPECT_EQ(SPREAD, json_number(row, "count"));
}

CASE(every_call_as_text_and_json)
{
	struct history history;

	module_load("tc_api", "");
	file_write(KPTR_RESTRICT, "1");
	api("tour");
	history.text = file_read(DEBUGFS "/log").data;
	history.json = tracectl("dump", "--json", "api*");
	EXPECT_EQ(0, tour_check(&history));
	EXPECT_EQ(NULL, event_next(&history.json));

	EXPECT_STREQ("shrink pool|run-time", kept_by("--where", "used>1M"));
	EXPECT_STREQ("twelve", kept_by("--where", "error=-ENOMEM"));
	EXPECT_STREQ("twelve", kept_by("--where", "long>=1.5ms"));
	EXPECT_STREQ("", kept_by("--where", "long>1.5ms"));
	EXPECT_STREQ("twelve", kept_by("--where", "queue=rx0"));
	EXPECT_STREQ("woke it (task kthreadd-2)", kept_by("--pid", "2"));
	EXPECT_CONTAINS(kept_by("--pid", text("%d", getpid())), "|woke it");

	api("spread");
	check_stats(_metadata);

	tracectl("set", "api", "--stack", "on");
	EXPECT_STREQ("0x1", setting("api", "stack_mask"));
	for (int round = 0; round < 2; round++) {
		const unsigned int before = image_summarize(DEBUGFS "/image").stacks;

		api("spread");
		/* Two hundred records, from a beginning and an end. */
		EXPECT_EQ(round ? 0 : 2, image_summarize(DEBUGFS "/image").stacks - before);
	}
}

/* The channel's lines in the kernel log since the last call, each after its priority. */
static char *echoes(void)
{
	char *lines = kernel_log(), *found = "";
	const char *line;

	while ((line = take_line(&lines)))
		if (contains(line, ";api: "))
			found = text("%s%c %s|", found, *line, strchr(line, ';') + 1);
	return found;
}

static void check_frozen_by(struct __test_metadata *_metadata, const char *reason, const char *last)
{
	char *lines = tracectl("dump", "--json", "api");

	EXPECT_STREQ("1", file_value(SYSFS "/frozen"));
	EXPECT_STREQ(reason, json_text(event_find(lines, "frozen"), "reason"));
	EXPECT_CONTAINS(file_read(DEBUGFS "/channels/api").data, last);
	EXPECT_CONTAINS(lines, "\"stack\":[\"run_f");
}

CASE(checks_freezing_and_echo)
{
	module_load("tc_api", "");
	kernel_log();

	EXPECT_STREQ("record", setting("api", "on_check"));
	api("fail");
	api("levels quiet");
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));
	EXPECT_FALSE(contains(kernel_log(), "api: "));

	tracectl("set", "api", "--on-check", "warn");
	file_write("/dev/kmsg", "<2>tc-expect: WARNING: .*__tchan_check_failed\n");
	api("fail");
	EXPECT_STREQ("4 api: check failed: !args|", echoes());
	EXPECT_STREQ("0", file_value(SYSFS "/frozen"));

	tracectl("clear");
	api("freeze");
	check_frozen_by(_metadata, "driver", ": stuck at 7\n    at run_freeze");
	tracectl("thaw");

	tracectl("clear");
	setting_write("api", "on_check", "Freeze\n");
	EXPECT_EQ(EINVAL, setting_try("api", "on_check", "explode"));
	api("fail");
	check_frozen_by(_metadata, "check", ": check failed: !args\n    at run_fail");

	/* /dev/kmsg escapes the backslashes of the recorder's escapes. */
	setting_write("api", "echo_level", "err");
	api("levels a\033b\nc");
	EXPECT_STREQ("3 api: err a\\x5cx1bb\\x5cnc|", echoes());
	EXPECT_FALSE(contains(file_read(DEBUGFS "/channels/api").data, "err a"));
	tracectl("thaw");

	tracectl("set", "api", "--echo", "warn");
	EXPECT_STREQ("warn", setting("api", "echo_level"));
	tracectl("clear");
	api("levels x");
	EXPECT_STREQ("3 api: err x|4 api: warn, used: 1.0 MiB|4 api: run-time warn|", echoes());
	EXPECT_STREQ("err x|1.0 MiB|notice 5|run-time warn|run-time info", debugfs_messages("api"));
	setting_write("api", "echo_level", "off");
	api("levels x");
	EXPECT_STREQ("", echoes());
}

CASE(echoes_wait_for_interrupts_and_leaks_are_caught)
{
	char *log = "";

	module_load("tc_api", "");
	setting_write("api", "echo_level", "err");
	kernel_log();
	api("burst");
	WAIT_UNTIL(contains(log = text("%s%s", log, kernel_log()), "came too fast"));
	EXPECT_CONTAINS(log, "api: burst 0\n");
	EXPECT_CONTAINS(log, "api: burst 31\n");
	EXPECT_CONTAINS(log, "tracechan: 8 records came too fast to be echoed");
	EXPECT_CONTAINS(debugfs_messages("api"), "|burst 39");

	api("leak");
	module_unload("tc_api");
	EXPECT_CONTAINS(kernel_log(), "api.leaked: tc_api left without tchan_unregister()");
	EXPECT_FALSE(json_flag(listed("api.leaked"), "registered"));
}

TEST_HARNESS_MAIN
