// SPDX-License-Identifier: GPL-2.0
/* Files that are damaged, cut off, or no image at all. */
#include "unit.h"

#define BLOCKS		8
#define PER_BLOCK	2	/* makes a chunk of 144 bytes */

static long error_of(struct image *image, size_t step)
{
	struct reading reading = { .step = step };
	long error;

	reading_take(&reading, image, true);
	error = reading.error;
	reading_free(&reading);
	return error;
}

static void add_filler(struct image *image, const void *word, size_t size)
{
	for (; size; size -= sizeof(u64))
		image_bytes(image, word, sizeof(u64));
}

UNIT_TEST(damage_chunk_check_is_crc32c)
{
	assert_int_equal((u32)~tchan_crc(TCHAN_CRC_SEED, "123456789", 9), 0xe3069283);
}

UNIT_TEST(damage_not_an_image)
{
	struct image image = {};

	image_bytes(&image, "#!/bin/sh\necho hello\n", 21);
	assert_int_equal(error_of(&image, 1), -EILSEQ);

	image_begin(&image, NULL);
	image.size = 0;
	assert_int_equal(error_of(&image, 0), -EILSEQ);

	add_filler(&image, "no image", TCHAN_FEED_MIN);
	image_begin(&image, NULL);
	assert_int_equal(error_of(&image, 4096), -EILSEQ);

	add_filler(&image, "no image", TCHAN_FEED_MIN - sizeof(u64));
	image_begin(&image, NULL);
	assert_int_equal(error_of(&image, 4096), 0);
}

UNIT_TEST(damage_newer_version_is_refused)
{
	struct reading reading = {};
	struct image image = {};

	image_chunk(&image, TCHAN_CHUNK_START, TCHAN_FORMAT_VERSION + 1, NULL, 0);
	reading_take(&reading, &image, true);
	assert_int_equal(reading.error, -EPROTONOSUPPORT);
	assert_int_equal(tchan_decoder_version(reading.decoder), TCHAN_FORMAT_VERSION + 1);
	reading_free(&reading);
}

UNIT_TEST(damage_is_told_once_for_each_stretch)
{
	struct tchan_damage recovered = { .blocks = 2, .entries = 1 };
	struct image image = {};

	image_begin(&image, NULL);
	image.data[0] ^= 1;
	add_filler(&image, "no image", 3 * TCHAN_FEED_MIN);
	image_chunk(&image, 999, 0, "an unknown type", 15);
	image_chunk(&image, TCHAN_CHUNK_DAMAGE, 0, &recovered, sizeof(recovered));
	image_numbers(&image, 0, 0, 100, 1);
	unit_expect(&image, "0 16 damaged bytes skipped; 0 393216 damaged bytes skipped; "
		    "0 2 damaged blocks skipped; 0 1 damaged definition skipped; 100/0 n=0; ");
}

UNIT_TEST(damage_does_not_expose_a_forged_chunk)
{
	struct image image = {}, forged = {};
	size_t offset;

	image_numbers(&forged, 9, 0, 100, PER_BLOCK);
	image_begin(&image, NULL);
	offset = image_chunk(&image, 999, 0, forged.data, forged.size);
	image.data[offset + offsetof(struct tchan_chunk, id)] ^= 1;
	unit_expect(&image, "0 160 damaged bytes skipped; ");
	image_free(&forged);
}

UNIT_TEST(damage_of_false_heads_does_not_hide_what_follows)
{
	struct reading reading = {};
	struct image image = {};

	image_begin(&image, NULL);
	add_filler(&image, "TCHNTCHN", 1 << 20);
	for (u64 i = 0; i < 1000; i++)
		image_numbers(&image, 0, i, i, 1);
	reading_take(&reading, &image, true);
	assert_int_equal(reading.damage, 1);
	assert_int_equal(reading.records, 1000);
	reading_free(&reading);
}

/* Each block is followed by @spacer bytes of another chunk. Returns the offset of the first. */
static size_t build_plain(struct image *image, size_t spacer)
{
	static const u8 zeros[256];
	size_t start;

	image_begin(image, NULL);
	start = image->size;
	for (u64 i = 0; i < BLOCKS; i++) {
		image_numbers(image, 0, i * PER_BLOCK, 100 * i, PER_BLOCK);
		image_chunk(image, 999, 0, zeros, spacer - sizeof(struct tchan_chunk));
	}
	image_end(image);
	return start;
}

UNIT_TEST(damage_of_any_bit_costs_one_block)
{
	struct image image = {};
	/* With blocks 256 bytes apart, a flipped bit in a size points at a later chunk. */
	size_t second = build_plain(&image, 256 - 144) + 256;

	for (size_t bit = 0; bit < 144 * 8; bit++) {
		struct reading reading = { .step = bit % 50 };

		image.data[second + bit / 8] ^= 1 << bit % 8;
		reading_feed(&reading, &image, true);
		image.data[second + bit / 8] ^= 1 << bit % 8;
		assert_non_null(strstr(reading_output(&reading), " 144 damaged bytes"));
		assert_int_equal(reading.records, (BLOCKS - 1) * PER_BLOCK);
		assert_int_equal(reading.lost, PER_BLOCK);
		assert_true(reading.whole);
		reading_free(&reading);
	}
	image_free(&image);
}

