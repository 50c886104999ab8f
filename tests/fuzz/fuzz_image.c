// SPDX-License-Identifier: GPL-2.0
/* The decoder, and every analysis of what it gives. The input's last byte picks one. */
#include "export/chrome.h"
#include "input/reader.h"
#include "lib/image/chunk.h"
#include "locks/contention.h"
#include "print/printer.h"
#include "print/sections.h"
#include "stats/collector.h"
#include "threads/sink.h"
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

/* Without this, almost every mutation would end at a CRC. */
static void reseal(u8 *data, size_t size)
{
	for (size_t at = 0; at + sizeof(struct tchan_chunk) <= size;) {
		struct tchan_chunk *chunk = (void *)(data + at);
		struct tchan_block_start *start = (void *)(chunk + 1);
		struct tchan_block *block = &start->block;
		const size_t header_size = sizeof(*chunk) + sizeof(*start);

		if (chunk->sync != TCHAN_CHUNK_SYNC || chunk->size < sizeof(*chunk) ||
		    chunk->size > size - at || chunk->size % TCHAN_CHUNK_ALIGN) {
			at += TCHAN_CHUNK_ALIGN;
			continue;
		}
		if (chunk->type == TCHAN_CHUNK_BLOCK && chunk->size >= header_size &&
		    TCHAN_COMMIT_BYTES(block->commit) <= chunk->size - header_size)
			block->commit = (u32)block->commit |
					(u64)tchan_crc(tchan_block_seed(block), block + 1,
						       TCHAN_COMMIT_BYTES(block->commit)) << 32;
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
	tchan_decoder_free(reader.decoder);
	free(reader.unread.data);
	return 0;
}
