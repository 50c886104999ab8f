// SPDX-License-Identifier: GPL-2.0
/*
 * A bucket is one word: where its entry lies, whether that is fresh, and its holder. So
 * one cmpxchg decides between a caller who wants an entry and the reclaim that removes it.
 *
 * Two callers that race may both add the same entry, which only wastes its space.
 */
#include <linux/bitfield.h>
#include <linux/bitmap.h>
#include <linux/log2.h>
#include <linux/slab.h>

#include "bank.h"
#include "dictionary.h"
#include "place.h"

#define GRANULE		16
#define MIN_ENTRY_SIZE	32

#define BUCKET_GRANULE	GENMASK(15, 0)
#define BUCKET_IN_USE	BIT(16)
#define BUCKET_FRESH	BIT(17)
#define BUCKET_HOLDER	GENMASK(31, 18)

/* Removals leave gaps, so a search looks at this many buckets, empty or not. */
#define SEARCH_LENGTH	32

/* The last ids go only to entries that are entitled to the reserve. */
#define RESERVED_IDS	1024

static u32 granules_of(u32 bytes)
{
	return DIV_ROUND_UP(bytes, GRANULE);
}

int tchan_dictionary_init(struct tchan_dictionary *dictionary)
{
	dictionary->too_large = U32_MAX;
	dictionary->nr_buckets = roundup_pow_of_two(2 * dictionary->size / MIN_ENTRY_SIZE);
	dictionary->buckets = kvcalloc(dictionary->nr_buckets, sizeof(u32), GFP_KERNEL);
	dictionary->taken = bitmap_zalloc(dictionary->size / GRANULE, GFP_KERNEL);
	dictionary->published = bitmap_zalloc(dictionary->size / GRANULE, GFP_KERNEL);
	return dictionary->buckets && dictionary->taken && dictionary->published ? 0 : -ENOMEM;
}

void tchan_dictionary_exit(struct tchan_dictionary *dictionary)
{
	kvfree(dictionary->buckets);
	bitmap_free(dictionary->taken);
	bitmap_free(dictionary->published);
}

static struct tchan_chunk *chunk_of(const struct tchan_dictionary *dictionary, u32 word)
{
	return word ? dictionary->area + FIELD_GET(BUCKET_GRANULE, word) * GRANULE : NULL;
}

const struct tchan_chunk *tchan_dictionary_in(const struct tchan_dictionary *dictionary, u32 bucket)
{
	/* The bucket before its entry. Pairs with the cmpxchg in tchan_dictionary_intern(). */
	return chunk_of(dictionary, smp_load_acquire(&dictionary->buckets[bucket]));
}

const struct tchan_chunk *tchan_dictionary_next(const struct tchan_dictionary *dictionary,
						u32 *position)
{
	const u32 end = dictionary->size / GRANULE;
	/* Bits come and go meanwhile. One that stays set is found. */
	const u32 granule = data_race(find_next_bit(dictionary->published, end, *position));

	if (granule >= end)
		return NULL;
	*position = granule + 1;
	/* The bit before its entry. Pairs with add(). */
	smp_rmb();
	return dictionary->area + granule * GRANULE;
}

static bool entry_equals(const struct tchan_chunk *chunk, const struct tchan_entry *entry, u32 size)
{
	const void *body = chunk + 1;
	unsigned int i;

	if (chunk->type != entry->type || chunk->size != size)
		return false;
	for (i = 0; i < entry->nr_parts; body += entry->parts[i++].iov_len)
		if (memcmp(body, entry->parts[i].iov_base, entry->parts[i].iov_len))
			return false;
	return !memchr_inv(body, 0, (const void *)chunk + size - body);
}

