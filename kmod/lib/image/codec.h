/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bytes of records: putting them into a block, and taking them out again.
 *
 * A record is a header of 8 bytes and a payload. The payload is the call's arguments, without
 * alignment, then padding to 4 bytes, and then perhaps the id of a stack. A note has the same
 * form, and says when and by whom the records after it were written.
 *
 * For speed, two steps are taken elsewhere. Where all arguments are integers, the compiler packs
 * them at the call site: see __tchan_call() in <linux/tracechan/site.h>. And the fast path,
 * tchan_ring_append(), stores a header from here and its payload a word at a time.
 *
 * This is inline because the writer's cost is counted in instructions. Any context.
 */
#ifndef _TCHAN_LIB_CODEC_H
#define _TCHAN_LIB_CODEC_H

#include "lib/text/platform.h"

/* Writing a payload. Each function returns the bytes that it has added at @to. */

/* @kind is TCHAN_ARG_32 or TCHAN_ARG_64. Either way, 8 bytes are overwritten. */
static __always_inline size_t tchan_put_integer(u8 *to, size_t kind, u64 value)
{
	tchan_store(to, value, sizeof(u64));
	return sizeof(u32) + kind * sizeof(u32);
}

/* A blob's bytes are copied here first, since their number is not known until then. */
static __always_inline u8 *tchan_blob_place(u8 *to)
{
	return to + sizeof(u16);
}

/* Completes that blob. @flags are TCHAN_BLOB_CUT and TCHAN_BLOB_TEXT. */
static __always_inline size_t tchan_put_blob(u8 *to, size_t length, u16 flags)
{
	tchan_store(to, length | flags, sizeof(u16));
	return sizeof(u16) + length;
}

/* Ends a payload of @size bytes, and returns its padded size. 4 bytes are overwritten. */
static __always_inline size_t tchan_pad_payload(u8 *payload, size_t size)
{
	tchan_store(payload + size, 0, sizeof(u32));
	return ALIGN(size, sizeof(u32));
}

/* Writing a record. Its header is handled as one word, with struct tchan_record's layout. */

/* The bits of a header that give the payload's @size, which is a multiple of 4. */
static __always_inline u64 tchan_header_size_bits(size_t size)
{
	return (u64)size << (32 - 2);
}

/* The header of a record of the site @id, or of a note, with a value of 0. */
static __always_inline u64 tchan_header_of(u32 id, size_t size)
{
	return (u64)(id << TCHAN_RECORD_SITE_SHIFT) << 32 | tchan_header_size_bits(size);
}

/*
 * Adds any @stack after the @size bytes of a padded @payload, and updates @size. Returns
 * @header as it has to be for that payload.
 */
static inline u64 tchan_finish_payload(u64 header, u8 *payload, size_t *size, u32 stack)
{
	header &= ~((u64)TCHAN_RECORD_WORDS << 32);
	if (stack != TCHAN_STACK_NONE) {
		tchan_store(payload + *size, stack, sizeof(stack));
		*size += sizeof(stack);
		header |= (u64)TCHAN_RECORD_STACK << 32;
	}
	return header | tchan_header_size_bits(*size);
}

#define TCHAN_ANCHOR_NOTE_SIZE	(sizeof(struct tchan_record) + sizeof(u64))
#define TCHAN_TASK_NOTE_SIZE	(sizeof(struct tchan_record) + TCHAN_COMM_SIZE)

/* The next three return the end of what they have written. A record's @value is its ticks. */
static __always_inline u8 *tchan_put_record(u8 *to, u64 header, u64 value, const void *payload,
					    size_t size)
{
	tchan_store(to, header | value, sizeof(header));
	memcpy(to + sizeof(header), payload, size);
	return to + sizeof(header) + size;
}

static __always_inline u8 *tchan_put_anchor_note(u8 *to, u64 time_ns, u32 scale)
{
	return tchan_put_record(to, tchan_header_of(TCHAN_ID_ANCHOR, sizeof(time_ns)), scale,
				&time_ns, sizeof(time_ns));
}

static __always_inline u8 *tchan_put_task_note(u8 *to, enum tchan_context context, u32 pid,
					       const void *comm)
{
	return tchan_put_record(to, tchan_header_of(TCHAN_ID_TASK + context, TCHAN_COMM_SIZE), pid,
				comm, TCHAN_COMM_SIZE);
}

/* Reading records. Nothing here goes outside the bytes that it was given, whatever they hold. */

static inline u32 tchan_record_id(const struct tchan_record *record)
{
	return record->head >> TCHAN_RECORD_SITE_SHIFT;
}

/**
 * struct tchan_walk - a place among one ring's records; starts zeroed
 * @record: the current record, which is never a note
 * @at: the record or note after it
 * @end: the end of the bytes
 * @anchor_ns: the time in the latest anchor note
 * @scale: the scale in that note
 * @pid: the thread id in the latest task note
 * @context: the context in that note
 * @comm: the name in that note. It is a copy, since the note's bytes may be freed.
 */
struct tchan_walk {
	const struct tchan_record *record;
	const u8 *at;
	const u8 *end;
	u64 anchor_ns;
	u32 scale;
	u32 pid;
	enum tchan_context context;
	char comm[TCHAN_COMM_SIZE];
};

/* Gives @walk the next @size bytes of records, which are 4-byte aligned. Earlier notes hold. */
static inline void tchan_walk_feed(struct tchan_walk *walk, const void *records, size_t size)
{
	walk->at = records;
	walk->end = walk->at + size;
}

