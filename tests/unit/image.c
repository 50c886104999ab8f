// SPDX-License-Identifier: GPL-2.0
#include <assert.h>
#include <stdint.h>

#include "image.h"

void image_free(struct image *image)
{
	free(image->data);
	*image = (struct image){};
}

static void *extend(struct image *image, size_t size)
{
	if (!image->data || image->size + size > image->capacity) {
		u8 *data;

		image->capacity = 2 * (image->size + size) + 1;
		data = realloc(image->data, image->capacity);
		assert(data);
		image->data = data;
	}
	image->size += size;
	return image->data + image->size - size;
}

void image_bytes(struct image *image, const void *bytes, size_t size)
{
	if (size)
		memcpy(extend(image, size), bytes, size);
}

/* Returns the offset for close_chunk(). The body is whatever is added until then. */
static size_t open_chunk(struct image *image)
{
	extend(image, sizeof(struct tchan_chunk));
	return image->size - sizeof(struct tchan_chunk);
}

static size_t close_chunk(struct image *image, size_t offset, enum tchan_chunk_type type, u32 id)
{
	size_t body = image->size - offset - sizeof(struct tchan_chunk);

	assert(tchan_chunk_size(body) <= UINT16_MAX);
	extend(image, offset + tchan_chunk_size(body) - image->size);
	tchan_chunk_seal((void *)(image->data + offset), type, id, body);
	return offset;
}

size_t image_chunk(struct image *image, enum tchan_chunk_type type, u32 id, const void *body,
		   size_t size)
{
	size_t offset = open_chunk(image);

	image_bytes(image, body, size);
	return close_chunk(image, offset, type, id);
}

void image_begin(struct image *image, const struct tchan_run *run)
{
	image_chunk(image, TCHAN_CHUNK_START, TCHAN_FORMAT_VERSION, NULL, 0);
	if (run)
		image_run(image, run);
	image_channel(image, IMAGE_CHANNEL, 0x3, "nic rx tx");
	image_site(image, IMAGE_SITE, &(struct tchan_site_def){ .mask = 0x1, .level = TCHAN_INFO },
		   "0", "n=%u");
}

size_t image_end(struct image *image)
{
	return image_chunk(image, TCHAN_CHUNK_END, 0, NULL, 0);
}

size_t image_run(struct image *image, const struct tchan_run *run)
{
	return image_chunk(image, TCHAN_CHUNK_RUN, 0, run, sizeof(*run));
}

size_t image_watermark(struct image *image, u64 time_ns)
{
	return image_chunk(image, TCHAN_CHUNK_WATERMARK, 0, &time_ns, sizeof(time_ns));
}

size_t image_total(struct image *image, const struct tchan_ring_total *total)
{
	return image_chunk(image, TCHAN_CHUNK_TOTAL, IMAGE_CHANNEL, total, sizeof(*total));
}

size_t image_channel(struct image *image, u32 id, u64 groups, const char *names)
{
	struct tchan_channel_def def = { .groups = groups };
	size_t offset = open_chunk(image);

	image_bytes(image, &def, sizeof(def));
	do {
		image_bytes(image, *names == ' ' ? "" : names, 1);
	} while (*names++);
	return close_chunk(image, offset, TCHAN_CHUNK_CHANNEL, id);
}

size_t image_site(struct image *image, u32 id, const struct tchan_site_def *def, const char *kinds,
		  const char *text)
{
	static const char origin[] = "nic.c\0nic_poll\0nic", nowhere[] = "\0\0nic";
	struct tchan_site_def head = *def;
	size_t offset = open_chunk(image);

	head.nr_args = strlen(kinds);
	image_bytes(image, &head, sizeof(head));
	for (; *kinds; kinds++)
		*(u8 *)extend(image, 1) = *kinds - '0';
	image_bytes(image, text, strlen(text) + 1);
	if (def->type == TCHAN_SITE_TRACEPOINT)
		image_bytes(image, nowhere, sizeof(nowhere));
	else
		image_bytes(image, origin, sizeof(origin));
	return close_chunk(image, offset, TCHAN_CHUNK_SITE, id);
}

static size_t add_named(struct image *image, enum tchan_chunk_type type, u32 id, const void *head,
			size_t size, const char *name)
{
	size_t offset = open_chunk(image);

	image_bytes(image, head, size);
	image_bytes(image, name, strlen(name) + 1);
	return close_chunk(image, offset, type, id);
}

size_t image_object(struct image *image, u32 id, u8 build_id_byte, const char *name)
{
	struct tchan_object_def def;

	memset(def.build_id, build_id_byte, sizeof(def.build_id));
	return add_named(image, TCHAN_CHUNK_OBJECT, id, &def, sizeof(def), name);
}

size_t image_frame(struct image *image, u32 id, u32 object, const char *symbol)
{
	return add_named(image, TCHAN_CHUNK_FRAME, id, &object, sizeof(object), symbol);
}

static u64 commit_word(const struct tchan_block *head, const void *records, size_t size,
		       size_t count)
{
	return (u64)tchan_crc(tchan_block_seed(head), records, size) << 32 | count << 16 | size;
}

/* Adds a chunk of @head and the records from byte @from on. */
static size_t give(struct image *image, enum tchan_chunk_type type, const void *head, size_t size,
		   struct block *block, size_t from)
{
	size_t offset = open_chunk(image);

	image_bytes(image, head, size);
	image_bytes(image, block->records + from, block->size - from);
	block->given = block->size;
	return close_chunk(image, offset, type, block->start.block.channel);
}

size_t image_block(struct image *image, struct block *block)
{
	struct tchan_block *head = &block->start.block;

	head->commit = commit_word(head, block->records, block->size, block->count);
	return give(image, TCHAN_CHUNK_BLOCK, &block->start, sizeof(block->start), block, 0);
}

size_t image_more(struct image *image, struct block *block)
{
	const struct tchan_block *head = &block->start.block;
	struct tchan_block_more more = {
		.sequence = head->sequence,
		.commit = commit_word(head, block->records, block->size, block->count),
		.cpu = head->cpu,
		.offset = block->given,
	};

	return give(image, TCHAN_CHUNK_MORE, &more, sizeof(more), block, block->given);
}

size_t image_numbers(struct image *image, u32 cpu, u64 first, u64 time_ns, unsigned int count)
{
	struct block block;

	block_begin(&block, cpu, first, time_ns);
	block_numbers(&block, count);
	return image_block(image, &block);
}

void image_reseal(struct image *image, size_t offset)
{
	struct tchan_chunk *chunk = (void *)(image->data + offset);
	struct tchan_block_start *start = (void *)(chunk + 1);
	size_t body = tchan_chunk_body_size(chunk);

	if (chunk->type == TCHAN_CHUNK_BLOCK && body >= sizeof(*start)) {
		struct tchan_block *head = &start->block;
		size_t size = TCHAN_COMMIT_BYTES(head->commit);

		if (size <= body - sizeof(*start))
			head->commit = commit_word(head, start + 1, size,
						   TCHAN_COMMIT_RECORDS(head->commit));
	}
	tchan_chunk_seal(chunk, chunk->type, chunk->id, body);
}
