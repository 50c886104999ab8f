// SPDX-License-Identifier: GPL-2.0
/* For the fuzzers whose input is an image, or becomes one. */
#include "lib/image/chunk.h"
#include "tracepoints/tracepoints.h"
#include "util/output.h"
#include "fuzz.h"
#include "images.h"

/*
 * Makes the @commit word's check fit the @size bytes of records at @bytes, which follow others
 * whose check is @check.
 */
static void reseal_commit(u64 *commit, u32 check, const void *bytes, size_t size)
{
	*commit = (u32)*commit | (u64)tchan_crc(check, bytes, size) << 32;
}

void fuzz_reseal_block(struct tchan_block *block, size_t room)
{
	const size_t size = TCHAN_COMMIT_BYTES(block->commit);

	if (size <= room)
		reseal_commit(&block->commit, tchan_block_seed(block), block + 1, size);
}

/* A MORE is taken to continue the latest block or MORE, whose commit word is in @last. */
static void reseal_records(struct tchan_chunk *chunk, u64 *last)
{
	struct tchan_block_start *start = (void *)(chunk + 1);
	struct tchan_block_more *more = (void *)(chunk + 1);
	const size_t room = tchan_chunk_body_size(chunk);

	if (chunk->type == TCHAN_CHUNK_BLOCK && room >= sizeof(*start)) {
		fuzz_reseal_block(&start->block, room - sizeof(*start));
		*last = start->block.commit;
	} else if (chunk->type == TCHAN_CHUNK_MORE && room >= sizeof(*more)) {
		const size_t size = (size_t)TCHAN_COMMIT_BYTES(more->commit) - more->offset;

		if (size <= room - sizeof(*more))
			reseal_commit(&more->commit, TCHAN_COMMIT_CHECK(*last), more + 1, size);
		*last = more->commit;
	}
}

void fuzz_reseal_chunks(u8 *data, size_t size)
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

void fuzz_read_image(struct reader *reader)
{
	reader->input_name = "the input";
	reader->output = "/dev/null";
	if (!setjmp(fuzz_refusal)) {
		reader_start(reader);
		reader_finish(reader);
		return;
	}
	/* tracectl would have exited. */
	output_divert(NULL);
	reader->sink->close(reader->sink);
	output_close();
	tracepoints_forget();
	tchan_decoder_free(reader->decoder);
	free(reader->unread.data);
}
