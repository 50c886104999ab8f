// SPDX-License-Identifier: GPL-2.0
#include <linux/rcupdate.h>
#include <linux/vmalloc.h>
#include <linux/wait.h>

#include "base/arch/crash.h"
#include "bank.h"
#include "offsets.h"
#include "open_waits.h"
#include "registers.h"
#include "system.h"
#include "tables.h"

#define DEFAULT_SIZE	SZ_1M

/* Room for the largest stack, with all its frames. */
#define LARGEST_STACK	(12 * SZ_1K)

/* A reader that takes longer has been stopped. It may then miss a definition, and shows that. */
#define READER_TIMEOUT	(2 * HZ)

struct tchan_dictionary tchan_sites = {
	.reserve = TCHAN_OWN_SITES_RESERVE,
	.first_id = TCHAN_ID_FIRST_SITE,
	.nr_ids = TCHAN_ID_UNDEFINED - TCHAN_ID_FIRST_SITE,
};

struct tchan_dictionary tchan_stacks = {
	.first_id = TCHAN_ID_FIRST_STACK,
	.nr_ids = S32_MAX,
};

u32 tchan_stack_reserves[TCHAN_NR_RANKS];
struct tchan_area tchan_snapshot_area;

/* The memory of the tables, or NULL if they are in reserved RAM. */
static void *allocation;
static size_t total_size;

static atomic_t readers;
static DECLARE_WAIT_QUEUE_HEAD(readers_done);

/* The types of entries in the order in which they are given. Each refers only to earlier ones. */
static const u16 site_types[] = { TCHAN_CHUNK_SITE, 0 };
static const u16 stack_types[] = { TCHAN_CHUNK_OBJECT, TCHAN_CHUNK_FRAME, TCHAN_CHUNK_STACK, 0 };

/* False if nothing has been added since the last search. */
static bool start_search(const struct tchan_dictionary *dictionary,
			 struct tchan_entries_cursor *cursor)
{
	u32 finished;

	/* What refers to an entry, before the count. Pairs with the dictionary's add(). */
	smp_rmb();
	finished = atomic_read_acquire(&dictionary->finished);
	if (finished == cursor->finished)
		return false;
	cursor->finished = finished;
	cursor->end = atomic_read(&dictionary->started);
	cursor->step = 1;
	return true;
}

/* False if @batch filled up first. */
static bool search(const struct tchan_dictionary *dictionary, const u16 *types,
		   struct tchan_entries_cursor *cursor, struct tchan_batch *batch)
{
	bool fits = true;

	while (types[cursor->step - 1] && fits && tchan_batch_has_room(batch)) {
		const struct tchan_chunk *chunk;

		rcu_read_lock();
		chunk = tchan_dictionary_next(dictionary, &cursor->position);
		if (!chunk) {
			cursor->step++;
			cursor->position = 0;
		} else if (chunk->type == types[cursor->step - 1] &&
			   chunk->id - dictionary->first_id >= cursor->given &&
			   chunk->id - dictionary->first_id < cursor->end) {
			fits = tchan_batch_fits(batch, chunk->size);
			if (fits)
				tchan_batch_copy(batch, chunk);
			else
				cursor->position--;
		}
		rcu_read_unlock();
	}
	if (types[cursor->step - 1])
		return false;

	/* If an entry was unfinished, the next search covers these ids again. */
	if (cursor->finished == cursor->end)
		cursor->given = cursor->end;
	cursor->step = 0;
	return true;
}

static bool read_entries(const struct tchan_dictionary *dictionary, const u16 *types,
			 struct tchan_entries_cursor *cursor, struct tchan_batch *batch)
{
	if (!cursor->step && !start_search(dictionary, cursor))
		return true;
	return search(dictionary, types, cursor, batch);
}

static bool read_open_waits(struct tchan_tables_cursor *cursor, struct tchan_batch *batch)
{
	union tchan_open_waits_copy copy;

	while (cursor->wants_open_waits && tchan_batch_has_room(batch)) {
		if (tchan_open_waits_next(&cursor->open_waits, &copy))
			tchan_batch_copy(batch, &copy.chunk);
		else
			cursor->wants_open_waits = false;
	}
	return !cursor->wants_open_waits;
}

static bool read_offsets(enum tchan_clock clock, u32 *id, struct tchan_batch *batch)
{
	union tchan_offset_copy copy;

	while (tchan_batch_has_room(batch)) {
		if (!tchan_offsets_next(clock, id, &copy))
			return true;
		tchan_batch_copy(batch, &copy.chunk);
	}
	return false;
}

