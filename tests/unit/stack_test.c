// SPDX-License-Identifier: GPL-2.0
/* A record's stack, from its definitions to its lines. */
#include "invoke.h"

#define STACK_SITE	(IMAGE_SITE + 1)
#define OBJECT		(IMAGE_SITE + 2)
#define STACK		TCHAN_ID_FIRST_STACK
#define FRAME(n)	(STACK + 1 + (n))
#define HEAD		"[    0.000000000] 000 init-1 nic err: here\n"

static void begin(struct image *image, const struct tchan_run *run)
{
	image_begin(image, run);
	image_site(image, STACK_SITE, &(struct tchan_site_def){ .flags = TCHAN_SITE_STACK }, "0",
		   "here");
}

static void add_stack(struct image *image, unsigned int count)
{
	u32 frames[TCHAN_MAX_FRAMES + 1];

	for (unsigned int i = 0; i < count; i++)
		frames[i] = FRAME(i);
	image_chunk(image, TCHAN_CHUNK_STACK, STACK, frames, count * sizeof(*frames));
}

static void add_record(struct image *image, u32 site, u32 stack)
{
	struct block block;

	block_begin(&block, 0, 0, 0);
	block_record(&block, site, 0, &stack, sizeof(stack));
	image_block(image, &block);
}

static void expect_lines(struct image *image, u32 stack, const char *expected)
{
	struct reading reading = { .lines = true };

	add_record(image, STACK_SITE, stack);
	reading_take(&reading, image, true);
	assert_string_equal(reading_output(&reading), expected);
	reading_free(&reading);
}

UNIT_TEST(stack_has_a_line_for_each_frame)
{
	struct image image = {};

	begin(&image, NULL);
	image_frame(&image, FRAME(0), 0, "poll+0x1a/0x40 [nic]");
	image_frame(&image, FRAME(0), 0, "a repeat");
	add_stack(&image, 3);
	image_frame(&image, FRAME(2), 0, "late\n\033[2J");
	expect_lines(&image, STACK, HEAD "    at poll+0x1a/0x40 [nic]\n    at (unknown frame)\n"
		     "    at late\\n\\x1b[2J\n");
}

/* A recorder reclaims stacks, so a stream can define more of them than a decoder can hold. */
UNIT_TEST(stacks_of_a_long_stream_do_not_pile_up)
{
	char symbol[4000] = {};
	struct image image = {};
	struct outcome report;
	u32 id = FRAME(1);

	memset(symbol, 'x', sizeof(symbol) - 1);
	for (unsigned int restart = 0; restart < 32; restart++) {
		begin(&image, &(struct tchan_run){ .start_ns = 1 });
		for (unsigned int i = 0; i < 800; i++)
			image_frame(&image, id++, 0, symbol);
		image_end(&image);
	}
	begin(&image, &(struct tchan_run){ .start_ns = 1 });
	image_frame(&image, FRAME(0), 0, "last+0x1/0x2");
	add_stack(&image, 1);
	add_record(&image, STACK_SITE, STACK);
	image_end(&image);

	report = invoke(report, &image, "-");
	assert_string_equal(report.err, "");
	assert_has(report.out, "here\n    at last+0x1/0x2\n");
	image_free(&image);
}

UNIT_TEST(stack_that_is_lost_says_why)
{
	struct image image = {};

	begin(&image, NULL);
	expect_lines(&image, TCHAN_STACK_NONE, HEAD);
	begin(&image, NULL);
	expect_lines(&image, TCHAN_STACK_TABLE_FULL,
		     HEAD "    (stack lost: the table of stacks was full)\n");
	begin(&image, NULL);
	image_frame(&image, STACK, 0, "a frame is not a stack");
	expect_lines(&image, STACK, HEAD "    (stack lost: its definition is missing)\n");
}

