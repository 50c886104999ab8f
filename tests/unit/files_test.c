// SPDX-License-Identifier: GPL-2.0
/* What each command says of a file that is cut off, joined to another, or not what it should be. */
#include <json_tokener.h>

#include "invoke.h"

static void add_run(struct image *image, u64 start_ns)
{
	image_begin(image, &(struct tchan_run){ .start_ns = start_ns });
	image_channel(image, IMAGE_CHANNEL + 1, 0, "locks");
	image_numbers(image, 0, 0, start_ns, 3);
	image_watermark(image, start_ns + SECOND);
}

static void assert_json(const char *text)
{
	struct json_object *object = json_tokener_parse(text);

	assert_non_null(object);
	json_object_put(object);
}

static void expect_cut_off(const struct image *image, bool cut_off)
{
#define expect(text, part)	assert_presence(text, part, cut_off, __FILE__, __LINE__)
	expect(invoke(stats, image, "-", "--json").out, "\"damaged\":true");
	expect(invoke(stats, image, "-").out, "cut off");
	expect(invoke(locks, image, "-", "--json").out, "\"damaged\":true");
	expect(invoke(locks, image, "-").out, "cut off");
	expect(invoke(report, image, "-").err, "cut off");
	expect(invoke(report, image, "-", "--json").out, "{\"type\":\"cut_off\"}\n");
	expect(invoke(report, image, "-", "--by-channel").out, "apart from any damage");
	expect(invoke(report, image, "-", "--by-channel", "--json").out,
	       "{\"type\":\"cut_off\"}\n");
	expect(invoke(export, image, "-").out, "\"type\":\"cut_off\"");
	assert_json(invoke(export, image, "-").out);
}

UNIT_TEST(file_that_is_cut_off_is_called_so_by_every_command)
{
	struct image image = {};

	add_run(&image, SECOND);
	expect_cut_off(&image, true);
	assert_has(invoke(threads, &image, "-", "--json").out, "{\"type\":\"cut_off\"}\n");
	assert_has(invoke(threads, &image, "-").out, "cut off");
	image_end(&image);
	expect_cut_off(&image, false);
	assert_lacks(invoke(threads, &image, "-", "--json").out, "cut_off");
	image_free(&image);
}

UNIT_TEST(file_that_is_cut_off_is_not_mended_by_the_next)
{
	struct image image = {};

	add_run(&image, SECOND);
	add_run(&image, 5 * SECOND);
	image_end(&image);
	expect_cut_off(&image, true);
	image_free(&image);
}

UNIT_TEST(file_cut_anywhere_does_not_hide_the_next)
{
	struct image first = {}, second = {};

	add_run(&first, SECOND);
	image_numbers(&first, 0, 3, 2 * SECOND, 100);
	image_begin(&second, &(struct tchan_run){ .start_ns = 5 * SECOND });
	image_numbers(&second, 7, 0, 5 * SECOND, 2);
	for (u64 i = 0; i < 100; i++)
		image_watermark(&second, 5 * SECOND + i);
	image_end(&second);

	for (size_t cut = 1; cut < first.size; cut++) {
		struct reading reading = { .step = cut % 3 ? cut % 100 : 0 };
		struct image joined = {};

		image_bytes(&joined, first.data, cut);
		image_bytes(&joined, second.data, second.size);
		reading_feed(&reading, &joined, true);
		assert_has(reading_output(&reading), "5000000000/7 n=0; 5000000001/7 n=1; ");
		assert_int_equal(tchan_decoder_run(reading.decoder)->start_ns, 5 * SECOND);
		assert_true(reading.whole);
		if (cut % 251 == 0)
			assert_has(invoke(report, &joined, "-").out,
				   "007 init-1 nic info rx: n=1\n");
		reading_free(&reading);
		image_free(&joined);
	}
	image_free(&first);
	image_free(&second);
}

/* Two CPUs take turns from the second @from on, each with records numbered from there. */
static void add_piece(struct image *image, struct tchan_run run, u64 from, u64 watermark_ns)
{
	run.start_ns = 1;
	image_begin(image, &run);
	image_watermark(image, from * SECOND);
	image_numbers(image, 0, from * 2, from * SECOND, 2);
	image_numbers(image, 1, from * 2, from * SECOND, 2);
	image_watermark(image, watermark_ns);
	image_end(image);
}

static void add_incident(struct image *image, enum tchan_ending ending, u64 from)
{
	add_piece(image, (struct tchan_run){ .ending = ending, .end_ns = (from + 1) * SECOND },
		  from, INT64_MAX);
}

static void add_stream_piece(struct image *image, u64 from)
{
	add_piece(image, (struct tchan_run){ .read_ns = from * SECOND }, from, (from + 1) * SECOND);
}

/* Frees both. */
static void assert_read_as_apart(struct image *first, struct image *second)
{
	char *alone = strdup(invoke(report, first, "-").out), *apart;

	assert_true(asprintf(&apart, "%s%s", alone, invoke(report, second, "-").out) > 0);
	image_bytes(first, second->data, second->size);
	assert_string_equal(invoke(report, first, "-").out, apart);
	free(alone);
	free(apart);
	image_free(first);
	image_free(second);
}

