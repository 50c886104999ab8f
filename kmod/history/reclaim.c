// SPDX-License-Identifier: GPL-2.0
/*
 * An entry stays if a stored record, an open wait or the stored snapshot refers to it, if a module
 * holds it, or if it is fresh. Writers go on meanwhile:
 *
 *  1. All entries are aged, and the caches of stacks are emptied. After a grace period,
 *     whoever uses an entry that is not held has made it fresh.
 *  2. So any record that needs another entry is already stored. A search marks those.
 *  3. The rest are removed: stacks first, since a stack that stays needs its frames.
 *  4. After another grace period nobody is reading them, and their space is freed.
 */
#include <linux/bsearch.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "base/defer.h"
#include "channel/stored.h"
#include "lib/image/chunk.h"
#include "lib/image/event.h"
#include "lib/image/walk.h"
#include "memory/open_waits.h"
#include "memory/tables.h"
#include "stack/stack.h"
#include "task/stored_snapshot.h"
#include "excerpt.h"
#include "reclaim.h"

/* While the records need nearly every entry, the pause between two attempts keeps doubling. */
#define MIN_PAUSE	(HZ / 4)
#define MAX_PAUSE	(32 * HZ)

struct item {
	const struct tchan_chunk *chunk;
	u32 bucket;
	bool needed;
	bool removed;
};

/* The entries of a dictionary, by id. Nobody else frees any, so they stay readable. */
struct census {
	struct tchan_dictionary *dictionary;
	struct item *items;
	size_t count;
};

struct search {
	struct census sites;
	struct census stacks;
	struct tchan_event event;
	struct tchan_site_info site;
	const struct item *last_site;
};

static DEFINE_MUTEX(reclaim_lock);
static unsigned long requested;
static unsigned long pause = MIN_PAUSE;
static unsigned long last_run;

static int compare_to_id(const void *id, const void *item)
{
	const u32 a = *(const u32 *)id, b = ((const struct item *)item)->chunk->id;

	return (a > b) - (a < b);
}

static int compare_items(const void *a, const void *b)
{
	return compare_to_id(&((const struct item *)a)->chunk->id, b);
}

static int take_census(struct census *census, struct tchan_dictionary *dictionary)
{
	const size_t room = dictionary->nr_buckets / 2;
	u32 bucket;

	census->dictionary = dictionary;
	census->items = kvmalloc_array(room, sizeof(struct item),
				       GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!census->items)
		return -ENOMEM;
	for (bucket = 0; bucket < dictionary->nr_buckets && census->count < room; bucket++) {
		const struct tchan_chunk *chunk = tchan_dictionary_in(dictionary, bucket);

		if (chunk)
			census->items[census->count++] = (struct item){ chunk, bucket };
	}
	sort(census->items, census->count, sizeof(struct item), compare_items, NULL);
	return 0;
}

/* NULL for an entry that is newer than the census, and so fresh. */
static const struct item *mark(const struct census *census, u32 id)
{
	struct item *item = bsearch(&id, census->items, census->count, sizeof(*item),
				    compare_to_id);

	if (item)
		item->needed = true;
	return item;
}

static void search_open_waits(const struct census *stacks)
{
	const struct tchan_chunk *chunk;
	union tchan_open_waits_copy copy;
	unsigned int position = 0;

	while ((chunk = tchan_open_waits_next(&position, &copy))) {
		const struct tchan_wait_def *wait = (const void *)(chunk + 1);
		const struct tchan_lock_def *lock = (const void *)(chunk + 1);

		mark(stacks, chunk->type == TCHAN_CHUNK_WAIT ? wait->stack : lock->holder_stack);
	}
}

static void mark_stack(u32 id, void *stacks)
{
	mark(stacks, id);
}

static void search_record(struct search *search, const struct tchan_record *record)
{
	const u32 id = record->id;

	if (record->stack != TCHAN_STACK_NONE)
		mark(&search->stacks, record->stack);
	if (!search->last_site || search->last_site->chunk->id != id) {
		search->last_site = mark(&search->sites, id);
		search->site.def = NULL;
	}
	/* Only a site with this flag has a stack among its arguments. */
	if (!search->last_site ||
	    !(((const struct tchan_site_def *)(search->last_site->chunk + 1))->flags &
	      TCHAN_SITE_STACK))
		return;
	if (!search->site.def && !tchan_site_parse(search->last_site->chunk, &search->site))
		return;
	tchan_event_unpack(&search->event, &search->site, record->payload, record->size);
	mark(&search->stacks, search->event.stack_id);
}

static void search_refuge(struct search *search, const void *page)
{
	struct tchan_refugee found;

	tchan_for_each_refugee(&found, page)
		if (tchan_refugee_intact(&found))
			search_record(search, &(const struct tchan_record){
				.payload = found.payload,
				.size = found.entry.size,
				.id = found.entry.site,
				.stack = found.entry.stack,
			});
}

static int search_page(const void *page, size_t size, bool reserved, void *search)
{
	struct tchan_walk walk;

	if (tchan_is_refuge(page)) {
		search_refuge(search, page);
		return 0;
	}
	tchan_for_each_record(walk, page, NULL)
		search_record(search, &walk.record);
	return 0;
}

/* The lock is taken for each channel anew, so that a driver that registers waits for one only. */
static void search_channels(struct search *search, struct tchan_block *page)
{
	const struct tchan_core *core;
	u32 last_id = 0;
	bool found;

	do {
		found = false;
		down_read(&tchan_rings_lock);
		tchan_for_each_channel(core) {
			found = core->id > last_id;
			if (found) {
				last_id = core->id;
				tchan_stored_walk(core, page, search_page, search);
				break;
			}
		}
		up_read(&tchan_rings_lock);
	} while (found);
}

