// SPDX-License-Identifier: GPL-2.0
#include "batch.h"
#include "chunk.h"

#define MIN_SIZE	(TCHAN_DEFINITION_MAX + TCHAN_BLOCK_SIZE)

int tchan_batch_init(struct tchan_batch *batch, size_t size)
{
	for (; size >= MIN_SIZE; size /= 2) {
		*batch = (struct tchan_batch){ .data = tchan_try_alloc(size), .size = size };
		if (batch->data)
			return 0;
	}
	return -ENOMEM;
}

void tchan_batch_exit(struct tchan_batch *batch)
{
	tchan_free(batch->data);
}

void *tchan_batch_body(const struct tchan_batch *batch)
{
	return batch->data + batch->used + sizeof(struct tchan_chunk);
}

void tchan_batch_commit(struct tchan_batch *batch, enum tchan_chunk_type type, u32 id, size_t size)
{
	struct tchan_chunk *chunk = batch->data + batch->used;

	*chunk = (struct tchan_chunk){ .type = type, .size = tchan_chunk_size(size), .id = id };
	memset(tchan_batch_body(batch) + size, 0, tchan_chunk_body_size(chunk) - size);
	batch->used += chunk->size;
}

void *tchan_batch_add(struct tchan_batch *batch, enum tchan_chunk_type type, u32 id,
		      const void *body, size_t size)
{
	void *copy = tchan_batch_body(batch);

	if (size)
		memcpy(copy, body, size);
	tchan_batch_commit(batch, type, id, size);
	return copy;
}

void *tchan_batch_copy(struct tchan_batch *batch, const struct tchan_chunk *chunk)
{
	return tchan_batch_add(batch, chunk->type, chunk->id, chunk + 1,
			       tchan_chunk_body_size(chunk));
}

/* A chunk gets its check only now, so that the rings are copied before writers overwrite them. */
const struct tchan_chunk *tchan_batch_peek(struct tchan_batch *batch)
{
	struct tchan_chunk *chunk = batch->data + batch->taken;

	if (batch->taken == batch->used)
		return NULL;
	if (!chunk->sync)
		tchan_chunk_seal(chunk, chunk->type, chunk->id, tchan_chunk_body_size(chunk));
	return chunk;
}

void tchan_batch_pop(struct tchan_batch *batch)
{
	const struct tchan_chunk *chunk = batch->data + batch->taken;

	batch->taken += chunk->size;
	if (batch->taken == batch->used)
		tchan_batch_empty(batch);
}
