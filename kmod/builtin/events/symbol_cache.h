/* SPDX-License-Identifier: GPL-2.0 */
/* The symbols of recent addresses, since finding one takes thousands of instructions. */
#ifndef _TCHAN_SYMBOL_CACHE_H
#define _TCHAN_SYMBOL_CACHE_H

#include <linux/hash.h>
#include <uapi/linux/tracechan_image.h>

#include "write/copy.h"

#define TCHAN_SYMBOL_CACHE_BITS	10
#define TCHAN_SYMBOL_WORDS	13

/* What takes the place of a pointer, once the size of the payload before its text is added. */
static __always_inline u64 tchan_text_label(u16 length, u32 hash)
{
	return (u64)hash << 32 | (u32)length << 16 | TCHAN_ENTRY_HEADER;
}

static __always_inline size_t tchan_label_length(u64 label)
{
	return (u32)label >> 16;
}

/**
 * struct tchan_symbol - one entry of the cache
 * @sequence: odd while the rest is being written. Neither a reader nor a writer waits for that.
 * @stamp: the cache's generation, plus the way of printing
 * @address: the key, together with @stamp
 * @label: of @text
 * @text: padded with zeros
 */
struct tchan_symbol {
	u32 sequence;
	u32 stamp;
	u64 address;
	u64 label;
	u64 text[TCHAN_SYMBOL_WORDS];
};

extern struct tchan_symbol *tchan_symbols;
extern u32 tchan_symbols_generation;

/* The next two work in any context. @way is 0 or 1, and tells apart two ways of printing. */
void tchan_symbol_add(u64 address, u32 way, const void *text, u64 label);

/* Returns false if it is not there, and may have written to @to all the same. */
static __always_inline bool tchan_symbol_copy(u64 address, u32 way, u64 *to, u64 *label)
{
	struct tchan_symbol *symbol = &tchan_symbols[hash_64(address, TCHAN_SYMBOL_CACHE_BITS)];
	/* Pairs with the release in tchan_symbol_add(). */
	const u32 sequence = smp_load_acquire(&symbol->sequence);

	/* The second look at the sequence tells whether a writer has come between. */
	if (data_race(symbol->address != address ||
		      symbol->stamp != tchan_symbols_generation + way))
		return false;
	*label = READ_ONCE(symbol->label);
	tchan_move_words(to, symbol->text, tchan_label_length(*label), false);
	/* The copy before the second look. Pairs with the cmpxchg in tchan_symbol_add(). */
	smp_rmb();
	return READ_ONCE(symbol->sequence) == (sequence & ~1);
}

/* The rest need tchan_choices_lock. */

/* To be called before a module's code runs, since that may lie where other code was. */
void tchan_symbols_forget(void);

/* Both do nothing if it has been done. */
int tchan_symbols_start(void);
void tchan_symbols_stop(void);

#endif /* _TCHAN_SYMBOL_CACHE_H */
