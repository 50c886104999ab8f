// SPDX-License-Identifier: GPL-2.0
/* A driver that is ported by one line, beside the same source as the kernel builds it. */
/* quick-kernel: 6.1 */
#include "lib/fixture.h"

/* Loads, runs and unloads @module. Returns its lines in the kernel log, with their levels. */
static char *printed_by(const char *module, const char *parameters)
{
	const int kmsg = file_open("/dev/kmsg", O_RDONLY | O_NONBLOCK);
	char line[2048], *lines = "";
	ssize_t length;

	lseek(kmsg, 0, SEEK_END);
	module_load(module, parameters);
	module_command(module, "print");
	module_unload(module);
	while ((length = read(kmsg, line, sizeof(line))) > 0) {
		*(char *)memchr(line, '\n', length) = '\0';
		if (contains(line, "tcp"))
			lines = text("%s%d %s\n", lines, atoi(line), strchr(line, ';') + 1);
	}
	close(kmsg);
	return lines;
}

/* The same of its channel, which is then cleared. Levels graver than err count as that. */
static char *recorded(void)
{
	static const char *const levels[] = { "err", "warn", "notice", "info", "debug" };
	char *events = tracectl("dump", "--json", "tc_ported"), *lines = "";
	struct json_object *event;

	while ((event = event_next(&events))) {
		const char *message = json_text(event, "msg");
		int level = 0;

		while (strcmp(levels[level], json_text(event, "level")))
			level++;
		lines = text("%s%d %s\n", lines, contains(message, "crit") ? 2 : level + 3,
			     message);
	}
	tracectl("clear", "tc_ported");
	return lines;
}

CASE(it_records_and_prints_what_it_printed)
{
	const char *quiet = printed_by("tc_prints", "");
	const char *all = printed_by("tc_prints", "dyndbg=+p");

	EXPECT_EQ(22, occurrences(quiet, "\n"));
	EXPECT_EQ(33, occurrences(all, "\n"));
	EXPECT_STREQ(quiet, printed_by("tc_ported", ""));
	EXPECT_STREQ(quiet, recorded());

	tracectl("set", "tc_ported", "--level", "debug");
	EXPECT_STREQ(quiet, printed_by("tc_ported", ""));
	EXPECT_STREQ(all, recorded());
	EXPECT_STREQ(all, printed_by("tc_ported", "dyndbg=+p"));
	EXPECT_STREQ(all, recorded());

	tracectl("set", "tc_ported", "--level", "off");
	EXPECT_STREQ(all, printed_by("tc_ported", "dyndbg=+p"));
	EXPECT_STREQ("", recorded());
}

CASE(a_site_is_switched_by_file_and_line)
{
	uint64_t line;
	char *rows;

	EXPECT_EQ(EIO, module_try_load("tc_ported", "fail=1"));
	EXPECT_STREQ("tcp: loading", dump_story("tc_ported"));
	module_load("tc_ported", "");
	rows = tracectl("sites", "--module", "tc_ported", "--format", "tcp named", "--json");
	EXPECT_EQ(2, occurrences(rows, "\n"));
	rows = tracectl("sites", "--module", "tc_ported", "--format", "debug at", "--json");
	EXPECT_EQ(1, occurrences(rows, "\n"));
	line = json_number(event_find(rows, "call_site"), "line");
	tracectl("set", "tc_ported", "--level", "off");
	tracectl("clear");
	tracectl("sites", "--file", text("tc_prints.c:%" PRIu64, line), "--on");
	module_command("tc_ported", "print");
	EXPECT_STREQ(text("platform card.0: tcp debug at %" PRIu64, line), dump_story("tc_ported"));
	EXPECT_STREQ("0", file_value("/sys/kernel/debug/tc_ported/evaluated"));

	module_unload("tc_ported");
	tracectl("sites", "--function", "last_words", "--on");
	module_load("tc_ported", "late=1");
	module_unload("tc_ported");
}

TEST(a_driver_that_carries_the_header_prints_its_errors)
{
	const char *log;

	recorder_unload();
	module_load("tc_carried", "");
	kernel_log();
	file_write("/sys/module/tc_carried/parameters/complain", "1");
	log = kernel_log();
	module_unload("tc_carried");
	EXPECT_EQ(6, occurrences(log, "nic: "));
	EXPECT_CONTAINS(log, "nic: error 1\n");
	EXPECT_CONTAINS(log, "nic: warning two\n");
	EXPECT_CONTAINS(log, "nic: reset\n");
	EXPECT_CONTAINS(log, "nic: once 0\n");
	EXPECT_CONTAINS(log, "nic: q0q1q2\n");
	EXPECT_CONTAINS(log, "nic: evaluated 0\n");
}

TEST_HARNESS_MAIN
