/* SPDX-License-Identifier: GPL-2.0 */
/* Chunks end to end in a buffer of fixed size, where they wait for a slow consumer. */
#ifndef _TCHAN_LIB_BATCH_H
#define _TCHAN_LIB_BATCH_H

#include "lib/text/platform.h"

/**
 * struct tchan_batch - a queue that is filled, and then emptied
 * @data: the buffer
 * @size: its size
 * @used: the bytes of all chunks
 * @taken: the bytes of those that have been popped
 */
struct tchan_batch {
	void *data;
	size_t size;
	size_t used;
	size_t taken;
};

/* Takes up to @size bytes, and fewer when memory is short. May sleep. */
int tchan_batch_init(struct tchan_batch *batch, size_t size);
void tchan_batch_exit(struct tchan_batch *batch);

/* Whether a chunk of @size would fit, with a few small ones. An empty batch takes any chunk. */
static inline bool tchan_batch_fits(const struct tchan_batch *batch, size_t size)
{
	return batch->size - batch->used >= size + TCHAN_BLOCK_SIZE;
}

/* The same for any chunk but a site. */
static inline bool tchan_batch_has_room(const struct tchan_batch *batch)
{
	return tchan_batch_fits(batch, TCHAN_BLOCK_SIZE);
}

/*
 * Adding a chunk in two steps: fill in the body at the place that the first returns, and
 * then commit it, or just leave it. As for the other ways to add one, there must be room.
 */
void *tchan_batch_body(const struct tchan_batch *batch);
void tchan_batch_commit(struct tchan_batch *batch, enum tchan_chunk_type type, u32 id, size_t size);

/* These return the copy of the body, which may still be changed. */
void *tchan_batch_add(struct tchan_batch *batch, enum tchan_chunk_type type, u32 id,
		      const void *body, size_t size);
void *tchan_batch_copy(struct tchan_batch *batch, const struct tchan_chunk *chunk);

/* The next chunk, or NULL. It stays the next until it is popped. */
const struct tchan_chunk *tchan_batch_peek(struct tchan_batch *batch);
void tchan_batch_pop(struct tchan_batch *batch);

static inline void tchan_batch_empty(struct tchan_batch *batch)
{
	batch->used = 0;
	batch->taken = 0;
}

#endif /* _TCHAN_LIB_BATCH_H */
