// SPDX-License-Identifier: GPL-2.0
/* The history of the other clocks, from its chunks to the times that are shown. */
#include <json_tokener.h>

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

static void add_record(struct image *image, u32 channel, u64 number, u64 time_s)
{
	struct block block;

	block_begin(&block, 0, number, time_s * SECOND);
	block.start.block.channel = channel;
	block_numbers(&block, 1);
	image_block(image, &block);
}

/* Reads JSON in order, as a script would, and returns each record's time of day in seconds. */
static const char *times_of_day(const char *json)
{
	struct tchan_text times = unit_text();
	s64 offset_ns = 0;

	for (; *json; json = strchr(json, '\n') + 1) {
		struct json_object *object = json_tokener_parse(json), *offset;
		const s64 time_ns = json_object_get_int64(json_object_object_get(object, "ts_ns"));

		if (json_object_object_get_ex(object, "wall_offset_ns", &offset))
			offset_ns = json_object_get_int64(offset);
		if (json_object_object_get(object, "msg"))
			tchan_text_number(&times, (time_ns + offset_ns) / SECOND, 5, ' ');
		json_object_put(object);
	}
	return unit_string(&times);
}

UNIT_TEST(clock_in_json_holds_for_what_follows_in_every_section)
{
	const struct tchan_run run = {
		.start_ns = 1, .ending = TCHAN_ENDING_PANIC, .wall_offset_ns = 2000 * SECOND,
	};
	struct image image = {};

	image_begin(&image, &run);
	image_channel(&image, IMAGE_CHANNEL + 1, 0x3, "usb rx tx");
	add_clock(&image, TCHAN_CLOCK_WALL, 0, 1000, 0);
	add_clock(&image, TCHAN_CLOCK_WALL, 25, 2000, 0);
	add_record(&image, IMAGE_CHANNEL, 0, 10);
	add_record(&image, IMAGE_CHANNEL + 1, 0, 20);
	add_record(&image, IMAGE_CHANNEL, 1, 30);
	add_record(&image, IMAGE_CHANNEL + 1, 1, 40);
	image_end(&image);
	assert_string_equal(times_of_day(invoke(report, &image, "-", "--json").out),
			    " 1010 1020 2030 2040");
	assert_string_equal(times_of_day(invoke(report, &image, "-", "--json", "--by-channel").out),
			    " 1010 2030 1020 2040");
	image_free(&image);
}
