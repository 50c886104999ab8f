/* SPDX-License-Identifier: GPL-2.0 */
/* Making and checking chunks and blocks. Any context; pointers are 8-byte aligned. */
#ifndef _TCHAN_LIB_CHUNK_H
#define _TCHAN_LIB_CHUNK_H

#include "lib/text/platform.h"

struct tchan_walk_state;

static inline size_t tchan_chunk_size(size_t body)
{
	return ALIGN(sizeof(struct tchan_chunk) + body, TCHAN_CHUNK_ALIGN);
}

static inline size_t tchan_chunk_body_size(const struct tchan_chunk *chunk)
{
	return chunk->size - sizeof(*chunk);
}

/* The check that @chunk would have if its size were @size. */
u32 tchan_chunk_check(const struct tchan_chunk *chunk, size_t size);

/* Fills in the header and padding around @body bytes that already follow @chunk. */
void tchan_chunk_seal(struct tchan_chunk *chunk, enum tchan_chunk_type type, u32 id, size_t body);

/* Whether an undamaged chunk lies within the @room bytes at @chunk. */
bool tchan_chunk_intact(const struct tchan_chunk *chunk, size_t room);

static inline u64 tchan_block_commit(size_t bytes, size_t records, u32 check)
{
	return (u64)check << 32 | records << 16 | bytes;
}

/* The check of a block that holds no record yet. */
u32 tchan_block_seed(const struct tchan_block *block);

/*
 * Whether an undamaged block that starts with an anchor lies within @room bytes. If so, this
 * sets @end, unless that is NULL, to the state after the block's last byte.
 */
bool tchan_block_verify(const struct tchan_block *block, size_t room, struct tchan_walk_state *end);

static inline bool tchan_block_intact(const struct tchan_block *block, size_t room)
{
	return tchan_block_verify(block, room, NULL);
}

/* Ends a copy of a block before its first record that is later than @until_ns. False if empty. */
bool tchan_block_cut(struct tchan_block *block, u64 until_ns);

#endif /* _TCHAN_LIB_CHUNK_H */