/* Makes the entry that @word named fresh, and held. False if it has been removed meanwhile. */
static bool refresh(u32 *bucket, u32 word, u32 holder)
{
	const u32 entry = word & (BUCKET_GRANULE | BUCKET_IN_USE);
	u32 new;

	do {
		const u32 old_holder = FIELD_GET(BUCKET_HOLDER, word);
		const bool shared = holder && old_holder && holder != old_holder;
		const u32 new_holder = shared ? TCHAN_HOLDER_FOR_GOOD : holder ?: old_holder;

		if ((word & (BUCKET_GRANULE | BUCKET_IN_USE)) != entry)
			return false;
		new = entry | BUCKET_FRESH | FIELD_PREP(BUCKET_HOLDER, new_holder);
	} while (new != word && !try_cmpxchg(bucket, &word, new));
	return true;
}

static void give_back(struct tchan_dictionary *dictionary, u32 first, u32 count)
{
	while (count--)
		clear_bit_unlock(first + count, dictionary->taken);
}

/* Takes @count granules in a row, from @first up to @end. Returns the first, or -1. */
static long take_between(struct tchan_dictionary *dictionary, u32 first, u32 end, u32 count)
{
	u32 got;

	for (;; first += got + 1) {
		/* Others take granules meanwhile. The atomic operations below decide. */
		first = data_race(bitmap_find_next_zero_area(dictionary->taken, end, first, count,
							     0));
		if (first + count > end)
			return -1;
		for (got = 0; got < count; got++)
			if (test_and_set_bit_lock(first + got, dictionary->taken))
				break;
		if (got == count)
			return first;
		give_back(dictionary, first, got);
	}
}

static long take_space(struct tchan_dictionary *dictionary, u32 count, u32 reserve)
{
	const u32 end = (dictionary->size - dictionary->reserve + reserve) / GRANULE;
	long first;

	if (reserve)
		return take_between(dictionary, 0, end, count);
	/* A full table must not cost each caller a search. */
	if (count >= READ_ONCE(dictionary->too_large))
		return -1;
	first = take_between(dictionary, READ_ONCE(dictionary->next_granule), end, count);
	if (first < 0)
		first = take_between(dictionary, 0, end, count);
	if (first < 0)
		WRITE_ONCE(dictionary->too_large, count);
	else
		WRITE_ONCE(dictionary->next_granule, first + count);
	return first;
}

/* 0 if none is left. */
static u32 take_id(struct tchan_dictionary *dictionary, bool reserved)
{
	int count = atomic_read(&dictionary->started);

	do {
		if (count >= dictionary->nr_ids - (reserved ? 0 : RESERVED_IDS))
			return 0;
	} while (!atomic_try_cmpxchg(&dictionary->started, &count, count + 1));
	return dictionary->first_id + count;
}

/* Returns the word for the new entry's bucket, or 0. */
static u32 add(struct tchan_dictionary *dictionary, const struct tchan_entry *entry, u32 size)
{
	const long granule = take_space(dictionary, granules_of(size), entry->reserve);
	struct tchan_chunk *chunk;
	unsigned int i;
	void *body;
	u32 id;

	if (granule < 0)
		return 0;
	id = take_id(dictionary, entry->reserve);
	if (!id) {
		give_back(dictionary, granule, granules_of(size));
		return 0;
	}

	chunk = dictionary->area + granule * GRANULE;
	/* The size first, by which recovery passes over an entry that a reset cut short. */
	WRITE_ONCE(chunk->size, size);
	barrier();
	chunk->type = entry->type;
	chunk->id = id;
	for (body = chunk + 1, i = 0; i < entry->nr_parts; body += entry->parts[i++].iov_len)
		memcpy(body, entry->parts[i].iov_base, entry->parts[i].iov_len);
	tchan_chunk_publish(chunk);

	/* The entry before its bit, and that before the counts. Pairs with their readers. */
	test_and_set_bit(granule, dictionary->published);
	atomic_inc(&dictionary->finished);
	atomic_inc(&dictionary->changes);
	atomic_add(ALIGN(size, GRANULE), &dictionary->used);
	return granule | BUCKET_IN_USE | BUCKET_FRESH | FIELD_PREP(BUCKET_HOLDER, entry->holder);
}