UNIT_TEST(files_of_one_run_keep_their_endings_and_records_in_any_order)
{
	for (u64 from = 4; from <= 6; from++) {
		struct image first = {}, second = {};

		add_incident(&first, TCHAN_ENDING_TRIGGER, 5);
		add_incident(&second, TCHAN_ENDING_PANIC, from);
		assert_read_as_apart(&first, &second);
	}
}

UNIT_TEST(files_of_a_stream_in_the_wrong_order_lose_nothing)
{
	struct image later = {}, earlier = {};

	add_stream_piece(&later, 10);
	add_stream_piece(&earlier, 9);
	assert_read_as_apart(&later, &earlier);
}

UNIT_TEST(file_of_a_crash_after_a_stream_keeps_what_came_before_that)
{
	struct image stream = {}, crash = {};

	add_stream_piece(&stream, 10);
	add_piece(&crash, (struct tchan_run){ .ending = TCHAN_ENDING_PANIC, .end_ns = 20 * SECOND },
		  9, INT64_MAX);
	assert_read_as_apart(&stream, &crash);
}

UNIT_TEST(file_of_another_channel_is_merged_by_time_after_a_later_one)
{
	struct image image = {};

	add_stream_piece(&image, 10);
	image_begin(&image, &(struct tchan_run){ .start_ns = 1, .read_ns = 12 * SECOND });
	image_numbers(&image, 2, 0, SECOND, 2);
	image_numbers(&image, 3, 0, SECOND, 2);
	image_end(&image);
	assert_has(invoke(report, &image, "-").out,
		   "002 init-1 nic info rx: n=0\n[    1.000000000] 003 ");
	image_free(&image);
}

UNIT_TEST(files_after_the_first_are_refused_before_any_output)
{
	struct image image = {};
	struct outcome outcome;

	add_incident(&image, TCHAN_ENDING_PANIC, 1);
	outcome = invoke(report, &image, "-", "nic", "/var/lib/tracechan/crash.2");
	assert_has(outcome.err, "'/var/lib/tracechan/crash.2' is a second file");
	assert_string_equal(outcome.out, "");
	assert_has(invoke(stats, &image, "-", "nic.tchan.2").err, "is a second file");
	image_free(&image);
}

/* Each makes the reader move its input, so they cannot come at any rate for free. */
UNIT_TEST(file_of_misaligned_chunks_takes_bounded_work)
{
	struct image image = {}, chunk = {};
	struct reading reading = { .step = TCHAN_BLOCK_SIZE };

	image_begin(&image, NULL);
	image_chunk(&chunk, 999, 0, NULL, 0);
	while (image.size < 1 << 20) {
		image_bytes(&image, "x", 1);
		image_bytes(&image, chunk.data, chunk.size);
	}
	reading_take(&reading, &image, true);
	assert_in_range(reading.moves, 1, 1000);
	reading_free(&reading);
	image_free(&chunk);
}

UNIT_TEST(file_that_is_compressed_is_called_so)
{
	static const char *const kinds[][2] = {
		{ "\x1f\x8b\x08", "compressed with gzip" }, { "\3757zXZ", "compressed with xz" },
		{ "\x28\xb5\x2f\xfd", "compressed with zstd" }, { "BZh9", "compressed with bzip2" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct image image = {};

		/* A compressor stores what it cannot shrink, so whole chunks may show. */
		image_bytes(&image, kinds[i][0], strlen(kinds[i][0]));
		image_bytes(&image, &(u64){ 0 }, sizeof(u64) - image.size);
		assert_has(invoke(report, &image, "-").err, kinds[i][1]);
		add_run(&image, SECOND);
		assert_has(invoke(report, &image, "-", "--tail", "1").err, kinds[i][1]);
		assert_int_equal(invoke(stats, &image, "-").status, 1);
		image_free(&image);
	}
}

UNIT_TEST(file_of_text_is_refused_at_any_length)
{
	struct image image = {};

	while (image.size < 40) {
		image_bytes(&image, "x", 1);
		assert_has(invoke(report, &image, "-").err, "not a tracechan image");
	}
	image_free(&image);
}

UNIT_TEST(file_that_is_missing_is_not_taken_for_a_channel)
{
	assert_has(invoke(stats, &(struct image){}, "typo.tchan").err, "cannot open typo.tchan");
	assert_has(invoke(export, &(struct image){}, "typo.tchan.3").err,
		   "cannot open typo.tchan.3");
}

UNIT_TEST(file_that_fails_an_export_leaves_no_unclosed_json)
{
	struct image image = {};
	struct outcome export;

	image_bytes(&image, "no image", 8);
	assert_string_equal(invoke(export, &image, "-").out, "");

	image.size = 0;
	add_run(&image, SECOND);
	image_end(&image);
	export = invoke(export, &image, "-", "nci");
	assert_int_equal(export.status, 1);
	assert_has(export.err, "no channel 'nci'");
	assert_json(export.out);

	image_chunk(&image, TCHAN_CHUNK_START, TCHAN_FORMAT_VERSION + 1, NULL, 0);
	export = invoke(export, &image, "-");
	assert_int_equal(export.status, 1);
	assert_json(export.out);
	image_free(&image);
}
