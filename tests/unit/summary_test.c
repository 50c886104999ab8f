// SPDX-License-Identifier: GPL-2.0
/* How a run is described. */
#include "lib/image/summary.h"
#include "unit.h"

#define SECOND	1000000000ULL

static const char *summary_of(const struct tchan_run *run)
{
	struct tchan_text text = unit_text();

	tchan_run_summary(run, &text);
	assert_true(text.length <= TCHAN_SUMMARY_MAX);
	return unit_string(&text);
}

UNIT_TEST(summary_of_a_panic)
{
	struct tchan_run run = {
		.start_ns = 2 * SECOND,
		.frozen_ns = 61 * SECOND + 1000,
		.end_ns = 62 * SECOND + SECOND / 2,
		.wall_offset_ns = 1000000000 * SECOND,
		.frozen_refusals = 7,
		.ending = TCHAN_ENDING_PANIC,
		.frozen = TCHAN_FROZEN_OOPS,
		.boot_id = "b00t",
		.release = "6.12.0",
		.machine = "x86_64",
		.message = "Fatal\nending: clean",
	};

	assert_string_equal(summary_of(&run),
			    "ending: panic: Fatal\\nending: clean\n"
			    "kernel: 6.12.0 x86_64\n"
			    "boot id: b00t\n"
			    "started: 2001-09-09 01:46:42 UTC, at 2.000000\n"
			    "frozen: 2001-09-09 01:47:41 UTC, at 61.000001\n"
			    "frozen by: oops\n"
			    "ended: 2001-09-09 01:47:42 UTC, at 62.500000\n"
			    "refused while frozen: 7\n");
	run.ending = TCHAN_ENDING_RESET;
	assert_non_null(strstr(summary_of(&run), "\nlast seen: 2001-09-09 01:47:42"));
}

UNIT_TEST(summary_names_each_ending)
{
	static const char *const lines[] = {
		"ending: still running\n", "ending: clean unload\n", "ending: clean shutdown\n",
		"ending: unexplained reset\n", "ending: oops: why\n", "ending: panic: why\n",
		"ending: unknown: the record of it is damaged\n", "ending: frozen by a driver\n",
		"ending: emergency restart\n",
	};

	for (u32 i = 0; i < ARRAY_SIZE(lines); i++) {
		const struct tchan_run run = { .ending = i, .message = "why" };

		assert_string_equal(summary_of(&run), lines[i]);
	}
}

UNIT_TEST(summary_of_any_bytes_keeps_its_lines)
{
	for (int byte = 1; byte < 256; byte++) {
		struct tchan_run run;
		size_t lines = 0;

		memset(&run, byte, sizeof(run));
		run.ending = TCHAN_ENDING_PANIC;
		for (const char *at = summary_of(&run); *at; at++)
			lines += *at == '\n';
		assert_int_equal(lines, 14 + (run.flags & TCHAN_RUN_OOPS_SURVIVED ? 2 : 0) +
					!!(run.flags & TCHAN_RUN_HIBERNATING));
	}
}
