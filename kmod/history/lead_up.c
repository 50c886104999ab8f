// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/slab.h>

#include "channel/pin.h"
#include "channel/storage.h"
#include "channel/stored.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "lead_up.h"

/* The task that oopsed may have died with the lock. */
#define LOCK_TIMEOUT	(2 * HZ)

struct copy {
	struct tchan_saved_run *saved;
	size_t in_bank;		/* the pages used there */
};

static int add_page(struct copy *copy, const void *from, size_t size, bool reserved)
{
	struct tchan_saved_run *saved = copy->saved;
	void *page;

	if (reserved && saved->bank.base && copy->in_bank < tchan_bank_capacity(&saved->bank))
		page = tchan_bank_block(&saved->bank, copy->in_bank++);
	else
		page = tchan_saved_new_page();
	if (page) {
		saved->contents.blocks[saved->contents.nr_blocks++] = memcpy(page, from, size);
		return 0;
	}
	/* What is in the bank is worth keeping by itself, and tells which channels it lacks. */
	saved->contents.whole = false;
	return saved->bank.base ? 0 : -ENOMEM;
}

static int add_block(const struct tchan_block *block, bool reserved, void *copy)
{
	return add_page(copy, block, sizeof(*block) + TCHAN_COMMIT_BYTES(block->commit),
			reserved);
}

static int add_channels(struct copy *copy, struct tchan_block *page)
{
	const struct tchan_core *core;
	int err = 0;

	lockdep_assert_held(&tchan_rings_lock);
	tchan_for_each_channel(core) {
		const struct tchan_chunk *name = core->bank_definition ?: core->definition;

		err = err ?: add_page(copy, name, name->size, core->bank_definition) ?:
		      tchan_stored_walk(core, page, add_block, copy);
	}
	return err;
}

/* End to end, the definitions take no more room than they do in the live tables. */
static void add_tables(struct tchan_saved_run *saved)
{
	struct tchan_batch batch = {
		.data = saved->contents.tables,
		.size = saved->bank.header.tables_size,
	};
	struct tchan_tables_cursor cursor = { .wants_open_waits = true };

	/* Like any bank's, they start with the first call site. */
	tchan_batch_copy(&batch, tchan_sites.area);
	tchan_tables_read(&cursor, &batch);
	/* This is what gives each chunk its check. */
	while (tchan_batch_peek(&batch))
		tchan_batch_pop(&batch);
}

/* The header comes first, and says that the bank holds nothing, in case of a reset meanwhile. */
static struct tchan_saved_run *start_copy(void *base, const struct tchan_run *run)
{
	struct tchan_bank bank = tchan_live_bank;

	bank.base = base;
	bank.number = tchan_run_number();
	bank.header.version = TCHAN_FORMAT_VERSION;
	bank.header.flags = TCHAN_BANK_COPY | TCHAN_BANK_DISMISSED;
	bank.header.tables_size = tchan_tables_bytes();
	bank.header.run = *run;
	if (base) {
		tchan_bank_write_header(&bank, run);
		tchan_bank_wipe(tchan_bank_tables(&bank), bank.header.size - TCHAN_BLOCK_SIZE);
	}
	return tchan_saved_new(&bank, tchan_pool_used() / TCHAN_BLOCK_SIZE + TCHAN_MAX_CHANNELS +
				      TCHAN_NR_PINS);
}

static void finish_copy(struct tchan_saved_run *saved)
{
	saved->bank.header.flags = TCHAN_BANK_COPY;
	if (!saved->bank.base)
		return;
	tchan_bank_flush(&saved->bank);
	tchan_bank_write_header(&saved->bank, &saved->bank.header.run);
}

static bool lock_rings(void)
{
	const unsigned long deadline = jiffies + LOCK_TIMEOUT;

	while (!down_read_trylock(&tchan_rings_lock)) {
		if (time_after(jiffies, deadline))
			return false;
		usleep_range(1000, 2000);
	}
	return true;
}

struct tchan_saved_run *tchan_lead_up_copy(void *base, const struct tchan_run *run)
{
	struct tchan_block *page;
	struct copy copy = {};
	int err = -ENOMEM;

	might_sleep();
	if (!lock_rings())
		return ERR_PTR(-EBUSY);
	tchan_tables_need();
	page = tchan_saved_new_page();
	copy.saved = page ? start_copy(base, run) : NULL;
	if (copy.saved) {
		copy.saved->contents.whole = true;
		err = add_channels(&copy, page);
	}
	up_read(&tchan_rings_lock);
	if (!err) {
		add_tables(copy.saved);
		finish_copy(copy.saved);
	}
	tchan_tables_done();
	kfree(page);
	if (!err)
		return copy.saved;
	tchan_saved_put(copy.saved);
	return ERR_PTR(err);
}
