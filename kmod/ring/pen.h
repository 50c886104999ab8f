/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A pen writes into the space that a writer has taken in a block, and adds each word to the
 * block's check as it goes. That is steps 3 and 4 of ring.h. Any context, with preemption off.
 */
#ifndef _TCHAN_PEN_H
#define _TCHAN_PEN_H

#include "slot.h"

/**
 * struct tchan_pen - it lives in registers
 * @slot: which its writer has made BUSY
 * @block: that slot's
 * @to: where the next byte goes
 * @check: the block's, up to @to
 * @fast: a constant that says that the CPU is known to have the CRC instruction
 */
struct tchan_pen {
	struct tchan_slot *slot;
	struct tchan_block *block;
	u8 *to;
	u64 check;
	bool fast;
};

/* Starts at @offset among the records of the slot's block, which is where they end. */
static __always_inline void tchan_pen_start(struct tchan_pen *pen, struct tchan_slot *slot,
					    long offset, bool fast)
{
	pen->slot = slot;
	pen->block = slot->block;
	pen->to = (u8 *)(pen->block + 1) + offset;
	pen->check = ((const u32 *)&pen->block->commit)[1];
	pen->fast = fast;
}

static __always_inline size_t tchan_pen_offset(const struct tchan_pen *pen)
{
	return pen->to - (u8 *)(pen->block + 1);
}

/* @size is a constant: 2, 4 or 8. */
static __always_inline void tchan_pen_put(struct tchan_pen *pen, u64 word, size_t size)
{
	tchan_store(pen->to, word, size);
	pen->check = tchan_crc_word(pen->check, word, size, pen->fast);
	pen->to += size;
}

/* Copies the whole words among @size bytes. Each is loaded once, in case it is changing. */
static __always_inline void tchan_pen_put_words(struct tchan_pen *pen, const void *from,
						size_t size)
{
	const long whole = round_down(size, sizeof(u64));
	long at = -whole;

	/* An index that counts up to 0 needs no comparison. */
	from += whole;
	pen->to += whole;
	OPTIMIZER_HIDE_VAR(from);
	for (; at; at += sizeof(u64)) {
		u64 word = get_unaligned((const u64 *)(from + at));

		OPTIMIZER_HIDE_VAR(word);
		tchan_store(pen->to + at, word, sizeof(word));
		pen->check = tchan_crc_word(pen->check, word, sizeof(word), pen->fast);
		OPTIMIZER_HIDE_VAR(at);
	}
}

/* @size is a multiple of 4. */
static __always_inline void tchan_pen_put_payload(struct tchan_pen *pen, const u64 *payload,
						  size_t size)
{
	size_t word;

	if (__builtin_constant_p(size)) {
		/* So that a payload which is in registers stays there. */
#pragma GCC unroll 10
		for (word = 0; word < size / sizeof(u64); word++)
			tchan_pen_put(pen, payload[word], sizeof(u64));
	} else {
		tchan_pen_put_words(pen, payload, size);
	}
	if (size % sizeof(u64))
		tchan_pen_put(pen, payload[size / sizeof(u64)], sizeof(u32));
}

/**
 * struct tchan_body - a payload, as a pen takes it
 * @words: all of it, or else the one integer that comes before @blob
 * @size: of all of it, padded
 * @lead: a constant: the bytes of that integer, or 0 if there is no @blob
 * @blob: is copied from where it is. It must not fault.
 * @length: of @blob; at least 8
 */
struct tchan_body {
	const u64 *words;
	size_t size;
	size_t lead;
	const u8 *blob;
	size_t length;
};

/* This is tchan_put_blob() and tchan_pad_payload(), with no second pass for the check. */
static __always_inline void tchan_pen_put_blob(struct tchan_pen *pen, const u8 *blob, size_t length)
{
	const unsigned int rest = length % sizeof(u64);
	u64 tail = 0;

	tchan_pen_put(pen, length, sizeof(u16));
	tchan_pen_put_words(pen, blob, length);
	if (rest)
		tail = get_unaligned((const u64 *)(blob + length) - 1) >> (64 - 8 * rest);
	tchan_pen_put(pen, tail, sizeof(u16));
	if (rest > sizeof(u16))
		tchan_pen_put(pen, tail >> 16, sizeof(u32));
	if (rest > sizeof(u16) + sizeof(u32))
		tchan_pen_put(pen, tail >> 48, sizeof(u32));
}

static __always_inline void tchan_pen_put_body(struct tchan_pen *pen, const struct tchan_body *body)
{
	if (body->lead) {
		tchan_pen_put(pen, body->words[0], body->lead);
		tchan_pen_put_blob(pen, body->blob, body->length);
	} else {
		tchan_pen_put_payload(pen, body->words, body->size);
	}
}

/* @counts are the low half of the new commit word. @unused is as tchan_slot_release() has it. */
static __always_inline void tchan_pen_commit(const struct tchan_pen *pen, u32 counts, long unused)
{
	/* The record before its commit. Pairs with tchan_ring_peek(). */
	smp_store_release(&pen->block->commit, pen->check << 32 | counts);
	tchan_slot_release(pen->slot, unused);
}

#endif /* _TCHAN_PEN_H */
