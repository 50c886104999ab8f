/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Chunks in the tables, which readers and a reset may see at any instruction. A place is
 * room for one chunk that is replaced now and then, by one writer at a time. Any context.
 */
#ifndef _TCHAN_PLACE_H
#define _TCHAN_PLACE_H

#include <linux/string.h>

#include "lib/recover/bank_layout.h"

/* For a chunk that somebody else may overwrite, so that its own size cannot be trusted. */
static inline void __tchan_chunk_publish(struct tchan_chunk *chunk, size_t size)
{
	const u64 check = tchan_chunk_check(chunk, size);

	/* The rest before the sync word and the check. Readers verify the check. */
	smp_store_release((u64 *)chunk, check << 32 | TCHAN_CHUNK_SYNC);
}

/* Finishes a chunk whose first 8 bytes are zero in one store, so that a reset tears nothing. */
static inline void tchan_chunk_publish(struct tchan_chunk *chunk)
{
	__tchan_chunk_publish(chunk, chunk->size);
}

/* Zeroes a chunk. Its size goes last, so that a reset finds an unfinished entry and no damage. */
static inline void tchan_chunk_erase(struct tchan_chunk *chunk, size_t size)
{
	u64 *words = (u64 *)chunk;

	WRITE_ONCE(words[0], 0);
	barrier();
	memset(words + 2, 0, size - sizeof(*chunk));
	barrier();
	WRITE_ONCE(words[1], 0);
}

/* NULL empties the place. While it changes, it looks to recovery like an unfinished entry. */
static __always_inline void tchan_place_post(struct tchan_chunk *chunk, enum tchan_chunk_type type,
					     u32 id, const void *body, size_t size)
{
	WRITE_ONCE(*(u64 *)chunk, 0);
	if (!body)
		return;
	WRITE_ONCE(chunk->size, sizeof(*chunk) + size);
	barrier();
	chunk->type = type;
	chunk->id = id;
	memcpy(chunk + 1, body, size);
	__tchan_chunk_publish(chunk, sizeof(*chunk) + size);
}

/* Copies the @size bytes of a place. False if it is empty, or changes too fast to be read. */
static inline bool tchan_place_read(const struct tchan_chunk *place, size_t size, void *copy)
{
	unsigned int attempts = 3;

	/* A place that has never been used has no size. */
	while (READ_ONCE(place->size) && attempts--) {
		/* The check tells whether it changed meanwhile. */
		data_race(memcpy(copy, (const void *)place, size));
		if (tchan_chunk_intact(copy, size))
			return true;
	}
	return false;
}

#endif /* _TCHAN_PLACE_H */
