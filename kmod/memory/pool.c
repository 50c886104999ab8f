// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "base/arch/crash.h"
#include "base/param.h"
#include "ram/page_list.h"
#include "bank.h"
#include "pool.h"

#define DEFAULT_SHARE_OF_RAM	16

/* Rings do not get the last pages, so that the next boot can name channels that did not fit. */
#define PAGES_KEPT_BACK		8

static u64 max_mem;
module_param_cb(max_mem, &tchan_param_size_ops, &max_mem, 0444);
MODULE_PARM_DESC(max_mem, "Cap on all rings together, with K, M or G (default: 1/16 of RAM)");

DECLARE_RWSEM(tchan_rings_lock);

static size_t blocks_used;
static size_t overdraft;

static struct {
	const struct tchan_bank *bank;
	size_t nr_blocks;
	size_t nr_free;
	size_t first_free;	/* none is lower */
	unsigned long *taken;
	u64 *written_back;	/* each block's first word when it was last written back */
	bool preserved;
} bank_pages;

static void *get_from_bank(void)
{
	size_t index;

	if (!bank_pages.nr_free)
		return NULL;
	index = find_next_zero_bit(bank_pages.taken, bank_pages.nr_blocks, bank_pages.first_free);
	__set_bit(index, bank_pages.taken);
	bank_pages.first_free = index + 1;
	bank_pages.nr_free--;
	return tchan_bank_block(bank_pages.bank, index);
}

/* False if @block is not in reserved RAM. */
static bool put_into_bank(struct tchan_block *block)
{
	size_t index;

	if (!bank_pages.bank)
		return false;
	index = (uintptr_t)block - (uintptr_t)tchan_bank_block(bank_pages.bank, 0);
	index /= TCHAN_BLOCK_SIZE;
	if (index >= bank_pages.nr_blocks)
		return false;

	if (!bank_pages.preserved) {
		WRITE_ONCE(block->commit, 0);
		/* A reset must not find it half cleared, and call that damage. */
		barrier();
		block->sequence = 0;
	}
	__clear_bit(index, bank_pages.taken);
	bank_pages.first_free = min(bank_pages.first_free, index);
	bank_pages.nr_free++;
	return true;
}

size_t tchan_pool_spare_pages(void)
{
	lockdep_assert_held(&tchan_rings_lock);
	return bank_pages.nr_free - min_t(size_t, bank_pages.nr_free, PAGES_KEPT_BACK);
}

size_t tchan_pool_room(bool reserved)
{
	const size_t room = max_mem / TCHAN_BLOCK_SIZE + overdraft - blocks_used;

	lockdep_assert_held(&tchan_rings_lock);
	return reserved ? min(room, tchan_pool_spare_pages()) : room;
}

void tchan_pool_overdraw(size_t blocks)
{
	lockdep_assert_held_write(&tchan_rings_lock);
	overdraft += blocks - min(blocks, tchan_pool_room(false));
}

struct tchan_block *tchan_pool_get(bool reserved, int node)
{
	struct tchan_block *block;

	lockdep_assert_held_write(&tchan_rings_lock);
	might_sleep();
	if (!tchan_pool_room(reserved))
		return NULL;
	block = reserved ? get_from_bank() : tchan_listed_page_new(node);
	if (block)
		blocks_used++;
	return block;
}

void tchan_pool_put(struct tchan_block *block)
{
	tchan_pool_put_page(block);
	blocks_used -= !!block;
}

void *tchan_pool_get_page(bool reserved)
{
	lockdep_assert_held_write(&tchan_rings_lock);
	return reserved ? get_from_bank() : tchan_listed_page_new(NUMA_NO_NODE);
}

void tchan_pool_put_page(void *page)
{
	lockdep_assert_held_write(&tchan_rings_lock);
	if (page && !put_into_bank(page))
		tchan_listed_page_free(page);
}

void tchan_pool_preserve(void)
{
	bank_pages.preserved = true;
}

void tchan_pool_write_back(void)
{
	size_t i;

	might_sleep();
	for (i = 0; i < bank_pages.nr_blocks; i++) {
		struct tchan_block *block = tchan_bank_block(bank_pages.bank, i);
		const u64 commit = READ_ONCE(block->commit);

		if (commit == bank_pages.written_back[i])
			continue;
		bank_pages.written_back[i] = commit;
		tchan_arch_write_back(block, TCHAN_BLOCK_SIZE);
		cond_resched();
	}
}

u64 tchan_pool_used(void)
{
	lockdep_assert_held(&tchan_rings_lock);
	return (u64)blocks_used * TCHAN_BLOCK_SIZE;
}

u64 tchan_pool_limit(void)
{
	return max_mem;
}

int tchan_pool_init(void)
{
	if (!max_mem)
		max_mem = (u64)totalram_pages() * PAGE_SIZE / DEFAULT_SHARE_OF_RAM;

	if (!tchan_live_bank.base)
		return 0;
	bank_pages.bank = &tchan_live_bank;
	bank_pages.nr_blocks = tchan_bank_capacity(bank_pages.bank);
	bank_pages.nr_free = bank_pages.nr_blocks;
	bank_pages.taken = bitmap_zalloc(bank_pages.nr_blocks, GFP_KERNEL);
	bank_pages.written_back = kvcalloc(bank_pages.nr_blocks, sizeof(u64), GFP_KERNEL);
	if (bank_pages.taken && bank_pages.written_back)
		return 0;
	tchan_pool_exit();
	return -ENOMEM;
}

void tchan_pool_exit(void)
{
	bitmap_free(bank_pages.taken);
	kvfree(bank_pages.written_back);
}