const struct tchan_chunk *tchan_dictionary_intern(struct tchan_dictionary *dictionary,
						  const struct tchan_entry *entry)
{
	const u32 mask = dictionary->nr_buckets - 1;
	u32 hash = TCHAN_CRC_SEED, word, size;
	void (*filling)(void);
	size_t body = 0;
	unsigned int i;

	if (tchan_bank_is_away())
		return NULL;
	for (i = 0; i < entry->nr_parts; i++) {
		hash = tchan_crc(hash, entry->parts[i].iov_base, entry->parts[i].iov_len);
		body += entry->parts[i].iov_len;
	}
	if (tchan_chunk_size(body) > TCHAN_DEFINITION_MAX)
		return NULL;
	size = max_t(size_t, tchan_chunk_size(body), MIN_ENTRY_SIZE);

	for (i = 0; i < SEARCH_LENGTH; i++) {
		u32 *bucket = &dictionary->buckets[(hash + i) & mask];

		/* The bucket before its entry. Pairs with the cmpxchg below. */
		word = smp_load_acquire(bucket);
		if (word && entry_equals(chunk_of(dictionary, word), entry, size) &&
		    refresh(bucket, word, entry->holder))
			return chunk_of(dictionary, word);
	}

	word = add(dictionary, entry, size);
	while (word && cmpxchg(&dictionary->buckets[hash & mask], 0, word))
		hash++;

	filling = READ_ONCE(dictionary->filling);
	if (filling && (!word || atomic_read(&dictionary->used) >
				 (dictionary->size - dictionary->reserve) / 4 * 3))
		filling();
	return chunk_of(dictionary, word);
}

void tchan_dictionary_release(struct tchan_dictionary *dictionary, u32 holder)
{
	u32 *bucket;

	might_sleep();
	for (bucket = dictionary->buckets; bucket < dictionary->buckets + dictionary->nr_buckets;
	     bucket++) {
		u32 word = READ_ONCE(*bucket);

		/* Fresh, since its last record may have come after a reclaim's search. */
		while (word & BUCKET_HOLDER &&
		       (holder == TCHAN_HOLDER_FOR_GOOD ||
			holder == FIELD_GET(BUCKET_HOLDER, word)) &&
		       !try_cmpxchg(bucket, &word, (word & ~BUCKET_HOLDER) | BUCKET_FRESH))
			;
	}
}

void tchan_dictionary_age(struct tchan_dictionary *dictionary)
{
	u32 *bucket;

	for (bucket = dictionary->buckets; bucket < dictionary->buckets + dictionary->nr_buckets;
	     bucket++) {
		u32 word = READ_ONCE(*bucket);

		while (word & BUCKET_FRESH && !try_cmpxchg(bucket, &word, word & ~BUCKET_FRESH))
			;
	}
	/* A search that failed may only have lost a race. */
	WRITE_ONCE(dictionary->too_large, U32_MAX);
}

bool tchan_dictionary_remove(struct tchan_dictionary *dictionary, u32 bucket)
{
	const u32 word = READ_ONCE(dictionary->buckets[bucket]);

	if (word & (BUCKET_FRESH | BUCKET_HOLDER) ||
	    cmpxchg(&dictionary->buckets[bucket], word, 0) != word)
		return false;
	clear_bit(FIELD_GET(BUCKET_GRANULE, word), dictionary->published);
	return true;
}

void tchan_dictionary_free(struct tchan_dictionary *dictionary, const struct tchan_chunk *chunk)
{
	const u32 offset = (const void *)chunk - dictionary->area, size = chunk->size;

	tchan_chunk_erase(dictionary->area + offset, size);
	give_back(dictionary, offset / GRANULE, granules_of(size));
	atomic_sub(ALIGN(size, GRANULE), &dictionary->used);
	atomic_inc(&dictionary->changes);
	WRITE_ONCE(dictionary->too_large, U32_MAX);
}
