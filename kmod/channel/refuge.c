// SPDX-License-Identifier: GPL-2.0
#include <linux/random.h>

#include "base/arch/crash.h"
#include "memory/bank.h"
#include "memory/place.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "ring/ring.h"
#include "refuge.h"

/* A shelter has a page for each so many blocks of one ring. */
#define BLOCKS_PER_PAGE	8

#define for_each_shelter(shelter, refuge) \
	for (shelter = (refuge)->shelters; shelter < (refuge)->shelters + TCHAN_NR_SHELTERS; \
	     shelter++)

/* Returns where the @size bytes start. They do not cross the end of a page. */
static unsigned int take_place(struct tchan_shelter *shelter, unsigned int nr_pages, size_t size)
{
	int old = atomic_read(&shelter->position);
	unsigned int start;

	do {
		start = old;
		if (start % TCHAN_REFUGE_ROOM + size > TCHAN_REFUGE_ROOM)
			start = roundup(start, TCHAN_REFUGE_ROOM);
		if (start >= nr_pages * TCHAN_REFUGE_ROOM)
			start = 0;
	} while (!atomic_try_cmpxchg(&shelter->position, &old, start + size));
	return start;
}

void tchan_refuge_admit(struct tchan_refuge *refuge, enum tchan_level level,
			const struct tchan_late_record *record, const struct tchan_receipt *receipt)
{
	struct tchan_shelter *shelter = &refuge->shelters[level - TCHAN_ERR];
	/* Pairs with add_page(). */
	const unsigned int nr_pages = smp_load_acquire(&shelter->nr_pages);
	struct tchan_refuge_entry entry = {
		.number = receipt->number,
		.sequence = receipt->sequence,
		.time_ns = receipt->ns,
		.cpu = raw_smp_processor_id(),
		.site = tchan_stem_id(record->stem),
		.stack = record->stack,
		.size = record->size,
		.context = tchan_context_of(record->origin.irq_bits),
		.actor = { (u32)record->origin.ids, record->origin.ids >> 32 },
	};
	const size_t size = ALIGN(sizeof(entry) + record->size, TCHAN_CHUNK_ALIGN);
	unsigned int start, index;
	void *to;

	if (!nr_pages || !receipt->stored || tchan_bank_is_away())
		return;
	memcpy(entry.actor.comm, record->origin.comm, sizeof(entry.actor.comm));
	entry.mark = refuge->def.mark;
	entry.check = tchan_refuge_check(&entry, record->payload);

	start = take_place(shelter, nr_pages, size);
	index = start / TCHAN_REFUGE_ROOM;
	to = shelter->pages[index] + TCHAN_REFUGE_START + start % TCHAN_REFUGE_ROOM;
	/* Readers, and a writer that has been lapped, may be here too. The check tells. */
	data_race(memcpy(to + sizeof(entry), record->payload, record->size));
	/* The same. */
	data_race(memcpy(to, &entry, sizeof(entry)));
	/* The heartbeat sees a change only in a page's first word. */
	if (READ_ONCE(shelter->reserved) & BIT(index))
		tchan_arch_write_back(to, size);
}

const void *tchan_refuge_page(const struct tchan_refuge *refuge, unsigned int index,
			      bool *reserved)
{
	const struct tchan_shelter *shelter = &refuge->shelters[index / TCHAN_SHELTER_PAGES];

	lockdep_assert_held(&tchan_rings_lock);
	index %= TCHAN_SHELTER_PAGES;
	if (reserved)
		*reserved = shelter->reserved & BIT(index);
	/* Most channels never have an error. */
	return index < shelter->nr_pages && atomic_read(&shelter->position) ?
	       shelter->pages[index] : NULL;
}

static const void *search_page(const void *page, unsigned int cpu, u64 first, u64 *end,
			       struct tchan_refugee *best)
{
	const void *found_in = NULL;
	struct tchan_refugee found;

	tchan_for_each_refugee(&found, page) {
		if (found.entry.cpu == cpu && found.entry.number >= first &&
		    found.entry.number < *end && tchan_refugee_intact(&found)) {
			*best = found;
			*end = found.entry.number;
			found_in = page;
		}
	}
	return found_in;
}