/* Returns false if a note of a known kind is too short. Notes of other kinds are skipped. */
static __always_inline bool tchan_walk_take_note(struct tchan_walk *walk,
						 const struct tchan_record *note, size_t size)
{
	const u32 id = tchan_record_id(note);

	if (id == TCHAN_ID_ANCHOR) {
		if (size < TCHAN_ANCHOR_NOTE_SIZE)
			return false;
		walk->anchor_ns = tchan_load(note + 1, sizeof(u64));
		walk->scale = note->value;
	} else if (id >= TCHAN_ID_TASK && id <= TCHAN_ID_TASK + TCHAN_CONTEXT_NMI) {
		if (size < TCHAN_TASK_NOTE_SIZE)
			return false;
		walk->pid = note->value;
		walk->context = id - TCHAN_ID_TASK;
		memcpy(walk->comm, (const u8 *)(note + 1), sizeof(walk->comm));
	}
	return true;
}

/* Moves to the next record. Returns false at the end, or before the end at malformed bytes. */
static __always_inline bool tchan_walk_next(struct tchan_walk *walk)
{
	while ((size_t)(walk->end - walk->at) >= sizeof(struct tchan_record)) {
		const struct tchan_record *record = (const void *)walk->at;
		const size_t size = sizeof(*record) + (record->head & TCHAN_RECORD_WORDS) * 4;
		const bool is_note = tchan_record_id(record) < TCHAN_ID_FIRST_SITE;

		if (size > (size_t)(walk->end - walk->at) ||
		    (is_note && !tchan_walk_take_note(walk, record, size)))
			break;
		walk->at += size;
		if (!is_note) {
			walk->record = record;
			return true;
		}
	}
	return false;
}

/* The current record's time, in CLOCK_MONOTONIC. */
static inline u64 tchan_walk_time(const struct tchan_walk *walk)
{
	return walk->anchor_ns + ((u64)walk->record->value * walk->scale >> TCHAN_SCALE_SHIFT);
}

/* Returns the bytes of the current record's arguments, and sets @stack if an id follows them. */
static inline size_t tchan_walk_arguments(const struct tchan_walk *walk, u32 *stack)
{
	const size_t size = walk->at - (const u8 *)(walk->record + 1);

	if (!(walk->record->head & TCHAN_RECORD_STACK) || !size)
		return size;
	*stack = tchan_load(walk->at - sizeof(*stack), sizeof(*stack));
	return size - sizeof(*stack);
}

/* Whether the records at @first start with an anchor note, as those of a block must. */
static inline bool tchan_starts_with_anchor(const struct tchan_record *first)
{
	return tchan_record_id(first) == TCHAN_ID_ANCHOR;
}

/* The time in the anchor note that @block starts with. The rest of the block is not read. */
static inline u64 tchan_block_time(const struct tchan_block *block)
{
	return tchan_load((const u8 *)(block + 1) + sizeof(struct tchan_record), sizeof(u64));
}

struct tchan_walk tchan_walk_of_block(const struct tchan_block *block);

#define tchan_for_each_record(walk, block) \
	for ((walk) = tchan_walk_of_block(block); tchan_walk_next(&(walk));)

/* Whether exactly @count records, and any well-formed notes, fill the @size bytes. */
bool tchan_records_intact(const void *records, size_t size, size_t count);

/* Reading a payload. */

/**
 * struct tchan_arg - one stored argument
 * @value: an integer, zero-extended; for a blob, its word of TCHAN_BLOB_*
 * @bytes: a blob's, or NULL for an integer
 */
struct tchan_arg {
	u64 value;
	const u8 *bytes;
};

static inline size_t tchan_blob_length(const struct tchan_arg *blob)
{
	return blob->value & TCHAN_BLOB_LENGTH;
}

/**
 * struct tchan_payload - a payload whose arguments are being taken in order
 * @bytes: its start
 * @size: its size
 * @offsets: where the next 32-bit and 64-bit argument are; unless @packed, only the first counts
 * @taken: how many arguments have been taken
 * @packed: as TCHAN_SITE_PACKED
 */
struct tchan_payload {
	const u8 *bytes;
	size_t size;
	size_t offsets[2];
	unsigned int taken;
	bool packed;
};

static inline bool tchan_take_bytes(struct tchan_payload *payload, size_t *offset, size_t size,
				    u64 *value)
{
	if (*offset + size > payload->size)
		return false;
	*value = tchan_load(payload->bytes + *offset, size);
	*offset += size;
	return true;
}

/* Takes the next argument, of enum tchan_arg_kind @kind. Returns false if it does not fit. */
static inline bool tchan_take_arg(struct tchan_payload *payload, u8 kind, struct tchan_arg *arg)
{
	size_t *offset = &payload->offsets[payload->packed ? kind : 0];

	payload->taken++;
	arg->bytes = NULL;
	if (kind == TCHAN_ARG_32)
		return tchan_take_bytes(payload, offset, sizeof(u32), &arg->value);
	if (kind == TCHAN_ARG_64)
		return tchan_take_bytes(payload, offset, sizeof(u64), &arg->value);
	if (!tchan_take_bytes(payload, offset, sizeof(u16), &arg->value))
		return false;
	arg->bytes = payload->bytes + *offset;
	*offset += tchan_blob_length(arg);
	return *offset <= payload->size;
}

#endif /* _TCHAN_LIB_CODEC_H */
