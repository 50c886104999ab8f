// SPDX-License-Identifier: GPL-2.0
/*
 * A part is made blank when it is first named, and filled in when its definition
 * comes. So a record's stack costs one search, and damage leaves only blanks.
 */
#include "lib/image/chunk.h"
#include "stacks.h"

struct part {
	struct tchan_node node;
	union {
		struct tchan_object_info object;
		struct tchan_frame_info frame;
		struct tchan_stack_info stack;
	};
};

static u64 part_key(enum tchan_chunk_type type, u32 id)
{
	return (u64)type << 32 | id;
}

static struct part *find_or_add(struct tchan_catalog *catalog, enum tchan_chunk_type type, u32 id,
				int *err)
{
	struct tchan_node **link = tchan_node_link(&catalog->stack_parts, part_key(type, id));
	struct part *part = (struct part *)*link;

	if (part)
		return part;
	part = tchan_store_alloc(&catalog->stacks, sizeof(*part), err);
	if (part) {
		part->node.key = part_key(type, id);
		*link = &part->node;
	}
	return part;
}

/* Copies the string that follows @header bytes of the body. */
static const char *keep_string(struct tchan_catalog *catalog, const struct tchan_chunk *chunk,
			       size_t header, int *err)
{
	const char *body = (const char *)(chunk + 1), *end;
	size_t size = tchan_chunk_body_size(chunk);
	char *copy;

	end = size > header ? memchr(body + header, 0, size - header) : NULL;
	if (!end) {
		*err = -EBADMSG;
		return NULL;
	}
	size = end + 1 - (body + header);
	copy = tchan_store_alloc(&catalog->stacks, size, err);
	return copy ? memcpy(copy, body + header, size) : NULL;
}

static int define_object(struct tchan_catalog *catalog, const struct tchan_chunk *chunk,
			 struct tchan_object_info *object)
{
	const struct tchan_object_def *def = (const void *)(chunk + 1);
	int err = 0;

	if (object->name)
		return 0;
	object->name = keep_string(catalog, chunk, sizeof(*def), &err);
	if (object->name)
		memcpy(object->build_id, def->build_id, sizeof(object->build_id));
	return err;
}

static int define_frame(struct tchan_catalog *catalog, const struct tchan_chunk *chunk,
			struct tchan_frame_info *frame)
{
	const struct tchan_frame_def *def = (const void *)(chunk + 1);
	struct part *object;
	int err = 0;

	if (frame->symbol)
		return 0;
	frame->symbol = keep_string(catalog, chunk, sizeof(*def), &err);
	if (!frame->symbol || !def->object)
		return err;
	object = find_or_add(catalog, TCHAN_CHUNK_OBJECT, def->object, &err);
	if (object)
		frame->object = &object->object;
	return err;
}

static int define_stack(struct tchan_catalog *catalog, const struct tchan_chunk *chunk,
			struct tchan_stack_info *stack)
{
	size_t room = tchan_chunk_body_size(chunk) / sizeof(u32), count = 0, i;
	const u32 *ids = (const void *)(chunk + 1);
	const struct tchan_frame_info **frames;
	int err = 0;

	if (stack->nr_frames)
		return 0;
	while (count < room && ids[count])
		count++;
	if (!count || count > TCHAN_MAX_FRAMES)
		return -EBADMSG;
	frames = tchan_store_alloc(&catalog->stacks, count * sizeof(void *), &err);
	if (!frames)
		return err;
	for (i = 0; i < count; i++) {
		struct part *frame = find_or_add(catalog, TCHAN_CHUNK_FRAME, ids[i], &err);

		if (!frame)
			return err;
		frames[i] = &frame->frame;
	}
	stack->frames = frames;
	stack->nr_frames = count;
	return 0;
}

int tchan_catalog_add_stack_part(struct tchan_catalog *catalog, const struct tchan_chunk *chunk)
{
	int err = 0;
	struct part *part = find_or_add(catalog, chunk->type, chunk->id, &err);

	if (!part)
		return err;
	if (chunk->type == TCHAN_CHUNK_OBJECT)
		return define_object(catalog, chunk, &part->object);
	if (chunk->type == TCHAN_CHUNK_FRAME)
		return define_frame(catalog, chunk, &part->frame);
	return define_stack(catalog, chunk, &part->stack);
}

const struct tchan_stack_info *tchan_catalog_stack(const struct tchan_catalog *catalog, u32 id)
{
	static const struct tchan_stack_info undefined, table_full = { .table_full = true };
	struct tchan_node *root = catalog->stack_parts;
	const struct part *part;

	if (id == TCHAN_STACK_NONE)
		return NULL;
	if (id == TCHAN_STACK_TABLE_FULL)
		return &table_full;
	part = (const struct part *)*tchan_node_link(&root, part_key(TCHAN_CHUNK_STACK, id));
	return part ? &part->stack : &undefined;
}
