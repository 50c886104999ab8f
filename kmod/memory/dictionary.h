/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Definitions, each stored once as a chunk. Entries are added without a lock, since the
 * first use of one may be in an NMI. An entry never moves or changes, and its id is never
 * used again. It can be read in an RCU read section, or with preemption off.
 *
 * reclaim.c frees the entries that nothing needs any more.
 */
#ifndef _TCHAN_DICTIONARY_H
#define _TCHAN_DICTIONARY_H

#include <linux/atomic.h>
#include <linux/types.h>
#include <linux/uio.h>
#include <uapi/linux/tracechan_image.h>

/* A holder is a module that keeps an entry's id for later use, and so keeps the entry. */
#define TCHAN_HOLDER_NONE	0
#define TCHAN_HOLDER_FOR_GOOD	0x3fff

/**
 * struct tchan_dictionary - a table of entries
 * @area: where they lie; zero between them
 * @size: of @area, at most 1M
 * @reserve: the bytes at its end that an entry gets only if it is entitled to them
 * @first_id: that of the first entry
 * @nr_ids: how many ids there are for the whole run
 * @filling: called when a new entry finds the table nearly full, or full
 * @used: the bytes that entries take
 * @started: how many ids have been given out
 * @finished: how many of those entries are complete, or were so once
 * @changes: rises whenever @area is written
 * @next_granule: where the search for space goes on
 * @too_large: the fewest granules that were sought in vain since space was last freed
 * @taken: a bit for each granule of @area that is not free
 * @published: a bit for the first granule of each complete entry
 * @buckets: a hash table of the entries, never more than half full
 * @nr_buckets: a power of two
 */
struct tchan_dictionary {
	void *area;
	u32 size;
	u32 reserve;
	u32 first_id;
	u32 nr_ids;
	void (*filling)(void);

	atomic_t used;
	atomic_t started;
	atomic_t finished;
	atomic_t changes;
	u32 next_granule;
	u32 too_large;
	unsigned long *taken;
	unsigned long *published;
	u32 *buckets;
	u32 nr_buckets;
};

/**
 * struct tchan_entry - an entry that is wanted
 * @type: the type of its chunk
 * @parts: its body, end to end
 * @nr_parts: how many parts there are
 * @reserve: how much of the dictionary's reserve it is entitled to
 * @holder: the holder that is going to keep its id
 */
struct tchan_entry {
	enum tchan_chunk_type type;
	const struct kvec *parts;
	unsigned int nr_parts;
	u32 reserve;
	u32 holder;
};

/* The caller has set the members up to @nr_ids, and the others are zero. */
int tchan_dictionary_init(struct tchan_dictionary *dictionary);
void tchan_dictionary_exit(struct tchan_dictionary *dictionary);

/* Finds the entry, or adds it. NULL if there is no room. Any context, with preemption off. */
const struct tchan_chunk *tchan_dictionary_intern(struct tchan_dictionary *dictionary,
						  const struct tchan_entry *entry);

/* The next entry, in no particular order, or NULL. @position starts at 0. */
const struct tchan_chunk *tchan_dictionary_next(const struct tchan_dictionary *dictionary,
						u32 *position);

/* Ends what @holder holds; with TCHAN_HOLDER_FOR_GOOD, what anybody does. */
void tchan_dictionary_release(struct tchan_dictionary *dictionary, u32 holder);

/*
 * The steps of reclaiming, which have one caller. An entry is "fresh" from when it is
 * interned or released until the dictionary is next aged.
 */
void tchan_dictionary_age(struct tchan_dictionary *dictionary);

/* The entry in a bucket, or NULL. */
const struct tchan_chunk *tchan_dictionary_in(const struct tchan_dictionary *dictionary,
					      u32 bucket);

/* Hides the entry in a bucket, unless it is fresh or held. Returns whether it did. */
bool tchan_dictionary_remove(struct tchan_dictionary *dictionary, u32 bucket);

/* Frees an entry, a grace period after it was removed. */
void tchan_dictionary_free(struct tchan_dictionary *dictionary, const struct tchan_chunk *chunk);

#endif /* _TCHAN_DICTIONARY_H */
