/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The pages of a refuge, which has copies of a channel's errors and warnings. A reader gets each
 * copy as a block of one record, under the number that the record has in its ring. So decoders know
 * nothing of refuges, and still count every loss. Any context.
 */
#ifndef _TCHAN_LIB_REFUGE_H
#define _TCHAN_LIB_REFUGE_H

#include "chunk.h"

#define TCHAN_REFUGE_START	(sizeof(struct tchan_chunk) + sizeof(struct tchan_refuge_def))
#define TCHAN_REFUGE_ROOM	(TCHAN_BLOCK_SIZE - TCHAN_REFUGE_START)
#define TCHAN_REFUGE_ENTRIES	(TCHAN_REFUGE_ROOM / sizeof(struct tchan_refuge_entry))

/* Whether a page of TCHAN_BLOCK_SIZE bytes starts as that of a refuge does. */
static inline bool tchan_is_refuge(const void *page)
{
	const struct tchan_chunk *chunk = page;

	return chunk->type == TCHAN_CHUNK_REFUGE && chunk->size == TCHAN_REFUGE_START &&
	       tchan_chunk_intact(chunk, TCHAN_BLOCK_SIZE);
}

static inline const struct tchan_refuge_def *tchan_refuge_def_of(const void *page)
{
	return page + sizeof(struct tchan_chunk);
}

u32 tchan_refuge_check(const struct tchan_refuge_entry *entry, const void *payload);

/**
 * struct tchan_refugee - what looks like an entry of a page, which may be changing meanwhile
 * @entry: a copy, whose payload lies within the page
 * @payload: in the page
 * @offset: of the entry in the page
 */
struct tchan_refugee {
	struct tchan_refuge_entry entry;
	const void *payload;
	size_t offset;
};

/* Fills in @found from @offset. Returns false if nothing like an entry is there. */
bool tchan_refugee_at(const void *page, size_t offset, struct tchan_refugee *found);

/* Moves @found to the next such place after its @offset. Returns false if there is none. */
bool tchan_refugee_next(const void *page, struct tchan_refugee *found);

/* This also visits what newer entries have partly overwritten. */
#define tchan_for_each_refugee(found, page) \
	for ((found)->offset = 0; tchan_refugee_next(page, found);)

static inline bool tchan_refugee_intact(const struct tchan_refugee *found)
{
	return found->entry.check == tchan_refuge_check(&found->entry, found->payload);
}

/* Makes a block of an entry in @page. Returns its size, or 0 if the entry is not intact. */
size_t tchan_refugee_to_block(const void *page, const struct tchan_refugee *found,
			      struct tchan_block *block);

/* Drops the entries that are later than @until_ns from a copy of a page. False if none is left. */
bool tchan_refuge_cut(void *page, u64 until_ns);

#endif /* _TCHAN_LIB_REFUGE_H */
