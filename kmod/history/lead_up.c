// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "channel/pin.h"
#include "channel/storage.h"
#include "lib/image/chunk.h"
#include "memory/archive.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "lead_up.h"

DEFINE_MUTEX(tchan_lead_up_lock);	/* see lead_up.h */

struct copy {
	struct tchan_saved_run *saved;
	size_t in_bank;		/* the pages used there */
	u32 last_partial;	/* the channel that was last found not to fit there */
};

/* A lead-up with its aftermath may overflow the bank. After a reset, the channel then says so. */
static void mark_partial(struct copy *copy, const struct tchan_chunk *page)
{
	const u32 channel = page->sync == TCHAN_CHUNK_SYNC ? page->id :
			    ((const struct tchan_block *)page)->channel;
	size_t i;

	for (i = 0; i < copy->in_bank && channel != copy->last_partial; i++) {
		struct tchan_chunk *chunk = (void *)tchan_bank_block(&copy->saved->bank, i);
		struct tchan_channel_def *def = (void *)(chunk + 1);

		if (chunk->sync == TCHAN_CHUNK_SYNC && chunk->type == TCHAN_CHUNK_CHANNEL &&
		    chunk->id == channel) {
			def->flags |= TCHAN_CHANNEL_VOLATILE | TCHAN_CHANNEL_PARTLY;
			chunk->check = tchan_chunk_check(chunk, chunk->size);
		}
	}
	copy->last_partial = channel;
}

static int add_page(const void *from, size_t size, bool reserved, void *data)
{
	struct copy *copy = data;
	struct tchan_saved_run *saved = copy->saved;
	void *page;

	if (reserved && saved->bank.base && copy->in_bank < tchan_bank_capacity(&saved->bank)) {
		page = tchan_bank_block(&saved->bank, copy->in_bank++);
	} else {
		if (reserved)
			mark_partial(copy, from);
		page = tchan_saved_new_page();
	}
	if (page) {
		saved->contents.blocks[saved->contents.nr_blocks++] = memcpy(page, from, size);
		return 0;
	}
	/* What is in the bank is worth keeping by itself, and tells which channels it lacks. */
	saved->contents.whole = false;
	return saved->bank.base ? 0 : -ENOMEM;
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
static struct tchan_saved_run *start_copy(void *base, const struct tchan_run *run,
					  size_t max_pages)
{
	struct tchan_bank bank = tchan_live_bank;
	struct tchan_saved_run *saved;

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
	saved = tchan_saved_new(&bank, max_pages);
	if (saved)
		saved->contents.whole = true;
	return saved;
}

static void finish_copy(struct tchan_saved_run *saved)
{
	saved->bank.header.flags = TCHAN_BANK_COPY;
	if (!saved->bank.base)
		return;
	tchan_bank_flush(&saved->bank);
	tchan_bank_write_header(&saved->bank, &saved->bank.header.run);
}

static int copy_rings(struct copy *copy, void *base, const struct tchan_run *run)
{
	const size_t others = TCHAN_MAX_CHANNELS * (1 + TCHAN_REFUGE_PAGES) + TCHAN_NR_PINS;
	int err = -ENOMEM;
	void *page;

	if (!tchan_stored_try_lock())
		return -EBUSY;
	page = tchan_saved_new_page();
	if (page)
		copy->saved = start_copy(base, run, tchan_pool_used() / TCHAN_BLOCK_SIZE + others);
	if (copy->saved)
		err = tchan_stored_walk_all(page, add_page, copy);
	up_read(&tchan_rings_lock);
	kfree(page);
	return err;
}

static int copy_excerpt(struct copy *copy, void *base, const struct tchan_run *run,
			struct tchan_excerpt *excerpt)
{
	copy->saved = start_copy(base, run, excerpt->count);
	return copy->saved ? tchan_excerpt_drain(excerpt, add_page, copy) : -ENOMEM;
}

/* Returns a bank; NULL for ordinary memory; -ENOBUFS if it is not to be kept; or another error. */
static void *find_room(enum tchan_gravity gravity)
{
	if (tchan_live_bank.base) {
		void *base = tchan_archive_take_bank(gravity);

		/* The first oops has to survive a reset, and without a bank only the rings do. */
		if (!IS_ERR(base) ||
		    (gravity == TCHAN_GRAVITY_CRASH && !tchan_archive_holds_own_oops()))
			return base;
	}
	return tchan_archive_take_memory(gravity) ? NULL : ERR_PTR(-ENOBUFS);
}

struct tchan_saved_run *tchan_lead_up_copy(enum tchan_gravity gravity, const struct tchan_run *run,
					   struct tchan_excerpt *excerpt)
{
	void *base = find_room(gravity);
	struct copy copy = {};
	int err;

	lockdep_assert_held(&tchan_lead_up_lock);
	if (IS_ERR(base))
		return base;
	tchan_tables_need();
	err = excerpt ? copy_excerpt(&copy, base, run, excerpt) : copy_rings(&copy, base, run);
	if (!err) {
		add_tables(copy.saved);
		finish_copy(copy.saved);
	}
	tchan_tables_done();
	if (err) {
		tchan_saved_put(copy.saved);
		return ERR_PTR(err);
	}
	if (base && run->frozen)
		tchan_run_note_kept(run->frozen_ns);
	return copy.saved;
}

const char *tchan_lead_up_obstacle(int err)
{
	switch (err) {
	case -ENOSPC:
		return "reserved RAM is full of unsaved crashes (run tracectl save)";
	case -ENOBUFS:
		return "earlier incidents are still unsaved (run tracectl save)";
	case -EBUSY:
		return "the rings are locked";
	default:
		return "memory is short";
	}
}
