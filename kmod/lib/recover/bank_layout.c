// SPDX-License-Identifier: GPL-2.0
#include "lib/image/summary.h"
#include "bank_layout.h"

#define MIN_DICTIONARY_SIZE	(64 * 1024UL)
#define MAX_DICTIONARY_SIZE	(1024 * 1024UL)

void tchan_bank_lay_out(struct tchan_bank *bank, void *base, u64 size)
{
	u64 dictionary = MAX_DICTIONARY_SIZE;

	while (dictionary > MIN_DICTIONARY_SIZE && dictionary > size / 8)
		dictionary /= 2;
	memset(bank, 0, sizeof(*bank));
	bank->base = base;
	bank->header.size = size;
	bank->header.version = TCHAN_FORMAT_VERSION;
	bank->header.tables_size = tchan_tables_size(dictionary);
}

bool tchan_is_bank_header(const struct tchan_chunk *chunk)
{
	return tchan_chunk_intact(chunk, TCHAN_HEADER_SPACING) && chunk->type == TCHAN_CHUNK_BANK;
}

struct tchan_chunk *tchan_bank_spare_header(void *base, u64 size)
{
	struct tchan_block *last = base + size - TCHAN_BLOCK_SIZE;

	return last->commit ? NULL : (void *)last + TCHAN_SPARE_HEADER_AT;
}

static bool read_copy(struct tchan_bank *bank, void *base, const struct tchan_chunk *chunk)
{
	if (!chunk || !tchan_is_bank_header(chunk))
		return false;
	memset(bank, 0, sizeof(*bank));
	bank->base = base;
	bank->number = chunk->id;
	/* Another version's may be longer or shorter. */
	memcpy(&bank->header, (const void *)(chunk + 1),
	       tchan_min(sizeof(bank->header), tchan_chunk_body_size(chunk)));
	return true;
}

bool tchan_bank_read_header(struct tchan_bank *bank, void *base)
{
	return read_copy(bank, base, base) || read_copy(bank, base, base + TCHAN_HEADER_SPACING);
}

bool tchan_bank_find_header(struct tchan_bank *bank, void *base, u64 size)
{
	return tchan_bank_read_header(bank, base) ||
	       read_copy(bank, base, tchan_bank_spare_header(base, size));
}

bool tchan_bank_has_first_site(const struct tchan_bank *bank)
{
	const struct tchan_chunk *chunk = tchan_bank_tables(bank);

	return tchan_chunk_intact(chunk, TCHAN_BLOCK_SIZE) && chunk->type == TCHAN_CHUNK_SITE &&
	       chunk->id == TCHAN_ID_FIRST_SITE;
}

enum tchan_gravity tchan_gravity_of(const struct tchan_bank_header *header)
{
	const struct tchan_run *run = &header->run;

	if (header->flags & (TCHAN_BANK_DISMISSED | TCHAN_BANK_KDUMP))
		return TCHAN_GRAVITY_NONE;
	if (run->ending == TCHAN_ENDING_TRIGGER)
		return TCHAN_GRAVITY_TRIGGER;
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