const void *tchan_refuge_find(const struct tchan_refuge *refuge, unsigned int cpu, u64 first,
			      u64 end, struct tchan_refugee *found)
{
	const void *found_in = NULL;
	unsigned int i;

	for (i = 0; i < TCHAN_REFUGE_PAGES && first < end; i++) {
		const void *page = tchan_refuge_page(refuge, i, NULL);

		if (page)
			/* Writers go on meanwhile. The check tells. */
			found_in = data_race(search_page(page, cpu, first, &end, found)) ?:
				   found_in;
	}
	return found_in;
}

unsigned int tchan_refuge_missing(const struct tchan_refuge *refuge)
{
	const struct tchan_shelter *shelter;
	unsigned int count = 0;

	for_each_shelter(shelter, refuge)
		count += !shelter->nr_pages;
	return count;
}

static void define(const struct tchan_refuge *refuge, struct tchan_chunk *page)
{
	*page = (struct tchan_chunk){
		.type = TCHAN_CHUNK_REFUGE,
		.size = TCHAN_REFUGE_START,
		.id = refuge->channel,
	};
	*(struct tchan_refuge_def *)(page + 1) = refuge->def;
	tchan_chunk_publish(page);
}

static void add_page(struct tchan_refuge *refuge, struct tchan_shelter *shelter, bool reserved)
{
	void *page = tchan_pool_get_page(reserved);

	if (!page)
		return;
	memset(page, 0, TCHAN_BLOCK_SIZE);
	define(refuge, page);
	if (reserved)
		tchan_arch_write_back(page, TCHAN_BLOCK_SIZE);
	shelter->pages[shelter->nr_pages] = page;
	WRITE_ONCE(shelter->reserved, shelter->reserved | reserved << shelter->nr_pages);
	/* The page before its use. Pairs with tchan_refuge_admit(). */
	smp_store_release(&shelter->nr_pages, shelter->nr_pages + 1);
}

void tchan_refuge_provide(struct tchan_refuge *refuge, u32 channel, u32 nr_blocks, bool reserved)
{
	const unsigned int wanted = clamp_t(u32, nr_blocks / BLOCKS_PER_PAGE, 1,
					    TCHAN_SHELTER_PAGES);
	struct tchan_shelter *shelter;
	unsigned int index;

	lockdep_assert_held_write(&tchan_rings_lock);
	if (!refuge->channel) {
		/* Traced bytes must not pass for an entry, so nobody may know the mark. */
		refuge->def = (struct tchan_refuge_def){ get_random_u32() | 1, tchan_run_number() };
		refuge->channel = channel;
	}
	for (index = 0; index < wanted; index++) {
		for_each_shelter(shelter, refuge) {
			const bool in_bank = reserved && tchan_pool_spare_pages();

			/* A page outside the bank would take turns with those that survive. */
			if (shelter->nr_pages == index && (in_bank || !shelter->reserved))
				add_page(refuge, shelter, in_bank);
		}
	}
}

void tchan_refuge_clear(struct tchan_refuge *refuge)
{
	struct tchan_shelter *shelter;
	unsigned int i;

	lockdep_assert_held_write(&tchan_rings_lock);
	for_each_shelter(shelter, refuge) {
		for (i = 0; i < shelter->nr_pages; i++) {
			/* An entry that is being written just now fails its check. */
			data_race(memset(shelter->pages[i] + TCHAN_REFUGE_START, 0,
					 TCHAN_REFUGE_ROOM));
			if (shelter->reserved & BIT(i))
				tchan_arch_write_back(shelter->pages[i], TCHAN_BLOCK_SIZE);
		}
	}
}

void tchan_refuge_release(struct tchan_refuge *refuge)
{
	struct tchan_shelter *shelter;

	lockdep_assert_held_write(&tchan_rings_lock);
	for_each_shelter(shelter, refuge)
		while (shelter->nr_pages)
			tchan_pool_put_page(shelter->pages[--shelter->nr_pages]);
}

void tchan_refuge_define_again(const struct tchan_refuge *refuge)
{
	const struct tchan_shelter *shelter;
	unsigned int i;

	for_each_shelter(shelter, refuge)
		for (i = 0; i < shelter->nr_pages; i++)
			define(refuge, shelter->pages[i]);
}
