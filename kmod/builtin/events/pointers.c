// SPDX-License-Identifier: GPL-2.0
#include <linux/hash.h>
#include <linux/random.h>
#include <linux/siphash.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "base/arch/address.h"
#include "base/compat.h"
#include "base/scratch.h"
#include "lib/image/event.h"
#include "pointers.h"

#define CACHE_BITS	10
#define CACHED_WORDS	13
#define STRING_MAX	256
#define STRING_PIECE	32

/* A text is written and padded before it is cut to fit. */
static_assert(TCHAN_ENTRY_MAX + STRING_MAX + sizeof(u64) <= TCHAN_SCRATCH_SIZE);
static_assert(TCHAN_SYMBOL_MAX <= STRING_MAX);

/**
 * struct symbol - what an address was printed as
 * @sequence: odd while the rest is being written. Neither a reader nor a writer waits for that.
 * @kind: the generation of the cache, and in the lowest bit whether @text has an offset
 * @address: the key, together with @kind
 * @hash: of @address
 * @length: of @text, with its NUL
 * @text: padded with zeros
 */
struct symbol {
	u32 sequence;
	u32 kind;
	u64 address;
	u32 hash;
	u32 length;
	u64 text[CACHED_WORDS];
};

static struct symbol *symbols;
static u32 generation;

/* printk's key is not exported, and printing a pointer to get its hash would cost far more. */
static siphash_key_t key __read_mostly;

static __always_inline u32 hash_of(u64 address)
{
	return siphash_1u64(address, &key);
}

static __always_inline void hide_words(void *words, size_t count)
{
	u64 *word;

	for (word = words; count--; word++)
		if (tchan_arch_is_kernel_address(get_unaligned(word)))
			put_unaligned(hash_of(get_unaligned(word)), word);
}

static void hide_located(void *payload, size_t size, struct tchan_entry_place place)
{
	const size_t start = tchan_located_start(payload, place);
	const size_t end = min(tchan_located_end(payload, place), size);

	if (start >= end)
		return;
	hide_words(payload + start, (end - start) / sizeof(u64));
	/* The record may have been cut in the middle of an address. */
	if (end == TCHAN_ENTRY_MAX)
		memset(payload + end - (end - start) % sizeof(u64), 0, (end - start) % sizeof(u64));
}

/* Each of the functions that copy a text pads it with zeros, and returns its length with a NUL. */

static __always_inline size_t copy_cached(const struct symbol *symbol, u64 address, u32 kind,
					  void *to, u32 *hash)
{
	/* Pairs with the release in cache(). */
	const u32 sequence = smp_load_acquire(&symbol->sequence);
	const u32 length = READ_ONCE(symbol->length);
	unsigned int i;

	if (READ_ONCE(symbol->address) != address || READ_ONCE(symbol->kind) != kind)
		return 0;
	for (i = 0; i * sizeof(u64) < length; i++)
		put_unaligned(READ_ONCE(symbol->text[i]), (u64 *)to + i);
	*hash = READ_ONCE(symbol->hash);
	/* The copy before the second look. Pairs with the cmpxchg in cache(). */
	smp_rmb();
	return READ_ONCE(symbol->sequence) == (sequence & ~1) ? length : 0;
}

static void cache(struct symbol *symbol, u64 address, u32 kind, const void *text, u32 length)
{
	const u32 sequence = READ_ONCE(symbol->sequence) & ~1;
	unsigned int i;

	if (length > sizeof(symbol->text) ||
	    cmpxchg(&symbol->sequence, sequence, sequence + 1) != sequence)
		return;
	WRITE_ONCE(symbol->kind, kind);
	WRITE_ONCE(symbol->address, address);
	WRITE_ONCE(symbol->hash, hash_of(address));
	WRITE_ONCE(symbol->length, length);
	for (i = 0; i * sizeof(u64) < length; i++)
		WRITE_ONCE(symbol->text[i], get_unaligned((const u64 *)text + i));
	/* Pairs with copy_cached(). */
	smp_store_release(&symbol->sequence, sequence + 2);
}

