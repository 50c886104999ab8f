// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "lib/image/summary.h"
#include "saved.h"

/* A saved run is never worth an OOM kill. */
#define SAVED_GFP	(GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

enum tchan_gravity tchan_gravity_of(const struct tchan_bank_header *header)
{
	const struct tchan_run *run = &header->run;

	if (header->flags & (TCHAN_BANK_DISMISSED | TCHAN_BANK_KDUMP))
		return TCHAN_GRAVITY_NONE;
	if (run->ending == TCHAN_ENDING_FREEZE)
		return TCHAN_GRAVITY_FREEZE;
	if (!tchan_ending_is_clean(run->ending))
		return TCHAN_GRAVITY_CRASH;

	/* A run that ended cleanly may have stayed frozen, with the only copy of a lead-up. */
	if (run->flags & TCHAN_RUN_OOPS_WAITING)
		return TCHAN_GRAVITY_CRASH;
	if (run->flags & TCHAN_RUN_FREEZE_KEPT || run->frozen <= TCHAN_FROZEN_USER)
		return TCHAN_GRAVITY_NONE;
	return run->frozen == TCHAN_FROZEN_OOPS ? TCHAN_GRAVITY_CRASH : TCHAN_GRAVITY_FREEZE;
}

static bool is_in_bank(const struct tchan_saved_run *saved, const void *address)
{
	return saved->bank.base && (size_t)(address - saved->bank.base) < saved->bank.header.size;
}

static void release(struct kref *kref)
{
	struct tchan_saved_run *saved = container_of(kref, struct tchan_saved_run, kref);
	size_t i;

	for (i = 0; i < saved->nr_blocks; i++) {
		if (!is_in_bank(saved, saved->blocks[i]))
			kfree(saved->blocks[i]);
		cond_resched();
	}
	if (!is_in_bank(saved, saved->tables))
		vfree(saved->tables);
	kvfree(saved->blocks);
	kfree(saved);
}

struct tchan_saved_run *tchan_saved_get(struct tchan_saved_run *saved)
{
	if (saved)
		kref_get(&saved->kref);
	return saved;
}

void tchan_saved_put(struct tchan_saved_run *saved)
{
	if (saved)
		kref_put(&saved->kref, release);
}

struct tchan_saved_run *tchan_saved_new(const struct tchan_bank *bank, size_t max_blocks)
{
	struct tchan_saved_run *saved = kzalloc(sizeof(*saved), SAVED_GFP);
	static atomic_t last_serial;

	if (!saved)
		return NULL;
	kref_init(&saved->kref);
	saved->serial = atomic_inc_return(&last_serial);
	INIT_LIST_HEAD(&saved->link);
	mutex_init(&saved->lock);
	saved->bank = *bank;
	saved->tables = bank->base ? tchan_bank_tables(bank) :
			__vmalloc(bank->header.tables_size, SAVED_GFP | __GFP_ZERO);
	saved->blocks = kvmalloc_array(max_blocks, sizeof(*saved->blocks), SAVED_GFP);
	if (saved->tables && saved->blocks)
		return saved;
	tchan_saved_put(saved);
	return NULL;
}

struct tchan_saved_run *tchan_saved_from_bank(const struct tchan_bank *bank)
{
	struct tchan_saved_run *saved = tchan_saved_new(bank, tchan_bank_nr_blocks(bank));
	size_t i;

	for (i = 0; saved && i < tchan_bank_nr_blocks(bank); i++)
		if (tchan_bank_block(bank, i)->commit)
			saved->blocks[saved->nr_blocks++] = tchan_bank_block(bank, i);
	return saved;
}

void *tchan_saved_new_page(void)
{
	return kmalloc(TCHAN_BLOCK_SIZE, SAVED_GFP);
}

/* What has been moved before a failure stays moved, which does no harm. */
static int move_to_memory(struct tchan_saved_run *saved)
{
	void *copy;
	size_t i;

	for (i = 0; i < saved->nr_blocks; i++) {
		if (!is_in_bank(saved, saved->blocks[i]))
			continue;
		copy = tchan_saved_new_page();
		if (!copy)
			return -ENOMEM;
		saved->blocks[i] = memcpy(copy, (void *)saved->blocks[i], TCHAN_BLOCK_SIZE);
		cond_resched();
	}
	copy = __vmalloc(saved->bank.header.tables_size, SAVED_GFP);
	if (!copy)
		return -ENOMEM;
	saved->tables = memcpy(copy, saved->tables, saved->bank.header.tables_size);
	saved->bank.base = NULL;
	return 0;
}

int tchan_saved_leave_bank(struct tchan_saved_run *saved)
{
	int err;

	mutex_lock(&saved->lock);
	err = move_to_memory(saved);
	mutex_unlock(&saved->lock);
	return err;
}
