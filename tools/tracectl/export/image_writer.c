// SPDX-License-Identifier: GPL-2.0
/*
 * The sink that writes an image. It counts lost records from the headers of blocks, and
 * decodes no record.
 */
#include <sys/param.h>

#include "kernel/channels.h"
#include "util/arith.h"
#include "util/map.h"
#include "util/message.h"
#include "util/output.h"
#include "image_writer.h"

/*
 * A watermark may trail the last records by a read or two, so this many are written after
 * them. Further watermarks of an idle stream would only fill the disk.
 */
#define IDLE_WATERMARKS 25

/* Whether the channel with the id @channel is to be written. */
struct selection {
	u64 channel;
	bool selected;
};

/**
 * struct ring - how far one CPU's part of a channel has been copied
 * @key: the channel's id and the CPU
 * @first: the number of the first record in its last block
 * @next: the first number that is neither copied nor counted as lost
 */
struct ring {
	u64 key;
	u64 first;
	u64 next;
};

struct writer {
	struct sink sink;
	const struct words *patterns;
	struct map selections;
	struct map rings;
	u64 lost;
	u64 idle_watermarks;
	struct buffer skipped_watermark;
};

static const struct map_type selection_map = {
	.item_size = sizeof(struct selection),
	.compare = compare_leading_u64,
};

static const struct map_type ring_map = {
	.item_size = sizeof(struct ring),
	.compare = compare_leading_u64,
};

static struct selection *selection_of(struct writer *writer, const struct tchan_chunk *chunk)
{
	const struct selection key = { .channel = chunk->id };

	return map_find_or_add(&writer->selections, &selection_map, &key);
}

static struct ring *ring_of(struct writer *writer, const struct tchan_chunk *chunk, u32 cpu)
{
	const struct ring key = { .key = (u64)chunk->id << 32 | cpu };

	return map_find_or_add(&writer->rings, &ring_map, &key);
}

static void forget_image(struct writer *writer)
{
	map_clear(&writer->selections, &selection_map);
	map_clear(&writer->rings, &ring_map);
}

static bool define_channel(struct writer *writer, const struct tchan_chunk *chunk)
{
	const struct tchan_channel_def *def = (const void *)(chunk + 1);
	size_t size = chunk->size - sizeof(*chunk);
	struct selection *selection = selection_of(writer, chunk);

	selection->selected = size > sizeof(*def) && memchr(def->names, 0, size - sizeof(*def)) &&
			      patterns_select(writer->patterns, def->names);
	return selection->selected;
}

static void skip_to(struct writer *writer, struct ring *ring, u64 from, u64 number)
{
	ring->next = MAX(ring->next, from);
	if (number > ring->next) {
		writer->lost += number - ring->next;
		ring->next = number;
	}
}

static void copied_up_to(struct ring *ring, u64 commit)
{
	ring->next = MAX(ring->next, ring->first + TCHAN_COMMIT_RECORDS(commit));
}

static void count_loss(struct writer *writer, const struct tchan_chunk *chunk)
{
	const struct tchan_block_start *start = (const void *)(chunk + 1);
	const struct tchan_block_more *more = (const void *)(chunk + 1);
	const struct tchan_ring_total *total = (const void *)(chunk + 1);
	size_t size = chunk->size - sizeof(*chunk);
	struct ring *ring;

	if (chunk->type == TCHAN_CHUNK_BLOCK && size >= sizeof(*start)) {
		ring = ring_of(writer, chunk, start->block.cpu);
		ring->first = start->block.first;
		skip_to(writer, ring, start->from, ring->first);
		copied_up_to(ring, start->block.commit);
	} else if (chunk->type == TCHAN_CHUNK_MORE && size >= sizeof(*more)) {
		ring = ring_of(writer, chunk, more->cpu);
		copied_up_to(ring, more->commit);
	} else if (chunk->type == TCHAN_CHUNK_TOTAL && size >= sizeof(*total)) {
		skip_to(writer, ring_of(writer, chunk, total->cpu), total->from, total->next);
	}
}

static void write_chunk(struct sink *sink, const struct tchan_chunk *chunk)
{
	struct writer *writer = (struct writer *)sink;

	switch (chunk->type) {
	case TCHAN_CHUNK_START:
		forget_image(writer);
		break;
	case TCHAN_CHUNK_CHANNEL:
		if (!define_channel(writer, chunk))
			return;
		break;
	case TCHAN_CHUNK_BLOCK:
	case TCHAN_CHUNK_MORE:
	case TCHAN_CHUNK_TOTAL:
		if (writer->patterns->count && !selection_of(writer, chunk)->selected)
			return;
		count_loss(writer, chunk);
		break;
	case TCHAN_CHUNK_WATERMARK:
		writer->skipped_watermark.length = 0;
		if (writer->idle_watermarks++ < IDLE_WATERMARKS)
			output_write(chunk, chunk->size);
		else
			buffer_append(&writer->skipped_watermark, chunk, chunk->size);
		return;
	case TCHAN_CHUNK_END:
		/* The last watermark says when the image was taken, so it is always written. */
		if (writer->skipped_watermark.length)
			output_write(writer->skipped_watermark.data,
				     writer->skipped_watermark.length);
		break;
	default:
		break;
	}
	writer->idle_watermarks = 0;
	writer->skipped_watermark.length = 0;
	output_write(chunk, chunk->size);
}

static void close_writer(struct sink *sink)
{
	struct writer *writer = (struct writer *)sink;

	output_flush();
	if (writer->lost)
		note("%llu %s lost; 'tracectl report' shows where", writer->lost,
		     writer->lost == 1 ? "record was" : "records were");
	forget_image(writer);
	free(writer->skipped_watermark.data);
	free(writer);
}

struct sink *image_writer_new(const struct words *patterns)
{
	struct writer *writer = need(calloc(1, sizeof(*writer)));

	writer->sink.is_binary = true;
	writer->sink.keeps_no_stacks = true;
	writer->sink.chunk = write_chunk;
	writer->sink.close = close_writer;
	writer->patterns = patterns;
	return &writer->sink;
}