static size_t pad(char *text, size_t length)
{
	put_unaligned(0, (u64 *)(text + length));
	return length + 1;
}

static noinline size_t print_symbol(struct symbol *symbol, u64 address, u32 kind, char *to)
{
	size_t length;

	if (!tchan_arch_is_kernel_address(address))
		return pad(to, sprintf(to, "0x%llx", address));
	length = scnprintf(to, TCHAN_SYMBOL_MAX, kind & 1 ? "%pS" : "%ps", (void *)address);
	if (str_has_prefix(to, "0x"))
		return pad(to, sprintf(to, "0x%x", hash_of(address)));

	length = pad(to, length);
	/* BPF programs come and go without a word to us. */
	if (!str_has_prefix(to, "bpf_prog_"))
		cache(symbol, address, kind, to, length);
	return length;
}

static __always_inline size_t copy_symbol(u64 address, bool with_offset, char *to, u32 *hash)
{
	struct symbol *symbol = &symbols[hash_64(address, CACHE_BITS)];
	const u32 kind = READ_ONCE(generation) << 1 | with_offset;
	const size_t length = copy_cached(symbol, address, kind, to, hash);

	if (likely(length))
		return length;
	*hash = hash_of(address);
	return print_symbol(symbol, address, kind, to);
}

/* ftrace follows such a pointer only when it prints, and with care. So it may lead anywhere. */
static noinline size_t copy_string(u64 address, char *to)
{
	size_t length, piece, found;

	for (length = 0; length < STRING_MAX; length += piece) {
		piece = min_t(size_t, STRING_MAX - length, STRING_PIECE);
		piece = min_t(size_t, piece, PAGE_SIZE - offset_in_page(address + length));
		if (copy_from_kernel_nofault(to + length, (const void *)address + length, piece))
			return pad(to, sprintf(to, "(efault)"));
		found = strnlen(to + length, piece);
		if (found < piece)
			return pad(to, length + found);
	}
	return pad(to, length - 3 + sprintf(to + length - 3, "..."));
}

/* Puts a locator in the place of the pointer at @member, and returns the new size. */
static __always_inline size_t add_text(void *payload, size_t size, u64 *member,
				       enum tchan_entry_action action)
{
	const u64 address = get_unaligned(member);
	size_t length;
	u32 hash;

	if (action != TCHAN_ADD_STRING) {
		length = copy_symbol(address, action == TCHAN_ADD_PLACE, payload + size, &hash);
	} else if (address) {
		hash = hash_of(address);
		length = copy_string(address, payload + size);
	} else {
		return size;
	}
	put_unaligned((u64)hash << 32 | length << 16 | (size + TCHAN_ENTRY_HEADER), member);
	/* A reader sees from the locator that a text has been cut. */
	return min_t(size_t, size + ALIGN(length, sizeof(u32)), TCHAN_ENTRY_MAX);
}

size_t tchan_pointers_replace(const struct tchan_event_layout *layout, void *payload, size_t size)
{
	const struct tchan_entry_step *step = layout->steps, *const end = step + layout->nr_steps;

	for (; step < end; step++) {
		void *member = payload + step->place.offset;

		if (step->action == TCHAN_HIDE_WORDS)
			hide_words(member, step->count);
		else if (step->action == TCHAN_HIDE_LOCATED)
			hide_located(payload, size, step->place);
		else
			size = add_text(payload, size, member, step->action);
	}
	return size;
}

void tchan_pointers_forget_symbols(void)
{
	WRITE_ONCE(generation, generation + 1);
}

int tchan_pointers_start(void)
{
	/* The key stays for the whole run, so that an object keeps its hash. */
	if (siphash_key_is_zero(&key)) {
		wait_for_random_bytes();
		get_random_bytes(&key, sizeof(key));
	}
	if (!symbols)
		symbols = kvcalloc(BIT(CACHE_BITS), sizeof(*symbols), GFP_KERNEL);
	return symbols ? 0 : -ENOMEM;
}

void tchan_pointers_stop(void)
{
	kvfree(symbols);
	symbols = NULL;
}
