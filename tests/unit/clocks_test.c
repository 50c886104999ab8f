// SPDX-License-Identifier: GPL-2.0
/* The history of the other clocks, from its chunks to the times that are shown. */
#include "lib/image/clocks.h"
#include "invoke.h"

static void add_clock(struct image *image, enum tchan_clock clock, u64 from_s, s64 offset_s,
		      s32 drift)
{
	const struct tchan_clock_def def = {
		.from_ns = from_s * SECOND,
		.offset_ns = offset_s * (s64)SECOND,
		.drift = drift,
		.clock = clock,
	};

	image_chunk(image, TCHAN_CHUNK_CLOCK, 1, &def, sizeof(def));
}

/* Records at 10, 20, 30 and 40 seconds. */
static const char *report_on(struct image *image, const char *clock, const char *since)
{
	for (unsigned int i = 0; i < 4; i++)
		image_numbers(image, 0, i, 10 * SECOND * (i + 1), 1);
	image_end(image);
	return invoke(report, image, "-", "--time", clock, "--since", since).out;
}

UNIT_TEST(clock_follows_its_chunks_in_any_order)
{
	struct image image = {};

	image_begin(&image, &(struct tchan_run){ .start_ns = 1, .dmesg_offset_ns = 7 * SECOND });
	add_clock(&image, TCHAN_CLOCK_DMESG, 35, 100, 0);
	/* It loses a quarter of a second in each second. */
	add_clock(&image, TCHAN_CLOCK_DMESG, 16, 5, -(1 << (TCHAN_DRIFT_SHIFT - 2)));
	add_clock(&image, TCHAN_CLOCK_WALL, 0, 1000, 0);
	assert_string_equal(report_on(&image, "dmesg", "-1h"),
			    "[        unknown] 000 init-1 nic info rx: n=0\n"
			    "[   24.000000000] 000 init-1 nic info rx: n=1\n"
			    "[   31.500000000] 000 init-1 nic info rx: n=2\n"
			    "[  140.000000000] 000 init-1 nic info rx: n=3\n");
	image_free(&image);
}

UNIT_TEST(clock_that_is_shown_chooses_the_records)
{
	struct image image = {};

	image_begin(&image, &(struct tchan_run){ .start_ns = 1 });
	add_clock(&image, TCHAN_CLOCK_DMESG, 15, 100, 0);
	add_clock(&image, TCHAN_CLOCK_DMESG, 25, 0, 0);
	assert_string_equal(report_on(&image, "dmesg", "35"),
			    "[  120.000000000] 000 init-1 nic info rx: n=1\n"
			    "[   40.000000000] 000 init-1 nic info rx: n=3\n");
	image_free(&image);
}

UNIT_TEST(clock_keeps_its_newest_changes)
{
	struct image image = {};

	image_begin(&image, &(struct tchan_run){ .start_ns = 1 });
	add_clock(&image, TCHAN_CLOCK_DMESG, 0, 1, 0);
	for (u64 i = 0; i < 3 * TCHAN_CLOCK_HISTORY; i++) {
		const struct tchan_clock_def def = {
			35 * SECOND + i, (s64)i, 0, TCHAN_CLOCK_DMESG
		};

		image_chunk(&image, TCHAN_CHUNK_CLOCK, 1, &def, sizeof(def));
	}
	assert_string_equal(report_on(&image, "dmesg", "0"),
			    "[   40.000003071] 000 init-1 nic info rx: n=3\n");
	image_free(&image);
}
