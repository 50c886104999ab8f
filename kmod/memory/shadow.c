// SPDX-License-Identifier: GPL-2.0
/*
 * When the image's kernel is back, the reserved RAM may hold anything: zeros, noise, what this
 * run wrote after the snapshot, or the run of the kernel that loaded the image.
 */
#include <linux/mm.h>
#include <linux/vmalloc.h>

#include "base/arch/crash.h"
#include "base/trouble.h"
#include "ram/region.h"
#include "archive.h"
#include "shadow.h"

/* The image has to fit in half of the RAM, and matters more than the history. */
#define MAX_SHARE_OF_RAM	8

/**
 * struct shadow - that of one bank
 * @base: the bank
 * @size: its bytes, and for the last bank those of the region's remainder too
 * @copy: has room for the first @copied bytes. Restoring exchanges it with the bank's contents.
 * @copied: all of @size, unless memory was short
 * @check: covers the bytes after those, so that it is known whether they have survived
 * @replaced: the bank had another header than the one that was restored
 * @lost: the bytes that have no copy did not survive
 */
static struct shadow {
	void *base;
	size_t size;
	void *copy;
	size_t copied;
	u32 check;
	bool replaced;
	bool lost;
} shadows[TCHAN_NR_BANKS];

#define for_each_shadow(shadow) \
	for ((shadow) = shadows; (shadow) < shadows + TCHAN_NR_BANKS; (shadow)++)

static bool is_live(const struct shadow *shadow)
{
	return shadow->base == tchan_live_bank.base;
}

static void allocate(struct shadow *shadow, size_t *budget)
{
	if (shadow->copy || shadow->size > *budget)
		return;
	shadow->copy = __vmalloc(shadow->size, GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!shadow->copy)
		return;
	shadow->copied = shadow->size;
	*budget -= shadow->size;
}

static void allocate_live(struct shadow *shadow, size_t *budget)
{
	allocate(shadow, budget);
	if (shadow->copy)
		return;
	/* Call sites know their ids, so nothing works without the tables. They take about 2M. */
	shadow->copied = TCHAN_BLOCK_SIZE + tchan_live_bank.header.tables_size;
	shadow->copy = __vmalloc(shadow->copied, GFP_KERNEL | __GFP_NOFAIL);
}

void tchan_shadow_create(void)
{
	const size_t bank_size = tchan_bank_size(tchan_region.size);
	size_t budget = totalram_pages() / MAX_SHARE_OF_RAM * PAGE_SIZE;
	struct shadow *shadow;

	might_sleep();
	for_each_shadow(shadow) {
		shadow->base = tchan_region.base + (shadow - shadows) * bank_size;
		shadow->size = bank_size;
	}
	shadows[TCHAN_NR_BANKS - 1].size += tchan_region.size - TCHAN_NR_BANKS * bank_size;

	for_each_shadow(shadow)
		if (is_live(shadow))
			allocate_live(shadow, &budget);
	for_each_shadow(shadow)
		if (tchan_archive_needs(shadow->base, shadow->size))
			allocate(shadow, &budget);
	/* An incident may still take an empty bank, as when a driver fails to suspend. */
	for_each_shadow(shadow)
		allocate(shadow, &budget);
}

/* The live bank's last page has a copy of its header, which is saved again after the snapshot. */
static u32 check_of_rest(const struct shadow *shadow)
{
	const size_t end = is_live(shadow) ? tchan_live_bank.header.size - TCHAN_BLOCK_SIZE :
					     shadow->size;

	return tchan_crc(TCHAN_CRC_SEED, shadow->base + shadow->copied,
			 end - min(end, shadow->copied));
}

void tchan_shadow_save(void)
{
	struct shadow *shadow;

	for_each_shadow(shadow) {
		if (shadow->copy)
			memcpy(shadow->copy, shadow->base, shadow->copied);
		shadow->check = check_of_rest(shadow);
	}
}

/* Whether the bank has an intact header, other than the one that it had at the snapshot. */
static bool has_new_header(const struct shadow *shadow)
{
	const u64 size = tchan_bank_size(tchan_region.size);
	/* They are too large for the stack, and only one CPU runs. */
	static struct tchan_bank old, new;

	return shadow->copied == shadow->size && tchan_bank_find_header(&new, shadow->base, size) &&
	       (!tchan_bank_find_header(&old, shadow->copy, size) || old.number != new.number ||
		memcmp(&old.header, &new.header, sizeof(new.header)));
}

/* From the header on, so that a reset meanwhile finds no blocks with another run's tables. */
static void restore(struct shadow *shadow)
{
	u64 *bank = shadow->base, *copy = shadow->copy;
	size_t i;

	shadow->replaced = has_new_header(shadow);
	for (i = 0; i < shadow->copied / sizeof(u64); i++)
		swap(bank[i], copy[i]);
}

bool tchan_shadow_restore(void)
{
	struct shadow *shadow;
	bool whole = true;

	for_each_shadow(shadow) {
		restore(shadow);
		if (check_of_rest(shadow) != shadow->check) {
			memset(shadow->base + shadow->copied, 0, shadow->size - shadow->copied);
			shadow->lost = true;
			whole &= !is_live(shadow);
		}
		tchan_arch_write_back(shadow->base, shadow->size);
	}
	return whole;
}

/* Whether the bank held an incident from after the snapshot. If so, it is now in the copy. */
static noinline_for_stack bool find_late_incident(const struct shadow *shadow,
						  struct tchan_bank *found)
{
	const u64 size = tchan_bank_size(tchan_region.size);
	struct tchan_bank usual;

	if (!shadow->replaced || !tchan_bank_find_header(found, shadow->copy, size) ||
	    !tchan_gravity_of(&found->header))
		return false;
	/* The kernel that loaded the image has just vanished, which looks like a reset. */
	if (found->header.run.ending == TCHAN_ENDING_RESET &&
	    found->number != tchan_live_bank.number)
		return false;
	tchan_bank_lay_out(&usual, NULL, size);
	return found->header.version <= usual.header.version &&
	       found->header.size == usual.header.size &&
	       found->header.tables_size == usual.header.tables_size;
}

/* A machine that crashes once the image is written still resumes from that image. */
static void keep_late_incident(struct tchan_bank *found)
{
	struct tchan_saved_run *saved;

	found->header.flags |= TCHAN_BANK_COPY;
	saved = tchan_saved_from_bank(found);
	if (saved && !tchan_saved_leave_bank(saved)) {
		tchan_archive_add(saved);
		tchan_archive_announce();
		tchan_trouble("an incident during hibernation is kept in ordinary memory; %s",
			      "run tracectl save before the next reboot");
	} else {
		tchan_trouble("an incident during hibernation is lost, since memory is short");
	}
	tchan_saved_put(saved);
}

void tchan_shadow_finish(void)
{
	struct tchan_bank found;
	struct shadow *shadow;

	might_sleep();
	for_each_shadow(shadow) {
		if (shadow->lost &&
		    (is_live(shadow) || tchan_archive_needs(shadow->base, shadow->size)))
			tchan_trouble("hibernation has lost the records of %s, %s",
				      is_live(shadow) ? "this run" : "a saved run",
				      "since memory was too short for a copy of the reserved RAM");
		if (find_late_incident(shadow, &found))
			keep_late_incident(&found);
		vfree(shadow->copy);
		*shadow = (struct shadow){};
	}
}