UNIT_TEST(stack_definitions_that_are_malformed_count_as_damage)
{
	static const char unterminated[] = "123456789012345678901234";
	struct reading reading = {};
	struct image image = {};

	begin(&image, NULL);
	add_stack(&image, 0);
	add_stack(&image, TCHAN_MAX_FRAMES + 1);
	for (size_t size = 0; size < sizeof(unterminated); size += TCHAN_CHUNK_ALIGN) {
		image_chunk(&image, TCHAN_CHUNK_OBJECT, OBJECT, unterminated, size);
		image_chunk(&image, TCHAN_CHUNK_FRAME, FRAME(0), unterminated, size);
	}
	reading_take(&reading, &image, true);
	assert_int_equal(reading.damage, 2 + 2 * 4);
	reading_free(&reading);
}

UNIT_TEST(stack_of_another_run_is_not_used)
{
	struct image image = {};

	begin(&image, &(struct tchan_run){ .start_ns = 1 });
	add_stack(&image, 1);
	begin(&image, &(struct tchan_run){ .start_ns = 2 });
	expect_lines(&image, STACK, HEAD "    (stack lost: its definition is missing)\n");
}

UNIT_TEST(stack_of_the_longest_symbols_fits)
{
	struct reading reading = { .lines = true };
	char symbol[4 * TCHAN_SYMBOL_MAX] = {};
	struct image image = {};

	memset(symbol, 1, sizeof(symbol) - 1);
	begin(&image, NULL);
	for (unsigned int i = 0; i < TCHAN_MAX_FRAMES; i++)
		image_frame(&image, FRAME(i), 0, symbol);
	add_stack(&image, TCHAN_MAX_FRAMES);
	add_record(&image, STACK_SITE, STACK);
	reading_take(&reading, &image, true);
	assert_int_equal(reading.output.size, strlen(HEAD) + TCHAN_MAX_FRAMES *
			 (strlen("    at  [truncated]\n") + strlen("\\x01") * TCHAN_SYMBOL_MAX));
	reading_free(&reading);
}

UNIT_TEST(stack_frames_lead_to_their_objects)
{
	const struct tchan_frame_info *const *frames;
	struct tchan_event bare = {};
	const struct tchan_event *event;
	struct reading reading = {};
	struct image image = {};

	begin(&image, NULL);
	image_object(&image, OBJECT, 0xab, "nic");
	image_frame(&image, FRAME(0), OBJECT, "known");
	image_frame(&image, FRAME(1), OBJECT + 1, "missing");
	image_frame(&image, FRAME(2), 0, "?");
	add_stack(&image, 3);
	reading_take(&reading, &image, false);
	add_record(&image, STACK_SITE, STACK);
	assert_int_equal(tchan_decoder_feed(reading.decoder, image.data, image.size, false),
			 image.size);

	event = tchan_decoder_next(reading.decoder);
	frames = event->stack->frames;
	assert_string_equal(frames[0]->object->name, "nic");
	assert_int_equal(frames[0]->object->build_id[TCHAN_BUILD_ID_SIZE - 1], 0xab);
	assert_null(frames[1]->object->name);
	assert_null(frames[2]->object);

	/* At a panic there is no catalog, and a record must stay on one line. */
	bare.stack = event->stack;
	tchan_event_unpack(&bare, event->site, (const u8 *)&(u32){ STACK }, sizeof(u32));
	assert_int_equal(bare.stack_id, STACK);
	assert_null(bare.stack);
	image_free(&image);
	reading_free(&reading);
}

UNIT_TEST(stack_definitions_are_bounded)
{
	struct reading reading = {};
	u32 frames[TCHAN_MAX_FRAMES], id = STACK;

	while (!reading.error && id < STACK + 4000000) {
		struct image image = {};

		for (unsigned int i = 0; i < TCHAN_MAX_FRAMES; i++)
			frames[i] = id++;
		image_chunk(&image, TCHAN_CHUNK_STACK, id, frames, sizeof(frames));
		reading_take(&reading, &image, false);
	}
	assert_int_equal(reading.error, -E2BIG);
	reading_free(&reading);
}

UNIT_TEST(record_without_room_in_the_dictionary_says_so)
{
	struct image image = {};

	begin(&image, NULL);
	add_record(&image, TCHAN_ID_UNDEFINED, 0);
	unit_expect(&image, "0/0 (record lost: the dictionary of call sites was full); ");
}
