/* SPDX-License-Identifier: GPL-2.0 */
/* Following an argument that is a pointer. Any context. */
#ifndef _TCHAN_COPY_H
#define _TCHAN_COPY_H

#include <linux/err.h>
#include <linux/string.h>
#include <asm/page.h>
#include <asm/word-at-a-time.h>

#include "base/compat.h"

/* The most bytes that all blobs of one record take together. */
#define TCHAN_BLOB_ROOM	2048

/* What vsnprintf() prints as "(null)" or "(efault)": a page either side of 0, near enough. */
static __always_inline bool tchan_is_bad_pointer(u64 address)
{
	return unlikely(address + MAX_ERRNO < PAGE_SIZE + MAX_ERRNO);
}

/* Returns the string's length, or at least @limit. May write a word beyond that. */
static __always_inline size_t tchan_copy_string(u8 *to, const char *from, size_t limit)
{
#ifdef CONFIG_DCACHE_WORD_ACCESS
	const struct word_at_a_time constants = WORD_AT_A_TIME_CONSTANTS;
	unsigned long word, bits;
	size_t length;

	for (length = 0; length < limit; length += sizeof(word)) {
		word = load_unaligned_zeropad(from + length);
		put_unaligned(word, (unsigned long *)(to + length));
		if (has_zero(word, &bits, &constants))
			return length + __ffs(prep_zero_mask(word, bits, &constants)) / 8;
	}
	return length;
#else
	const size_t length = strnlen(from, limit);

	memcpy(to, from, length);
	return length;
#endif
}

/*
 * Copies the few words that hold @size bytes, which is cheaper than a call of memcpy(). With
 * @and_zero it leaves zeros behind. The caller finds out if they have changed meanwhile.
 */
static __always_inline void tchan_move_words(void *to, void *from, size_t size, bool and_zero)
{
	long at = -(long)ALIGN(size, sizeof(u64));

	to -= at;
	from -= at;
	OPTIMIZER_HIDE_VAR(to);
	OPTIMIZER_HIDE_VAR(from);
	for (; at; at += sizeof(u64)) {
		/* See above. */
		put_unaligned(data_race(*(u64 *)(from + at)), (u64 *)(to + at));
		if (and_zero)
			*(u64 *)(from + at) = 0;
		OPTIMIZER_HIDE_VAR(at);
	}
}

#endif /* _TCHAN_COPY_H */