bool tchan_tables_read(struct tchan_tables_cursor *cursor, struct tchan_batch *batch)
{
	return read_open_waits(cursor, batch) &&
	       read_offsets(TCHAN_CLOCK_WALL, &cursor->offsets[TCHAN_CLOCK_WALL], batch) &&
	       read_offsets(TCHAN_CLOCK_DMESG, &cursor->offsets[TCHAN_CLOCK_DMESG], batch) &&
	       read_entries(&tchan_sites, site_types, &cursor->sites, batch) &&
	       tchan_system_read(&cursor->system, batch) &&
	       tchan_registers_read(&cursor->registers, batch) &&
	       read_entries(&tchan_stacks, stack_types, &cursor->stacks, batch);
}

void tchan_tables_need(void)
{
	/* The count before the copying. Pairs with the barrier of the wait. */
	atomic_inc_return(&readers);
}

void tchan_tables_done(void)
{
	if (atomic_dec_and_test(&readers))
		wake_up_all(&readers_done);
}

void tchan_tables_wait_for_readers(void)
{
	/* The search of the rings before the count. Pairs with tchan_tables_need(). */
	smp_mb();
	wait_event_idle_timeout(readers_done, !atomic_read(&readers), READER_TIMEOUT);
}

size_t tchan_tables_bytes(void)
{
	return total_size;
}

static void write_back(const struct tchan_dictionary *dictionary, int *done)
{
	const int changes = atomic_read_acquire(&dictionary->changes);

	if (changes != *done)
		tchan_arch_write_back(dictionary->area, dictionary->size);
	*done = changes;
}

void tchan_tables_write_back(void)
{
	static int sites_done, stacks_done;

	write_back(&tchan_sites, &sites_done);
	write_back(&tchan_stacks, &stacks_done);
	tchan_offsets_write_back();
	tchan_open_waits_write_back();
}

/* The dictionary of stacks shares its @size with the system and the stored snapshot. */
static void lay_out_stacks(void *area, u32 size)
{
	const u32 for_system = min_t(u32, size / 32 * 3, SZ_64K);
	const u32 shares[TCHAN_NR_RANKS] = {
		[TCHAN_RANK_READER] = size / 64,
		[TCHAN_RANK_HANG] = size / 64,
		[TCHAN_RANK_FIRST_HANG] = max_t(u32, size / 32, SZ_4K),
		[TCHAN_RANK_OOPS] = LARGEST_STACK,
		/* It also gets all that the lower ranks have left. */
		[TCHAN_RANK_FINAL] = size / 16,
		[TCHAN_RANK_ENDING] = LARGEST_STACK,
	};
	unsigned int rank;

	for (rank = 0; rank < TCHAN_NR_RANKS; rank++) {
		tchan_stacks.reserve += shares[rank];
		tchan_stack_reserves[rank] = tchan_stacks.reserve;
	}
	tchan_snapshot_area.size = size / 8;
	tchan_snapshot_area.start = area + size - tchan_snapshot_area.size;
	tchan_system_set_area(tchan_snapshot_area.start - for_system, for_system);
	tchan_stacks.area = area;
	tchan_stacks.size = size - tchan_snapshot_area.size - for_system;
}

int tchan_tables_init(void)
{
	const struct tchan_bank *bank = &tchan_live_bank;
	const u32 size = bank->base ? (bank->header.tables_size - tchan_tables_size(0)) / 2 :
				      DEFAULT_SIZE;
	const u32 for_offsets = min_t(u32, size / 8, SZ_32K);
	void *area;
	int err;

	if (!bank->base)
		allocation = vzalloc(tchan_tables_size(size));
	area = bank->base ? tchan_bank_tables(bank) : allocation;
	if (!area)
		return -ENOMEM;

	tchan_sites.area = area;
	tchan_sites.size = size - for_offsets - TCHAN_REGISTERS_SIZE;
	tchan_registers_set_area(area + tchan_sites.size);
	tchan_offsets_set_area(area + size - for_offsets, for_offsets);
	lay_out_stacks(area + size, size);
	total_size = tchan_tables_size(size);
	tchan_open_waits_init(area + 2 * size);

	err = tchan_dictionary_init(&tchan_sites) ?: tchan_dictionary_init(&tchan_stacks);
	if (err)
		tchan_tables_exit();
	return err;
}

void tchan_tables_exit(void)
{
	tchan_dictionary_exit(&tchan_stacks);
	tchan_dictionary_exit(&tchan_sites);
	vfree(allocation);
}
