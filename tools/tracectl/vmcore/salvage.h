/* SPDX-License-Identifier: GPL-2.0 */
/* Turning the run in a dump's memory into an image. It trusts nothing that it reads. */
#ifndef TRACECTL_SALVAGE_H
#define TRACECTL_SALVAGE_H

#include "lib/recover/recover.h"
#include "util/buffer.h"
#include "signpost.h"

/**
 * struct salvage - the state of that work; it starts as all zeros
 * @contents: the run's parts, for the recovery
 * @memory: the dump's
 * @bank: the run's number and header
 * @addresses: a u64 for each page of @contents
 * @recovery: which makes the chunks
 * @batch: for those
 */
struct salvage {
	struct tchan_contents contents;
	struct memory *memory;
	struct tchan_bank bank;
	struct buffer addresses;
	struct tchan_recovery *recovery;
	struct tchan_batch batch;
};

/* Lists what @memory has of the run that @signpost leads to. Fails if that cannot be read. */
void salvage_start(struct salvage *salvage, struct memory *memory, const struct signpost *signpost);

/* Gives @take the image in parts, from its start to its end. */
void salvage_read(struct salvage *salvage,
		  void (*take)(const void *bytes, size_t size, void *context), void *context);

void salvage_free(struct salvage *salvage);

#endif /* TRACECTL_SALVAGE_H */
