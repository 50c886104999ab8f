// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "symbol_cache.h"

#define NR_WAYS	2

struct tchan_symbol *tchan_symbols __read_mostly;

/* An empty entry is of an earlier generation. */
u32 tchan_symbols_generation __read_mostly = NR_WAYS;

void tchan_symbol_add(u64 address, u32 way, const void *text, u64 label)
{
	struct tchan_symbol *symbol = &tchan_symbols[hash_64(address, TCHAN_SYMBOL_CACHE_BITS)];
	const unsigned int words = DIV_ROUND_UP(tchan_label_length(label), sizeof(u64));
	const u32 sequence = READ_ONCE(symbol->sequence) & ~1;
	unsigned int word;

	if (words > TCHAN_SYMBOL_WORDS ||
	    cmpxchg(&symbol->sequence, sequence, sequence + 1) != sequence)
		return;
	WRITE_ONCE(symbol->stamp, READ_ONCE(tchan_symbols_generation) + way);
	WRITE_ONCE(symbol->address, address);
	WRITE_ONCE(symbol->label, label);
	for (word = 0; word < words; word++)
		WRITE_ONCE(symbol->text[word], get_unaligned((const u64 *)text + word));
	/* Pairs with tchan_symbol_copy(). */
	smp_store_release(&symbol->sequence, sequence + 2);
}

void tchan_symbols_forget(void)
{
	WRITE_ONCE(tchan_symbols_generation, tchan_symbols_generation + NR_WAYS);
}

int tchan_symbols_start(void)
{
	if (!tchan_symbols)
		tchan_symbols = kvcalloc(BIT(TCHAN_SYMBOL_CACHE_BITS), sizeof(*tchan_symbols),
					 GFP_KERNEL);
	return tchan_symbols ? 0 : -ENOMEM;
}

void tchan_symbols_stop(void)
{
	kvfree(tchan_symbols);
	tchan_symbols = NULL;
}
