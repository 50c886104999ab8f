// SPDX-License-Identifier: GPL-2.0
#include <linux/sizes.h>
#include <linux/slab.h>

#include "lib/recover/recover.h"
#include "live.h"
#include "reader.h"

/* Rings that hold less than a batch are copied all at once. */
#define RECORDS_SIZE	(SZ_2M - FIRST_SIZE)
#define FIRST_SIZE	SZ_256K

/**
 * struct tchan_reader - a reader
 * @live: its place in the live run, or NULL
 * @saved: the saved run that it reads instead, or NULL
 * @recovery: its place in @saved
 * @first: the definitions that @records need; for a saved run, everything
 * @records: copied first, before writers overwrite them, but given after @first
 * @behind: as tchan_reader_is_behind()
 */
struct tchan_reader {
	struct tchan_live *live;
	struct tchan_saved_run *saved;
	struct tchan_recovery *recovery;
	struct tchan_batch first;
	struct tchan_batch records;
	bool behind;
};

struct tchan_reader *tchan_reader_new(const struct tchan_selection *selection,
				      struct tchan_saved_run *saved, bool history)
{
	struct tchan_reader *reader = kzalloc(sizeof(*reader), GFP_KERNEL_ACCOUNT);

	if (!reader)
		return NULL;
	reader->saved = tchan_saved_get(saved);
	if (saved) {
		mutex_lock(&saved->lock);
		reader->recovery = tchan_recovery_new(&saved->bank, &saved->contents, selection);
		mutex_unlock(&saved->lock);
	} else {
		reader->live = tchan_live_new(selection, history);
	}

	if ((reader->recovery || reader->live) && !tchan_batch_init(&reader->first, FIRST_SIZE) &&
	    (saved || !tchan_batch_init(&reader->records, RECORDS_SIZE)))
		return reader;
	tchan_reader_free(reader);
	return NULL;
}

void tchan_reader_free(struct tchan_reader *reader)
{
	if (!reader)
		return;
	tchan_batch_exit(&reader->records);
	tchan_batch_exit(&reader->first);
	tchan_live_free(reader->live);
	tchan_recovery_free(reader->recovery);
	tchan_saved_put(reader->saved);
	kfree(reader);
}

int tchan_reader_advance(struct tchan_reader *reader, bool restart)
{
	int result;

	might_sleep();
	if (reader->recovery) {
		if (restart)
			tchan_recovery_rewind(reader->recovery);
		mutex_lock(&reader->saved->lock);
		reader->behind = tchan_recovery_read(reader->recovery, &reader->first);
		mutex_unlock(&reader->saved->lock);
		return 0;
	}

	if (restart)
		tchan_live_restart(reader->live);
	result = tchan_live_read_records(reader->live, &reader->records);
	if (result < 0)
		return result;
	reader->behind = result;
	/* At once, so that a consumer who sleeps does not keep the tables from being reclaimed. */
	tchan_reader_peek(reader);
	return 0;
}

bool tchan_reader_is_behind(const struct tchan_reader *reader)
{
	return reader->behind;
}

const struct tchan_chunk *tchan_reader_peek(struct tchan_reader *reader)
{
	if (reader->live && !reader->first.used)
		tchan_live_read_definitions(reader->live, &reader->first);
	return tchan_batch_peek(&reader->first) ?: tchan_batch_peek(&reader->records);
}

void tchan_reader_pop(struct tchan_reader *reader)
{
	tchan_batch_pop(reader->first.used ? &reader->first : &reader->records);
}

void tchan_reader_set_alarms(const struct tchan_reader *reader)
{
	if (reader->live)
		tchan_live_set_alarms(reader->live);
}
