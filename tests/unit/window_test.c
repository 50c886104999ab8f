// SPDX-License-Identifier: GPL-2.0
/* What --since and --until take, and which records they choose. */
#include "invoke.h"

/* 2031-04-05 13:00:00 UTC */
#define BOOT_TIME	1933160400ULL

/* Records @first, @first + 1 and so on, ten seconds apart, from ten seconds after a boot. */
static void add_boot(struct image *image, u64 boot_time, u32 first, unsigned int count)
{
	struct tchan_run run = { .start_ns = SECOND, .wall_offset_ns = (s64)(boot_time * SECOND) };

	snprintf(run.boot_id, sizeof(run.boot_id), "%llu", boot_time);
	image_begin(image, &run);
	for (unsigned int i = 0; i < count; i++) {
		struct block block;

		block_begin(&block, 0, i, 10 * SECOND * (i + 1));
		block_record(&block, IMAGE_SITE, 0, &(u32){ first + i }, sizeof(u32));
		image_block(image, &block);
	}
	image_end(image);
}

/* The numbers of the records in a report, as in "3 4 5 ". */
static const char *numbers(struct outcome report)
{
	struct tchan_text text = unit_text();

	assert_string_equal(report.err, "");
	assert_int_equal(report.status, 0);
	for (const char *at = report.out; (at = strstr(at, "n=")); at++) {
		tchan_text_number(&text, strtoul(at + 2, NULL, 10), 0, ' ');
		tchan_text_char(&text, ' ');
	}
	return unit_string(&text);
}

UNIT_TEST(window_takes_every_form_of_a_moment)
{
	/* Each is 13:01:20, which is 80 s after the boot and 10 s before the last record. */
	static const char *const forms[] = {
		"80", "080.0", "[   80.000000000]", "-10", "-10s", "10 secs ago", "10s", "10 ago",
		"-9s1000ms", "0h 0m 10s ago", "-.5s9500ms", "13:01:20", "2031-04-05 13:01:20 UTC",
		"2031-04-05t13:01:20z", "@1933160480", "@1933160479.5", "2031-04-05T15:01:20+02:00",
		"2031-04-05T07:31:20-0530", "2031-04-05 14:01:20 +01", "14:01:20+01:00",
		"2031-04-05T13:01:19,500000000+00:00",
	};
	static const char *const bad[] = {
		"", "@", "-", "1h30", "1x", "1K", "13:01+2x", "13:01+99", "ago", "@1s", "600000d",
	};
	struct image image = {};

	add_boot(&image, BOOT_TIME, 1, 9);
	for (size_t i = 0; i < ARRAY_SIZE(forms); i++)
		assert_string_equal(numbers(invoke(report, &image, "-", "--since", forms[i])),
				    "8 9 ");
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		assert_int_equal(invoke(report, &image, "-", "--since", bad[i]).status, 2);
	assert_string_equal(numbers(invoke(report, &image, "-", "--since", "2031-04-05T15+02:00",
					   "--until", "-1m10s")), "1 2 ");
	assert_string_equal(numbers(invoke(report, &image, "-", "--since", "1h30m", "--until",
					   "NOW", "--tail", "1")), "9 ");
	image_free(&image);
}

UNIT_TEST(window_from_the_end_spans_joined_boots)
{
	struct image image = {};

	/* The first ends at 13:01:30. The second has records at 13:01:50 and 13:02:00. */
	add_boot(&image, BOOT_TIME, 1, 9);
	add_boot(&image, BOOT_TIME + 100, 101, 2);
	assert_string_equal(numbers(invoke(report, &image, "-", "--since", "-15s")), "101 102 ");
	assert_string_equal(numbers(invoke(report, &image, "-", "--since", "-45s", "--until",
					   "-5s")), "8 9 101 ");
	image_free(&image);
}

UNIT_TEST(window_takes_a_relative_time_as_it_is_shown)
{
	struct image image = {};
	struct outcome report;

	add_boot(&image, BOOT_TIME, 1, 4);
	report = invoke(report, &image, "-", "--time", "relative", "--since", "20");
	assert_string_equal(numbers(report), "3 4 ");
	assert_has(report.out, "[   20.000000000] 000 init-1 nic info rx: n=3\n");

	add_boot(&image, BOOT_TIME + 100, 101, 2);
	report = invoke(report, &image, "-", "--time", "relative", "--since=30", "--until=100");
	assert_string_equal(numbers(report), "4 101 ");
	assert_has(report.out, "[  100.000000000] 000 init-1 nic info rx: n=101\n");
	assert_has(invoke(report, &image, "-", "--time", "delta").out,
		   "[   70.000000000] 000 init-1 nic info rx: n=101\n");

	add_boot(&image, BOOT_TIME - 100, 201, 1);
	assert_has(invoke(report, &image, "-", "--time", "relative").out,
		   "[ -100.000000000] 000 init-1 nic info rx: n=201\n");
	image_free(&image);
}

UNIT_TEST(window_that_ends_before_it_begins_is_refused)
{
	static const char *const pairs[][2] = {
		{ "20", "10" }, { "-1h", "-2h" }, { "13:01", "13:00" }, { "-5s", "30" },
		{ "2031-04-06", "2031-04-05" }, { "2031-04-06", "now" },
	};
	struct image image = {};

	add_boot(&image, BOOT_TIME, 1, 9);
	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++) {
		const struct outcome report = invoke(report, &image, "-", "--since", pairs[i][0],
						     "--until", pairs[i][1]);

		assert_int_equal(report.status, 2);
		assert_has(report.err, "is after --until");
	}
	assert_string_equal(numbers(invoke(report, &image, "-", "--since=20", "--until=20")), "2 ");
	image_free(&image);
}
