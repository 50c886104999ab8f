// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/crash_dump.h>
#include <linux/random.h>
#include <linux/sizes.h>

#include "base/trouble.h"
#include "lib/image/summary.h"
#include "lib/recover/inventory.h"
#include "ram/region.h"
#include "archive.h"
#include "pool.h"
#include "survival.h"

/* Bounds the memory that incidents take where nobody saves them. */
#define MAX_IN_MEMORY	2
/* Those that triggers have kept are counted apart. No more are taken once they exceed max_mem. */
#define MAX_TRIGGERED	8

BLOCKING_NOTIFIER_HEAD(tchan_release_notifier);
BLOCKING_NOTIFIER_HEAD(tchan_archive_notifier);

/* This guards all that follows. Each pointer to a saved run, and the list, holds a reference. */
static DEFINE_MUTEX(archive_lock);
static struct tchan_inventory inventory;
static struct tchan_saved_run *occupants[TCHAN_NR_BANKS];
static struct tchan_saved_run *previous;
static LIST_HEAD(unsaved);

static enum tchan_gravity gravity_of(const struct tchan_saved_run *saved)
{
	if (list_empty(&saved->link))
		return TCHAN_GRAVITY_NONE;
	return tchan_gravity_of(&saved->bank.header);
}

static bool is_copy(const struct tchan_saved_run *saved)
{
	return saved->bank.header.flags & TCHAN_BANK_COPY;
}

static bool is_older(const struct tchan_saved_run *a, const struct tchan_saved_run *b)
{
	if (a->bank.number != b->bank.number)
		return a->bank.number < b->bank.number;
	if (is_copy(a) != is_copy(b))
		return is_copy(a);
	return a->bank.header.run.end_ns < b->bank.header.run.end_ns;
}

static void queue(struct tchan_saved_run *saved)
{
	const enum tchan_gravity gravity = tchan_gravity_of(&saved->bank.header);
	struct tchan_saved_run *later;

	lockdep_assert_held(&archive_lock);
	list_for_each_entry(later, &unsaved, link)
		if (gravity_of(later) != gravity ? gravity_of(later) < gravity :
						   is_older(saved, later))
			break;
	list_add_tail(&tchan_saved_get(saved)->link, &later->link);
}

static void unqueue(struct tchan_saved_run *saved)
{
	lockdep_assert_held(&archive_lock);
	list_del_init(&saved->link);
	tchan_saved_put(saved);
}

static struct tchan_saved_run *kept(void)
{
	lockdep_assert_held(&archive_lock);
	return list_first_entry_or_null(&unsaved, struct tchan_saved_run, link);
}

struct tchan_saved_run *tchan_archive_get(enum tchan_source source)
{
	struct tchan_saved_run *saved;

	mutex_lock(&archive_lock);
	saved = tchan_saved_get(source == TCHAN_SOURCE_KEPT ? kept() : previous);
	mutex_unlock(&archive_lock);
	return saved;
}

unsigned int tchan_archive_nr_unsaved(void)
{
	const struct tchan_saved_run *saved;
	unsigned int count = 0;

	mutex_lock(&archive_lock);
	list_for_each_entry(saved, &unsaved, link)
		count++;
	mutex_unlock(&archive_lock);
	return count;
}

void tchan_archive_announce(void)
{
	blocking_notifier_call_chain(&tchan_archive_notifier, 0, NULL);
}

static void release(struct tchan_saved_run *saved, const char *saved_as)
{
	struct tchan_release news = { saved, saved_as };

	lockdep_assert_held(&archive_lock);
	saved->bank.header.flags |= TCHAN_BANK_DISMISSED;
	if (saved->bank.base)
		tchan_bank_write_header(&saved->bank, &saved->bank.header.run);
	blocking_notifier_call_chain(&tchan_release_notifier, 0, &news);
	unqueue(saved);
}

int tchan_archive_release(u32 serial, const char *saved_as)
{
	struct tchan_saved_run *saved;
	int err = -ENOENT;

	mutex_lock(&archive_lock);
	list_for_each_entry(saved, &unsaved, link) {
		if (saved->serial == serial) {
			release(saved, saved_as);
			err = 0;
			break;
		}
	}
	mutex_unlock(&archive_lock);
	tchan_archive_announce();
	return err;
}

/* Wipes as much of a stray run as lies in the reserved RAM. */
static void discard(const struct tchan_bank *stray)
{
	const u64 size = round_down(stray->header.size, TCHAN_BLOCK_SIZE);

	tchan_bank_wipe(stray->base, clamp_t(u64, size, TCHAN_BLOCK_SIZE,
					     tchan_inventory_room(&inventory, stray->base)));
}

void tchan_archive_release_all(void)
{
	mutex_lock(&archive_lock);
	while (kept())
		release(kept(), NULL);
	while (inventory.nr_strays) {
		const struct tchan_bank *stray = &inventory.strays[--inventory.nr_strays];

		if (!tchan_inventory_can_read(&inventory, stray))
			discard(stray);
	}
	mutex_unlock(&archive_lock);
	tchan_archive_announce();
}