UNIT_TEST(damage_cut_off_file_gives_what_it_holds)
{
	struct image image = {};
	size_t start = build_plain(&image, 16), size = image.size;

	for (image.size = sizeof(struct tchan_chunk); image.size <= size; image.size++) {
		size_t blocks = image.size < start ? 0 : (image.size - start + 16) / (144 + 16);
		struct reading reading = { .step = image.size % 50 };

		reading_feed(&reading, &image, true);
		assert_int_equal(reading.error, 0);
		assert_int_equal(reading.damage, 0);
		assert_int_equal(reading.records, blocks * PER_BLOCK);
		assert_int_equal(reading.whole, image.size == size);
		reading_free(&reading);
	}
	image_free(&image);
}

/* Every type of chunk and kind of argument. */
static void build_varied(struct image *image)
{
	static const char blobs[] = "\2\0hi\4\0\1\2\3\4\3\0\0\0\3\0abc\1\200f";
	static const u32 frames[] = { TCHAN_ID_FIRST_STACK + 1, TCHAN_ID_FIRST_STACK + 2, 7 };
	static const u32 words[] = { 0x2, 0, 11, 0, TCHAN_WARN, TCHAN_ID_FIRST_STACK, 10, 12 };
	struct tchan_site_def packed = {
		.flags = TCHAN_SITE_DYNAMIC | TCHAN_SITE_PACKED | TCHAN_SITE_STACK,
	};
	struct tchan_run run = { .frozen = TCHAN_FROZEN_USER, .evicted_records = 1 };
	struct block block;

	image_begin(image, &run);
	image_site(image, IMAGE_SITE + 1, &(struct tchan_site_def){}, "22022",
		   "%-8s %pI4 %*phC %pS\n");
	image_site(image, IMAGE_SITE + 2, &packed, "100010", "%#08x %+.3lld %c");
	image_object(image, IMAGE_SITE + 3, 0xab, "nic");
	image_frame(image, frames[0], IMAGE_SITE + 3, "nic_poll+0x1a/0x40 [nic]");
	image_frame(image, frames[1], 0, "?");
	image_chunk(image, TCHAN_CHUNK_STACK, TCHAN_ID_FIRST_STACK, frames, sizeof(frames));
	for (u32 i = 0; i < 4; i++) {
		block_begin(&block, i % 2, 10 * i, 100 * i);
		block_record(&block, IMAGE_SITE + 1, 1, blobs, sizeof(blobs) - 1);
		block_record(&block, IMAGE_SITE + 2, 2, words, sizeof(words));
		image_block(image, &block);
		block_numbers(&block, 2);
		image_more(image, &block);
		image_watermark(image, 100 * i);
	}
	image_total(image, &(struct tchan_ring_total){ .next = 99, .refused = 1 });
	image_chunk(image, TCHAN_CHUNK_DAMAGE, 0, &(u64){ 1 }, sizeof(u64));
	image_run(image, &run);
	image_end(image);
}

static void mutate(u8 *bytes, size_t size, unsigned int *seed)
{
	static const u8 telling[] = { 0, 1, 2, 0x7f, 0x80, 0xff, '%', '*', 'p', '\n' };
	u8 *byte = &bytes[rand_r(seed) % size];

	if (rand_r(seed) % 2)
		*byte ^= 1 << rand_r(seed) % 8;
	else
		*byte = telling[rand_r(seed) % sizeof(telling)];
}

/* The sanitizers and the assertions in reading.c are the rest of the verdict. */
static u64 read_both_ways(struct image *image, size_t step)
{
	struct reading at_once = { .lines = true }, in_steps = { .lines = true, .step = step };
	u64 records;

	reading_feed(&at_once, image, true);
	reading_take(&in_steps, image, true);
	assert_true(!at_once.error || at_once.error == -EPROTONOSUPPORT);
	assert_int_equal(at_once.error, in_steps.error);
	assert_int_equal(at_once.whole, in_steps.whole);
	assert_string_equal(reading_output(&at_once), reading_output(&in_steps));
	records = at_once.records;
	reading_free(&at_once);
	reading_free(&in_steps);
	return records;
}

UNIT_TEST(damage_seeded_raw)
{
	for (unsigned int round = 0; round < 2000; round++) {
		unsigned int seed = round, hits = 1 + round % 3;
		struct image image = {};

		build_varied(&image);
		for (unsigned int i = 0; i < hits; i++)
			mutate(image.data, image.size, &seed);
		/* A hit costs at most a block and its continuation: 4 of the 16 records. */
		assert_in_range(read_both_ways(&image, 1 + round % 200), 16 - 4 * hits, 16);
	}
}

UNIT_TEST(damage_seeded_behind_the_checks)
{
	const size_t head = sizeof(struct tchan_chunk);
	u64 records = 0;

	for (unsigned int round = 0; round < 4000; round++) {
		unsigned int seed = round;
		struct tchan_chunk *chunk;
		struct image image = {};

		build_varied(&image);
		for (size_t offset = 0; offset < image.size; offset += chunk->size) {
			chunk = (void *)(image.data + offset);
			while (chunk->size > head && rand_r(&seed) % 3 == 0)
				mutate(image.data + offset + head, chunk->size - head, &seed);
			if (rand_r(&seed) % 50 == 0)
				chunk->type = rand_r(&seed) % (TCHAN_CHUNK_BANK + 2);
			image_reseal(&image, offset);
		}
		records += read_both_ways(&image, 1 + round % 200);
	}
	/* Or the checks stopped the damage, and the parsers never met it. */
	assert_true(records > 4000 * 16 / 3);
}
