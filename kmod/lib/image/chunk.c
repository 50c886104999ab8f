// SPDX-License-Identifier: GPL-2.0
#include "chunk.h"
#include "walk.h"

u32 tchan_chunk_check(const struct tchan_chunk *chunk, size_t size)
{
	struct tchan_chunk header = { .type = chunk->type, .size = size, .id = chunk->id };
	size_t start = offsetof(struct tchan_chunk, type);
	u32 check = tchan_crc(TCHAN_CRC_SEED, (const u8 *)&header + start, sizeof(header) - start);

	return tchan_crc(check, chunk + 1, size - sizeof(header));
}

void tchan_chunk_seal(struct tchan_chunk *chunk, enum tchan_chunk_type type, u32 id, size_t body)
{
	size_t size = tchan_chunk_size(body);
	u8 *padding = (u8 *)(chunk + 1) + body;

	memset(padding, 0, size - sizeof(*chunk) - body);
	chunk->sync = TCHAN_CHUNK_SYNC;
	chunk->type = type;
	chunk->size = size;
	chunk->id = id;
	chunk->check = tchan_chunk_check(chunk, size);
}

bool tchan_chunk_intact(const struct tchan_chunk *chunk, size_t room)
{
	if (room < sizeof(*chunk) || chunk->sync != TCHAN_CHUNK_SYNC)
		return false;
	if (chunk->size < sizeof(*chunk) || chunk->size > room || chunk->size % TCHAN_CHUNK_ALIGN)
		return false;
	return chunk->check == tchan_chunk_check(chunk, chunk->size);
}

u32 tchan_block_seed(const struct tchan_block *block)
{
	size_t start = sizeof(block->commit);

	return tchan_crc(TCHAN_CRC_SEED, (const u8 *)block + start, sizeof(*block) - start);
}

bool tchan_block_verify(const struct tchan_block *block, size_t room, struct tchan_walk_state *end)
{
	struct tchan_walk walk;
	size_t size;
	u64 commit;

	if (room < sizeof(*block))
		return false;
	commit = block->commit;
	size = TCHAN_COMMIT_BYTES(commit);
	if (size > TCHAN_BLOCK_DATA || size > room - sizeof(*block) ||
	    !tchan_block_starts_well(block) ||
	    tchan_crc(tchan_block_seed(block), block + 1, size) != TCHAN_COMMIT_CHECK(commit))
		return false;
	walk = tchan_walk_of_block(block, NULL);
	if (!tchan_walk_is_intact(&walk, TCHAN_COMMIT_RECORDS(commit)))
		return false;
	if (end)
		*end = walk.state;
	return true;
}

bool tchan_block_cut(struct tchan_block *block, u64 until_ns)
{
	size_t bytes = 0, records = 0, seen = 0;
	struct tchan_walk walk;

	/* A record may be a little earlier than one that interrupted it, and come after that. */
	tchan_for_each_record(walk, block, NULL) {
		seen++;
		if (walk.record.time_ns <= until_ns) {
			bytes = walk.at - (const u8 *)(block + 1);
			records = seen;
		}
	}
	if (records == seen)
		return true;
	block->commit = tchan_block_commit(bytes, records,
					   tchan_crc(tchan_block_seed(block), block + 1, bytes));
	return records;
}
