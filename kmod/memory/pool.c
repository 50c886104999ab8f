// SPDX-License-Identifier: GPL-2.0
#include <linux/bitmap.h>
#include <linux/mm.h>
#include <linux/moduleparam.h>
#include <linux/slab.h>

#include "base/arch/crash.h"
#include "base/param.h"
#include "bank.h"
#include "pool.h"

#define DEFAULT_SHARE_OF_RAM	16

/* Kept from rings, so that the next boot can name channels that did not fit. */
#define LABEL_RESERVE		8

TCHAN_PARAM_OPS(size_ops, tchan_param_parse_size, param_get_ullong);

static u64 max_mem;
module_param_cb(max_mem, &size_ops, &max_mem, 0444);
MODULE_PARM_DESC(max_mem, "Cap on all rings together, with K, M or G (default: 1/16 of RAM)");

static size_t blocks_used;
static size_t overdraft;

static struct {
	const struct tchan_bank *bank;
	size_t nr_blocks;
	size_t nr_free;
	size_t first_free;	/* none is lower */
	unsigned long *taken;
	u64 *written_back;	/* each block's first word at that time */
	bool preserved;
} reserved;

static void *get_reserved(void)
{
	size_t index;

	if (!reserved.nr_free)
		return NULL;
	index = find_next_zero_bit(reserved.taken, reserved.nr_blocks, reserved.first_free);
	__set_bit(index, reserved.taken);
	reserved.first_free = index + 1;
	reserved.nr_free--;
	return tchan_bank_block(reserved.bank, index);
}

/* False if @block is not in reserved RAM. */
static bool put_reserved(struct tchan_block *block)
{
	size_t index;

	if (!reserved.bank)
		return false;
	index = (uintptr_t)block - (uintptr_t)tchan_bank_block(reserved.bank, 0);
	index /= TCHAN_BLOCK_SIZE;
	if (index >= reserved.nr_blocks)
		return false;

	if (!reserved.preserved) {
		WRITE_ONCE(block->commit, 0);
		/* A reset must not find it half cleared, and call that damage. */
		barrier();
		block->sequence = 0;
	}
	__clear_bit(index, reserved.taken);
	reserved.first_free = min(reserved.first_free, index);
	reserved.nr_free++;
	return true;
}

size_t tchan_pool_room(bool persistent)
{
	const size_t room = max_mem / TCHAN_BLOCK_SIZE + overdraft - blocks_used;

	if (!persistent)
		return room;
	return reserved.nr_free > LABEL_RESERVE ? min(room, reserved.nr_free - LABEL_RESERVE) : 0;
}

void tchan_pool_overdraw(size_t blocks)
{
	overdraft += blocks - min(blocks, tchan_pool_room(false));
}

struct tchan_block *tchan_pool_get(bool persistent, int node)
{
	/* A bigger history is never worth an OOM kill. */
	const gfp_t gfp = GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL;
	struct tchan_block *block;

	if (!tchan_pool_room(persistent))
		return NULL;
	block = persistent ? get_reserved() : kzalloc_node(TCHAN_BLOCK_SIZE, gfp, node);
	if (block)
		blocks_used++;
	return block;
}

void tchan_pool_put(struct tchan_block *block)
{
	if (!block)
		return;
	if (!put_reserved(block))
		kfree(block);
	blocks_used--;
}

struct tchan_chunk *tchan_pool_get_label(void)
{
	return get_reserved();
}

void tchan_pool_put_label(struct tchan_chunk *label)
{
	if (label)
		put_reserved((struct tchan_block *)label);
}

void tchan_pool_preserve(void)
{
	reserved.preserved = true;
}

void tchan_pool_write_back(void)
{
	size_t i;

	for (i = 0; i < reserved.nr_blocks; i++) {
		struct tchan_block *block = tchan_bank_block(reserved.bank, i);
		const u64 commit = READ_ONCE(block->commit);

		if (commit == reserved.written_back[i])
			continue;
		reserved.written_back[i] = commit;
		tchan_arch_write_back(block, TCHAN_BLOCK_SIZE);
		cond_resched();
	}
}

u64 tchan_pool_used(void)
{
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
	reserved.bank = &tchan_live_bank;
	reserved.nr_blocks = tchan_bank_nr_blocks(reserved.bank);
	reserved.nr_free = reserved.nr_blocks;
	reserved.taken = bitmap_zalloc(reserved.nr_blocks, GFP_KERNEL);
	reserved.written_back = kvcalloc(reserved.nr_blocks, sizeof(u64), GFP_KERNEL);
	if (reserved.taken && reserved.written_back)
		return 0;
	tchan_pool_exit();
	return -ENOMEM;
}

void tchan_pool_exit(void)
{
	bitmap_free(reserved.taken);
	kvfree(reserved.written_back);
}