static void remove_unneeded(const struct census *census, enum tchan_chunk_type type)
{
	struct item *item;

	for (item = census->items; item < census->items + census->count; item++) {
		const u32 *ids = (const u32 *)(item->chunk + 1);
		size_t count = 0;

		if (item->chunk->type != type)
			continue;
		item->removed = !item->needed &&
				tchan_dictionary_remove(census->dictionary, item->bucket);
		/* A stack is the ids of its frames, and a frame starts with that of its object. */
		if (type == TCHAN_CHUNK_STACK)
			count = tchan_chunk_body_size(item->chunk) / sizeof(*ids);
		else if (type == TCHAN_CHUNK_FRAME)
			count = 1;
		while (!item->removed && count--)
			mark(census, ids[count]);
		cond_resched();
	}
}

/* Returns whether enough was freed to be worth the search. */
static bool free_removed(const struct census *census)
{
	const struct item *item;
	size_t bytes = 0;

	for (item = census->items; item < census->items + census->count; item++) {
		if (item->removed) {
			bytes += item->chunk->size;
			tchan_dictionary_free(census->dictionary, item->chunk);
		}
	}
	return bytes >= census->dictionary->size / 16;
}

static int reclaim_with(struct search *search, struct tchan_block *page)
{
	bool worthwhile;
	int err;

	lockdep_assert_held(&reclaim_lock);
	tchan_dictionary_age(&tchan_sites);
	tchan_dictionary_age(&tchan_stacks);
	/* A writer that found its entry still fresh may be about to put it in a cache. */
	synchronize_rcu();
	tchan_stack_empty_caches();
	synchronize_rcu();

	/* A wait that ends before this search has written its record, which is found below. */
	err = take_census(&search->stacks, &tchan_stacks);
	if (err)
		return err;
	search_open_waits(&search->stacks);
	/* A place that was being rewritten just then is complete after this. */
	synchronize_rcu();
	search_open_waits(&search->stacks);
	tchan_stored_snapshot_stacks(mark_stack, &search->stacks);
	err = take_census(&search->sites, &tchan_sites);
	if (err)
		return err;
	search_channels(search, page);
	/* A record that the rings have lost meanwhile is in its excerpt by now. */
	tchan_excerpts_walk(search_page, search);

	/* A reader may have copied records that were overwritten before the search. */
	tchan_tables_wait_for_readers();
	remove_unneeded(&search->sites, TCHAN_CHUNK_SITE);
	remove_unneeded(&search->stacks, TCHAN_CHUNK_STACK);
	remove_unneeded(&search->stacks, TCHAN_CHUNK_FRAME);
	remove_unneeded(&search->stacks, TCHAN_CHUNK_OBJECT);
	synchronize_rcu();
	worthwhile = free_removed(&search->sites);
	worthwhile |= free_removed(&search->stacks);
	WRITE_ONCE(pause, worthwhile ? MIN_PAUSE : min(2 * READ_ONCE(pause), 1UL * MAX_PAUSE));
	return 0;
}

static int reclaim(void)
{
	struct search *search = kzalloc(sizeof(*search), GFP_KERNEL);
	struct tchan_block *page = kmalloc(TCHAN_BLOCK_SIZE, GFP_KERNEL);
	int err = -ENOMEM;

	might_sleep();
	if (search && page) {
		mutex_lock(&reclaim_lock);
		err = reclaim_with(search, page);
		mutex_unlock(&reclaim_lock);
		kvfree(search->sites.items);
		kvfree(search->stacks.items);
	}
	kfree(search);
	kfree(page);
	return err;
}

int tchan_reclaim_stacks(void)
{
	tchan_dictionary_release(&tchan_stacks, TCHAN_HOLDER_FOR_GOOD);
	return reclaim();
}

static void reclaim_when_due(struct work_struct *work);
static TCHAN_DEFERRAL(deferral, reclaim_when_due);

static void reclaim_when_due(struct work_struct *work)
{
	const unsigned long since = jiffies - last_run, wanted = READ_ONCE(pause);

	if (since < wanted) {
		tchan_defer_by(&deferral, wanted - since);
		return;
	}
	/* First, so that a table which fills up meanwhile gets another turn. */
	clear_bit(0, &requested);
	reclaim();
	last_run = jiffies;
}

/* Any context. */
static void request_reclaim(void)
{
	if (!test_bit(0, &requested) && !test_and_set_bit(0, &requested) && !tchan_defer(&deferral))
		clear_bit(0, &requested);
}

/* A module that has gone has let go of its entries, so there is reason to try again. */
static int module_changed(struct notifier_block *block, unsigned long event, void *module)
{
	if (event != MODULE_STATE_GOING)
		return NOTIFY_DONE;
	WRITE_ONCE(pause, MIN_PAUSE);
	if (test_bit(0, &requested))
		tchan_defer_by(&deferral, 0);
	return NOTIFY_OK;
}

/* After the notifier in object.c. */
static struct notifier_block module_notifier = { .notifier_call = module_changed, .priority = -1 };

int tchan_reclaim_init(void)
{
	last_run = jiffies - MAX_PAUSE;
	WRITE_ONCE(tchan_sites.filling, request_reclaim);
	WRITE_ONCE(tchan_stacks.filling, request_reclaim);
	return register_module_notifier(&module_notifier);
}

void tchan_reclaim_exit(void)
{
	unregister_module_notifier(&module_notifier);
	WRITE_ONCE(tchan_sites.filling, NULL);
	WRITE_ONCE(tchan_stacks.filling, NULL);
	synchronize_rcu();
	tchan_defer_cancel(&deferral);
}
