// SPDX-License-Identifier: GPL-2.0
#include "lib/image/refuge.h"
#include "dating.h"
#include "inventory.h"

static u64 bank_size(const struct tchan_inventory *inventory)
{
	return tchan_bank_size(inventory->size);
}

bool tchan_inventory_can_read(const struct tchan_inventory *inventory,
			      const struct tchan_bank *bank)
{
	const struct tchan_bank_header *header = &bank->header;

	return header->version <= TCHAN_FORMAT_VERSION &&
	       header->size <= tchan_inventory_room(inventory, bank->base) &&
	       header->size > (u64)header->tables_size + TCHAN_BLOCK_SIZE && header->tables_size &&
	       (header->size | header->tables_size) % TCHAN_BLOCK_SIZE == 0;
}

/**
 * struct remains - what is in a stretch of the region
 * @number: the highest run that an intact block names, or 0. Random RAM has no such block.
 * @stray_header: the first header of a stray run, or NULL
 */
struct remains {
	u32 number;
	const void *stray_header;
};

static struct remains search(struct tchan_inventory *inventory, void *base, u64 size)
{
	struct remains remains = {};
	struct tchan_bank found;
	void *page;

	for (page = base; page < base + size; page += TCHAN_BLOCK_SIZE, tchan_yield()) {
		/* First, since traced bytes in a block or a refuge could look like a header. */
		if (tchan_block_intact(page, TCHAN_BLOCK_SIZE)) {
			remains.number = tchan_max(remains.number,
						   ((struct tchan_block *)page)->run);
		} else if (!tchan_is_refuge(page) && tchan_bank_read_header(&found, page)) {
			remains.stray_header = remains.stray_header ?: page;
			if (tchan_gravity_of(&found.header) &&
			    inventory->nr_strays < TCHAN_MAX_STRAYS)
				inventory->strays[inventory->nr_strays++] = found;
		}
	}
	return remains;
}

static void date_reset(const struct tchan_inventory *inventory, struct tchan_bank *bank)
{
	size_t i;

	if (!bank->number || bank->header.run.ending != TCHAN_ENDING_RESET ||
	    !tchan_inventory_can_read(inventory, bank))
		return;
	for (i = 0; i < tchan_bank_nr_blocks(bank); i++, tchan_yield())
		tchan_date_by_page(bank, tchan_bank_block(bank, i));
	tchan_date_by_tables(bank, tchan_bank_tables(bank));
}

/*
 * A bank is wiped whole before it is used. So a stray header inside it is newer than the bank's
 * own, and the stray run has overwritten what follows. The blocks before that header are kept
 * only if they are the evidence of a crash.
 */
static bool has_outlasted(const struct tchan_bank *bank, const void *stray_header)
{
	return !stray_header || (tchan_gravity_of(&bank->header) &&
				 stray_header > (const void *)tchan_bank_block(bank, 0));
}

/* Returns whether the bank at @base has a header that this layout gave it. */
static bool examine_bank(struct tchan_inventory *inventory, struct tchan_bank *bank, void *base,
			 struct remains *remains)
{
	/* A copy that was cut short holds nothing. */
	const u32 unfinished = TCHAN_BANK_COPY | TCHAN_BANK_DISMISSED;
	const u64 size = bank_size(inventory);
	bool own = tchan_bank_find_header(bank, base, size) && bank->header.size == size &&
		   tchan_inventory_can_read(inventory, bank);
	const size_t skipped = own ? TCHAN_BLOCK_SIZE : 0;

	*remains = search(inventory, base + skipped, size - skipped);
	own = own && has_outlasted(bank, remains->stray_header);
	if (!own || (bank->header.flags & unfinished) == unfinished)
		tchan_bank_lay_out(bank, base, size);
	return own;
}

void tchan_inventory_take(struct tchan_inventory *inventory, void *base, u64 size)
{
	struct remains remains[TCHAN_NR_BANKS];
	bool same_layout = false, other_layout;
	bool own[TCHAN_NR_BANKS];
	unsigned int i;
	void *rest;

	memset(inventory, 0, sizeof(*inventory));
	inventory->base = base;
	inventory->size = size;
	rest = base + TCHAN_NR_BANKS * bank_size(inventory);
	other_layout = search(inventory, rest, tchan_inventory_room(inventory, rest)).stray_header;
	for (i = 0; i < TCHAN_NR_BANKS; i++) {
		own[i] = examine_bank(inventory, &inventory->banks[i],
				      base + i * bank_size(inventory), &remains[i]);
		same_layout |= own[i];
		other_layout |= !!remains[i].stray_header;
		date_reset(inventory, &inventory->banks[i]);
	}
	for (i = 0; i < inventory->nr_strays; i++)
		date_reset(inventory, &inventory->strays[i]);
	if (inventory->nr_strays)
		return;

	inventory->rest_has_litter = other_layout;
	for (i = 0; i < TCHAN_NR_BANKS; i++) {
		struct tchan_bank *bank = &inventory->banks[i];

		if (own[i] || (!remains[i].number && !remains[i].stray_header))
			continue;
		/* Blocks are a run that lost its header only if banks are known to start here. */
		if (!other_layout && (same_layout || tchan_bank_has_first_site(bank))) {
			bank->number = remains[i].number;
			bank->header.run.ending = TCHAN_ENDING_UNKNOWN;
		} else {
			inventory->has_litter[i] = true;
		}
	}
}