/* How much would be lost if the run in a bank had to leave it. The lowest cost leaves first. */
static unsigned int cost_of(const struct tchan_saved_run *occupant)
{
	if (!occupant)
		return 0;
	if (!gravity_of(occupant))
		return occupant == previous;
	/* In a crash loop, the first crash and the latest tell most. */
	return 4 * gravity_of(occupant) + 2 * (occupant == kept()) + (occupant == previous);
}

static unsigned int cheapest_bank(void)
{
	unsigned int best = TCHAN_NR_BANKS, i;

	lockdep_assert_held(&archive_lock);
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		if (inventory.banks[i].base != tchan_live_bank.base &&
		    (best == TCHAN_NR_BANKS || cost_of(occupants[i]) < cost_of(occupants[best])))
			best = i;
	return best;
}

static int vacate(unsigned int index)
{
	struct tchan_saved_run *occupant = occupants[index];

	lockdep_assert_held(&archive_lock);
	/* With another reference, it is still unsaved, or previous, or being read. */
	if (occupant && kref_read(&occupant->kref) > 1 && tchan_saved_leave_bank(occupant))
		return -ENOMEM;
	tchan_saved_put(occupant);
	occupants[index] = NULL;
	return 0;
}

void *tchan_archive_take_bank(enum tchan_gravity gravity)
{
	unsigned int index;
	int err = -ENOSPC;

	mutex_lock(&archive_lock);
	index = cheapest_bank();
	if (!occupants[index] || gravity_of(occupants[index]) < gravity)
		err = vacate(index);
	mutex_unlock(&archive_lock);
	return err ? ERR_PTR(err) : inventory.banks[index].base;
}

static bool has_memory_for_trigger(void)
{
	const struct tchan_saved_run *saved;
	unsigned int count = 0;
	u64 bytes = 0;

	mutex_lock(&archive_lock);
	list_for_each_entry(saved, &unsaved, link) {
		if (!saved->bank.base && gravity_of(saved) == TCHAN_GRAVITY_TRIGGER) {
			bytes += saved->contents.nr_blocks * TCHAN_BLOCK_SIZE;
			count++;
		}
	}
	mutex_unlock(&archive_lock);
	return count < MAX_TRIGGERED && bytes <= tchan_pool_limit();
}

bool tchan_archive_take_memory(enum tchan_gravity gravity)
{
	struct tchan_saved_run *saved, *least = NULL;
	unsigned int count = 0;

	if (gravity == TCHAN_GRAVITY_TRIGGER)
		return has_memory_for_trigger();
	mutex_lock(&archive_lock);
	list_for_each_entry(saved, &unsaved, link) {
		if (!saved->bank.base && gravity_of(saved) > TCHAN_GRAVITY_TRIGGER) {
			least = saved;
			count++;
		}
	}
	if (count >= MAX_IN_MEMORY && gravity_of(least) < gravity) {
		pr_warn("giving up the lead-up to a freeze, which nobody has saved, for an oops\n");
		unqueue(least);
		count = 0;
	}
	mutex_unlock(&archive_lock);
	return count < MAX_IN_MEMORY;
}

static void add(struct tchan_saved_run *saved)
{
	unsigned int i;

	lockdep_assert_held(&archive_lock);
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		if (saved->bank.base && saved->bank.base == inventory.banks[i].base)
			occupants[i] = tchan_saved_get(saved);
	if (tchan_gravity_of(&saved->bank.header))
		queue(saved);
	if (!is_copy(saved) && (!previous || is_older(previous, saved))) {
		tchan_saved_put(previous);
		previous = tchan_saved_get(saved);
	}
}

void tchan_archive_add(struct tchan_saved_run *saved)
{
	mutex_lock(&archive_lock);
	add(saved);
	mutex_unlock(&archive_lock);
}

bool tchan_archive_holds_own_oops(void)
{
	const struct tchan_saved_run *saved;
	bool found = false;

	mutex_lock(&archive_lock);
	list_for_each_entry(saved, &unsaved, link)
		found |= saved->bank.base && saved->bank.number == tchan_live_bank.number &&
			 gravity_of(saved) == TCHAN_GRAVITY_CRASH;
	mutex_unlock(&archive_lock);
	return found;
}

static bool overlaps(const struct tchan_saved_run *saved, const void *start, size_t size)
{
	return saved && saved->bank.base && saved->bank.base < start + size &&
	       start < saved->bank.base + saved->bank.header.size;
}

bool tchan_archive_needs(const void *start, size_t size)
{
	const struct tchan_saved_run *saved;
	bool found;

	mutex_lock(&archive_lock);
	found = overlaps(previous, start, size);
	list_for_each_entry(saved, &unsaved, link)
		found |= overlaps(saved, start, size);
	mutex_unlock(&archive_lock);
	return found;
}

static bool load(const struct tchan_bank *bank)
{
	struct tchan_saved_run *saved;

	if (!bank->number || !tchan_inventory_can_read(&inventory, bank))
		return true;
	saved = tchan_saved_from_bank(bank);
	if (saved)
		add(saved);
	tchan_saved_put(saved);
	return saved;
}

