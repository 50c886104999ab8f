/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Turning a run that is no longer written into the chunks of an image: all of it that is
 * intact, and how much was not. It only reads, and trusts nothing. May sleep.
 */
#ifndef _TCHAN_LIB_RECOVER_H
#define _TCHAN_LIB_RECOVER_H

#include "lib/image/batch.h"
#include "lib/text/selection.h"
#include "bank_layout.h"

/**
 * struct tchan_contents - where the parts of such a run are. They need not be in a bank.
 * @tables: its definitions
 * @blocks: the pages that hold something: a block, a channel's definition, a refuge, or damage
 * @nr_blocks: how many there are
 * @fetch: if it is set, it stands in for @blocks. Its result is valid until its next call.
 * @absent: how many of the run's pages are known to be missing
 * @whole: the run also has the channels that were in ordinary memory
 */
struct tchan_contents {
	void *tables;
	struct tchan_block **blocks;
	size_t nr_blocks;
	const void *(*fetch)(const struct tchan_contents *contents, size_t index);
	u32 absent;
	bool whole;
};

/* Lists what is in a readable @bank. @contents->blocks has room for all of the bank's pages. */
void tchan_contents_of_bank(struct tchan_contents *contents, const struct tchan_bank *bank);

struct tchan_recovery;

/*
 * Returns NULL if memory is short. Only the number and header of @bank are used. It and
 * @contents must outlive the recovery. The parts may move between two calls, but not during one.
 */
struct tchan_recovery *tchan_recovery_new(const struct tchan_bank *bank,
					  const struct tchan_contents *contents,
					  const struct tchan_selection *selection);
/* Whether reading would report damage. It takes the place of that reading. */
bool tchan_recovery_finds_damage(struct tchan_recovery *recovery);

void tchan_recovery_free(struct tchan_recovery *recovery);

/* Goes back to the start of the image. */
void tchan_recovery_rewind(struct tchan_recovery *recovery);

/* Adds the next chunks to @batch, and returns whether there are more. It never adds an end. */
bool tchan_recovery_read(struct tchan_recovery *recovery, struct tchan_batch *batch);

#endif /* _TCHAN_LIB_RECOVER_H */
