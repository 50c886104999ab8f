/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A refuge has a second copy of a channel's latest errors, and apart from those of its latest
 * warnings. A reader gets such a copy once the ring has lost the record. So a rare record outlasts
 * any number of lesser ones.
 *
 * All CPUs share it. A writer takes its place with one cmpxchg, and goes round and round over the
 * oldest entries. Nobody waits for anybody: each entry has a check, which fails if it is unfinished
 * or partly overwritten. Its record then counts as lost like any other.
 */
#ifndef _TCHAN_REFUGE_H
#define _TCHAN_REFUGE_H

#include <linux/atomic.h>

#include "lib/image/refuge.h"

/* There is one shelter for TCHAN_ERR, and one for TCHAN_WARN. */
#define TCHAN_NR_SHELTERS	2
#define TCHAN_SHELTER_PAGES	3

struct tchan_late_record;
struct tchan_receipt;

/**
 * struct tchan_shelter - the part of a refuge for one level
 * @position: where the next entry goes, counted over the room of all pages
 * @nr_pages: it only grows, until the channel is gone
 * @reserved: a bit for each page that is in reserved RAM
 * @pages: each starts with its TCHAN_CHUNK_REFUGE
 */
struct tchan_shelter {
	atomic_t position;
	unsigned int nr_pages;
	unsigned int reserved;
	void *pages[TCHAN_SHELTER_PAGES];
};

/* It starts zeroed, without pages. @def is that of them all. */
struct tchan_refuge {
	struct tchan_refuge_def def;
	u32 channel;
	struct tchan_shelter shelters[TCHAN_NR_SHELTERS];
};

/* Copies a record that this CPU's ring has just stored. Any context, with preemption off. */
void tchan_refuge_admit(struct tchan_refuge *refuge, enum tchan_level level,
			const struct tchan_late_record *record,
			const struct tchan_receipt *receipt);

/* The next three need tchan_rings_lock. */

/* Returns the page with this @index, or NULL if it has none. */
const void *tchan_refuge_page(const struct tchan_refuge *refuge, unsigned int index,
			      bool *reserved);

#define TCHAN_REFUGE_PAGES	(TCHAN_NR_SHELTERS * TCHAN_SHELTER_PAGES)

/*
 * Finds the record of @cpu that has the lowest number from @first on, and below @end. Returns its
 * page, or NULL if there is none.
 */
const void *tchan_refuge_find(const struct tchan_refuge *refuge, unsigned int cpu, u64 first,
			      u64 end, struct tchan_refugee *found);

/* The pages that it needs at least, and lacks. */
unsigned int tchan_refuge_missing(const struct tchan_refuge *refuge);

/* These need that lock for writing. */

/* Adds the pages that suit rings of @nr_blocks, as far as there is room. */
void tchan_refuge_provide(struct tchan_refuge *refuge, u32 channel, u32 nr_blocks, bool reserved);
void tchan_refuge_clear(struct tchan_refuge *refuge);

/* Once no writer is left. */
void tchan_refuge_release(struct tchan_refuge *refuge);

/* As tchan_storage_define_again(). */
void tchan_refuge_define_again(const struct tchan_refuge *refuge);

#endif /* _TCHAN_REFUGE_H */
