// SPDX-License-Identifier: GPL-2.0
/* The decoder, and every analysis of what it gives. The input's last byte picks one. */
#include "blame/contention.h"
#include "export/chrome.h"
#include "input/reader.h"
#include "lib/image/chunk.h"
#include "print/printer.h"
#include "print/sections.h"
#include "stats/collector.h"
#include "threads/sink.h"
#include "tracepoints/tracepoints.h"
#include "util/output.h"
#include "fuzz.h"

static struct sink *choose_sink(const struct reader *reader, u8 choice)
{
	static struct blame_options blame = {
		.keys = { BLAME_LOCK, BLAME_WAITER_STACK, BLAME_HOLDER }, .nr_keys = 3,
	};
	static const struct layout_options layout;
	static struct threads_view view;
	const bool json = choice & 1;

	switch (choice / 2 % 6) {
	case 0:
		return print_sink_new(json, &layout);
	case 1:
		return sections_sink_new(json, &layout, true);
	case 2:
		return stats_sink_new(json, 10);
	case 3:
		return chrome_sink_new();
	case 4:
		blame.format = json ? BLAME_JSON : choice & 0x80 ? BLAME_FOLDED : BLAME_TEXT;
		return contention_sink_new(&blame);
	default:
		view.json = json;
		return threads_sink_new(reader, &view);
	}
}

/*
 * Makes the @commit word's check fit the @size bytes of records at @bytes, which follow others
 * whose check is @check.
 */
static void reseal_commit(u64 *commit, u32 check, const void *bytes, size_t size)
{
	*commit = (u32)*commit | (u64)tchan_crc(check, bytes, size) << 32;
}

/* A MORE is taken to continue the latest block or MORE, whose commit word is in @last. */
static void reseal_records(struct tchan_chunk *chunk, u64 *last)
{
	struct tchan_block_start *start = (void *)(chunk + 1);
	struct tchan_block_more *more = (void *)(chunk + 1);
	const size_t room = tchan_chunk_body_size(chunk);

	if (chunk->type == TCHAN_CHUNK_BLOCK && room >= sizeof(*start)) {
		struct tchan_block *block = &start->block;
		const size_t size = TCHAN_COMMIT_BYTES(block->commit);

		if (size <= room - sizeof(*start))
			reseal_commit(&block->commit, tchan_block_seed(block), block + 1, size);
		*last = block->commit;
	} else if (chunk->type == TCHAN_CHUNK_MORE && room >= sizeof(*more)) {
		const size_t size = (size_t)TCHAN_COMMIT_BYTES(more->commit) - more->offset;

		if (size <= room - sizeof(*more))
			reseal_commit(&more->commit, TCHAN_COMMIT_CHECK(*last), more + 1, size);
		*last = more->commit;
	}
}

/* Without this, almost every mutation would end at a CRC. */
static void reseal(u8 *data, size_t size)
{
	u64 last_commit = 0;

	for (size_t at = 0; at + sizeof(struct tchan_chunk) <= size;) {
		struct tchan_chunk *chunk = (void *)(data + at);

		if (chunk->sync != TCHAN_CHUNK_SYNC || chunk->size < sizeof(*chunk) ||
		    chunk->size > size - at || chunk->size % TCHAN_CHUNK_ALIGN) {
			at += TCHAN_CHUNK_ALIGN;
			continue;
		}
		reseal_records(chunk, &last_commit);
		chunk->check = tchan_chunk_check(chunk, chunk->size);
		at += chunk->size;
	}
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct reader reader;

	if (!size)
		return 0;
	reader = (struct reader){ .input_name = "the input", .output = "/dev/null" };
	buffer_append(&reader.unread, data, size - 1);
	reseal(reader.unread.data, reader.unread.length);
	reader.sink = choose_sink(&reader, data[size - 1]);
	if (!setjmp(fuzz_refusal)) {
		reader_start(&reader);
		reader_finish(&reader);
		return 0;
	}
	/* tracectl would have exited. */
	output_divert(NULL);
	reader.sink->close(reader.sink);
	output_close();
	tracepoints_forget();
	tchan_decoder_free(reader.decoder);
	free(reader.unread.data);
	return 0;
}
