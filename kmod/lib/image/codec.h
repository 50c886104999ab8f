/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The bytes of records: putting them into a block, and taking their arguments out again.
 * walk.h finds the records in a block.
 *
 * A record is a head and a payload. The payload is the call's arguments, without alignment,
 * then padding to 4 bytes, and then perhaps the id of a stack.
 *
 * For speed, two steps are taken elsewhere. Where all arguments are integers, the compiler packs
 * them at the call site: see __tchan_call() in <linux/tracechan/store.h>. And the writer stores
 * the heads from here and their payloads with a pen, which adds each word to the block's check.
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

/* Writing a head. Sizes are those of padded payloads. */

/* A larger payload needs a long head. */
#define TCHAN_HEAD_MAX_SIZE	((TCHAN_HEAD_LONG - 1) * sizeof(u32))

/* The times that each form can hold are below these. */
#define TCHAN_SHORT_NS		BIT_ULL(32 - TCHAN_SHORT_NS_SHIFT)
#define TCHAN_FULL_NS		BIT_ULL(64 - TCHAN_FULL_NS_SHIFT)
#define TCHAN_LONG_NS		(TCHAN_FULL_NS << (32 - TCHAN_LONG_NS_SHIFT))

#define TCHAN_LONG_HEAD_SIZE	(sizeof(u64) + sizeof(u32))
#define TCHAN_ANCHOR_NOTE_SIZE	(sizeof(u32) + sizeof(u64))
#define TCHAN_ACTOR_NOTE_SIZE	(sizeof(u32) + sizeof(struct tchan_actor_note))

/* What the short and the full heads of the site @id have in common. */
static __always_inline u32 tchan_head_stem(u32 id, size_t size)
{
	return id << TCHAN_HEAD_ID_SHIFT | tchan_min(size / sizeof(u32), TCHAN_HEAD_LONG);
}

static __always_inline u32 tchan_stem_id(u32 stem)
{
	return stem >> TCHAN_HEAD_ID_SHIFT & (TCHAN_FULL_IDS - 1);
}

/* For a stem that needs no long head. */
static __always_inline size_t tchan_stem_size(u32 stem)
{
	return (stem & TCHAN_HEAD_WORDS) * sizeof(u32);
}

static __always_inline u32 tchan_short_head(u32 stem, u32 ns)
{
	return stem | ns << TCHAN_SHORT_NS_SHIFT;
}

/* An actor's number, at its place in a full head. */
static __always_inline u32 tchan_actor_bits(u32 number)
{
	return number << TCHAN_FULL_ACTOR_SHIFT;
}

/* The same for a time. The bits that do not fit are for tchan_long_word(). */
static __always_inline u64 tchan_time_bits(u64 ns)
{
	return ns << TCHAN_FULL_NS_SHIFT;
}

static __always_inline u64 tchan_full_head(u32 stem, u32 actor_bits, u64 time_bits)
{
	/* The parts share no bit, and a sum takes fewer instructions. */
	return (u64)(stem | actor_bits) + time_bits + TCHAN_HEAD_FULL;
}

static __always_inline u32 tchan_long_word(size_t size, bool has_stack, u64 ns)
{
	return size / sizeof(u32) | (has_stack ? TCHAN_LONG_STACK : 0) |
	       ns / TCHAN_FULL_NS << TCHAN_LONG_NS_SHIFT;
}

static __always_inline u32 tchan_anchor_head(void)
{
	return tchan_head_stem(TCHAN_ID_ANCHOR, sizeof(u64));
}

static __always_inline u32 tchan_actor_head(enum tchan_context context)
{
	return tchan_head_stem(TCHAN_ID_ACTOR + context, sizeof(struct tchan_actor_note));
}

/* Reading a payload. */

/**
 * struct tchan_arg - one stored argument
 * @value: an integer, zero-extended; for a blob, its word of TCHAN_BLOB_*
 * @bytes: a blob's, or NULL for an integer. TCHAN_ARG_REST is taken as a blob.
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
	if (kind == TCHAN_ARG_REST)
		arg->value = tchan_min(payload->size - *offset, TCHAN_BLOB_LENGTH);
	else if (!tchan_take_bytes(payload, offset, sizeof(u16), &arg->value))
		return false;
	arg->bytes = payload->bytes + *offset;
	*offset += tchan_blob_length(arg);
	return *offset <= payload->size;
}

#endif /* _TCHAN_LIB_CODEC_H */