static void refuse_for_stray(const struct tchan_bank *stray)
{
	if (tchan_inventory_can_read(&inventory, stray))
		tchan_region_err("reserved RAM holds an unsaved crash from when it had another size or address; run tracectl save, and it is used again from the next load");
	else if (stray->header.version > TCHAN_FORMAT_VERSION)
		tchan_region_err("reserved RAM holds an unsaved crash in format %u; save it with a newer module, or discard it with tracectl clear --kept",
				 stray->header.version);
	else
		tchan_region_err("reserved RAM holds the start of an unsaved crash from when it had %lluK; restore that to save it, or discard it with tracectl clear --kept",
				 round_up(TCHAN_NR_BANKS * stray->header.size, SZ_16K) / SZ_1K);
}

/*
 * A run that ended in an unload, or in a kdump kernel, is of little interest. When the live run
 * takes its bank, the latest unsaved crash becomes the previous run again.
 */
static void pass_over_previous(unsigned int index)
{
	struct tchan_saved_run *saved, *latest = NULL;

	if (!previous || previous != occupants[index] || gravity_of(previous) ||
	    (previous->bank.header.run.ending != TCHAN_ENDING_UNLOAD &&
	     !(previous->bank.header.flags & TCHAN_BANK_KDUMP)))
		return;
	list_for_each_entry(saved, &unsaved, link)
		if (!is_copy(saved) && (!latest || is_older(latest, saved)))
			latest = saved;
	if (latest) {
		tchan_saved_put(previous);
		previous = tchan_saved_get(latest);
	}
}

static void start_live_bank(void)
{
	const unsigned int index = cheapest_bank();
	const bool displaces = occupants[index] && gravity_of(occupants[index]);
	const struct tchan_survival survival = tchan_survival_of(previous);
	struct tchan_bank *live = &tchan_live_bank;
	unsigned int i;

	pass_over_previous(index);
	/* A kdump kernel has little memory, and reboots soon. */
	if (displaces && is_kdump_kernel()) {
		tchan_region_err("reserved RAM is full of unsaved incidents");
		return;
	}
	if (vacate(index)) {
		tchan_region_err("reserved RAM is full of earlier runs, and memory is too short to move one");
		return;
	}
	if (displaces)
		tchan_trouble("one of three unsaved incidents has moved to ordinary memory; %s",
			      "run tracectl save before the next reboot");

	tchan_bank_lay_out(live, inventory.banks[index].base, inventory.banks[index].header.size);
	tchan_bank_wipe(live->base, live->header.size);
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		live->number = max(live->number, inventory.banks[i].number);
	/* The first number is random, since blocks may be left from when the RAM lay elsewhere. */
	live->number = (live->number ?: get_random_u32() >> 2) + 1 ?: 1;
	live->header.flags = TCHAN_BANK_SPARE | (is_kdump_kernel() ? TCHAN_BANK_KDUMP : 0) |
			     (survival.damaged ? TCHAN_BANK_AFTER_DAMAGE : 0);
	live->header.earlier_run = survival.earlier_run;
	pr_info("recording in %lluK of reserved RAM at %#llx; %s%s\n", tchan_region.size / SZ_1K,
		tchan_region.address, previous ? "the previous run ended: " : "no previous log",
		previous ? tchan_ending_name(previous->bank.header.run.ending) : "");
}

static void wipe_litter(void)
{
	const struct tchan_bank *last = &inventory.banks[TCHAN_NR_BANKS - 1];
	void *rest = last->base + last->header.size;
	unsigned int i;

	if (inventory.rest_has_litter)
		tchan_bank_wipe(rest, tchan_inventory_room(&inventory, rest));
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		if (inventory.has_litter[i])
			tchan_bank_wipe(inventory.banks[i].base, inventory.banks[i].header.size);
}

int tchan_archive_init(void)
{
	bool loaded = true;
	unsigned int i;

	if (!tchan_region.base)
		return 0;
	tchan_inventory_take(&inventory, tchan_region.base, tchan_region.size);
	wipe_litter();
	mutex_lock(&archive_lock);
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		loaded &= load(&inventory.banks[i]);
	for (i = 0; i < inventory.nr_strays; i++)
		loaded &= load(&inventory.strays[i]);

	if (inventory.nr_strays)
		refuse_for_stray(&inventory.strays[0]);
	else if (!loaded)
		tchan_region_err("memory is too short to read the runs in reserved RAM");
	else
		start_live_bank();
	mutex_unlock(&archive_lock);
	return 0;
}

void tchan_archive_exit(void)
{
	unsigned int i;

	tchan_bank_flush(&tchan_live_bank);
	mutex_lock(&archive_lock);
	while (kept()) {
		if (!kept()->bank.base)
			pr_warn("an unsaved incident in ordinary memory goes with the module\n");
		unqueue(kept());
	}
	for (i = 0; i < TCHAN_NR_BANKS; i++)
		tchan_saved_put(occupants[i]);
	tchan_saved_put(previous);
	mutex_unlock(&archive_lock);
}
