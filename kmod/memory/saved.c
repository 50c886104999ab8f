// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/vmalloc.h>

#include "saved.h"

/* A saved run is never worth an OOM kill. */
#define SAVED_GFP	(GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

static bool is_in_bank(const struct tchan_saved_run *saved, const void *address)
{
	return saved->bank.base && (size_t)(address - saved->bank.base) < saved->bank.header.size;
}

static void release(struct kref *kref)
{
	struct tchan_saved_run *saved = container_of(kref, struct tchan_saved_run, kref);
	size_t i;

	for (i = 0; i < saved->contents.nr_blocks; i++) {
		if (!is_in_bank(saved, saved->contents.blocks[i]))
			kfree(saved->contents.blocks[i]);
		cond_resched();
	}
	if (!is_in_bank(saved, saved->contents.tables))
		vfree(saved->contents.tables);
	kvfree(saved->contents.blocks);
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
	might_sleep();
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
	saved->contents.tables = bank->base ? tchan_bank_tables(bank) :
				 __vmalloc(bank->header.tables_size, SAVED_GFP | __GFP_ZERO);
	saved->contents.blocks = kvmalloc_array(max_blocks, sizeof(void *), SAVED_GFP);
	if (saved->contents.tables && saved->contents.blocks)
		return saved;
	tchan_saved_put(saved);
	return NULL;
}

struct tchan_saved_run *tchan_saved_from_bank(const struct tchan_bank *bank)
{
	struct tchan_saved_run *saved = tchan_saved_new(bank, tchan_bank_nr_blocks(bank));

	if (saved)
		tchan_contents_of_bank(&saved->contents, bank);
	return saved;
}

void *tchan_saved_new_page(void)
{
	return kmalloc(TCHAN_BLOCK_SIZE, SAVED_GFP);
}

/* What has been moved before a failure stays moved, which does no harm. */
static int move_to_memory(struct tchan_saved_run *saved)
{
	struct tchan_contents *contents = &saved->contents;
	void *copy;
	size_t i;

	lockdep_assert_held(&saved->lock);
	for (i = 0; i < contents->nr_blocks; i++) {
		if (!is_in_bank(saved, contents->blocks[i]))
			continue;
		copy = tchan_saved_new_page();
		if (!copy)
			return -ENOMEM;
		contents->blocks[i] = memcpy(copy, (void *)contents->blocks[i], TCHAN_BLOCK_SIZE);
		cond_resched();
	}
	copy = __vmalloc(saved->bank.header.tables_size, SAVED_GFP);
	if (!copy)
		return -ENOMEM;
	contents->tables = memcpy(copy, contents->tables, saved->bank.header.tables_size);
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
