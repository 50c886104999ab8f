// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "lib/image/walk.h"
#include "inventory.h"
#include "region.h"
#include "saved.h"

static u64 bank_size(void)
{
	return round_down(tchan_region.size / TCHAN_NR_BANKS, TCHAN_BLOCK_SIZE);
}

static u64 room_from(const void *base)
{
	return tchan_region.base + tchan_region.size - base;
}

bool tchan_inventory_can_read(const struct tchan_bank *bank)
{
	const struct tchan_bank_header *header = &bank->header;

	return header->version <= TCHAN_FORMAT_VERSION && header->size <= room_from(bank->base) &&
	       header->size > (u64)header->tables_size + TCHAN_BLOCK_SIZE && header->tables_size &&
	       IS_ALIGNED(header->size | header->tables_size, TCHAN_BLOCK_SIZE);
}

void tchan_inventory_discard(const struct tchan_bank *stray)
{
	tchan_bank_wipe(stray->base, clamp_t(u64, round_down(stray->header.size, TCHAN_BLOCK_SIZE),
					     TCHAN_BLOCK_SIZE, room_from(stray->base)));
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

	for (page = base; page < base + size; page += TCHAN_BLOCK_SIZE, cond_resched()) {
		/* First, since traced bytes in a block could look like a header. */
		if (tchan_block_intact(page, TCHAN_BLOCK_SIZE)) {
			remains.number = max(remains.number, ((struct tchan_block *)page)->run);
		} else if (tchan_bank_read_header(&found, page)) {
			remains.stray_header = remains.stray_header ?: page;
			if (tchan_gravity_of(&found.header) &&
			    inventory->nr_strays < TCHAN_MAX_STRAYS)
				inventory->strays[inventory->nr_strays++] = found;
		}
	}
	return remains;
}

/* Every run's tables start with the first call site, which thus shows where a bank starts. */
static bool starts_like_a_bank(const struct tchan_bank *bank)
{
	const struct tchan_chunk *chunk = tchan_bank_tables(bank);

	return tchan_chunk_intact(chunk, TCHAN_BLOCK_SIZE) && chunk->type == TCHAN_CHUNK_SITE &&
	       chunk->id == TCHAN_ID_FIRST_SITE;
}

static u64 last_record_time(const struct tchan_bank *bank)
{
	struct tchan_walk walk;
	u64 last_ns = 0;
	size_t i;

	for (i = 0; i < tchan_bank_nr_blocks(bank); i++, cond_resched()) {
		const struct tchan_block *block = tchan_bank_block(bank, i);

		if (tchan_block_intact(block, TCHAN_BLOCK_SIZE) && block->run == bank->number)
			tchan_for_each_record(walk, block)
				last_ns = max(last_ns, walk.time_ns);
	}
	return last_ns;
}

/* The wall clock may have been set between the header's last save and the run's end. */
static void update_wall_offset(struct tchan_bank *bank)
{
	const size_t size = TCHAN_PLACE_SIZE(tchan_clock_def);
	struct tchan_run *run = &bank->header.run;
	u64 from_ns = 0;
	size_t offset;

	for (offset = 0; offset + size <= bank->header.tables_size; offset += TCHAN_CHUNK_ALIGN) {
		const struct tchan_chunk *chunk = tchan_bank_tables(bank) + offset;
		const struct tchan_clock_def *def = (const void *)(chunk + 1);

		if (chunk->type == TCHAN_CHUNK_CLOCK && tchan_chunk_intact(chunk, size) &&
		    def->clock == TCHAN_CLOCK_WALL && def->from_ns >= from_ns &&
		    def->from_ns <= run->end_ns) {
			from_ns = def->from_ns;
			run->wall_offset_ns = def->offset_ns;
		}
	}
}

/* The header is saved by a timer on one CPU, which may have locked up or slept. */
static void date_reset(struct tchan_bank *bank)
{
	struct tchan_run *run = &bank->header.run;

	if (!bank->number || run->ending != TCHAN_ENDING_RESET || !tchan_inventory_can_read(bank))
		return;
	run->end_ns = max(run->end_ns, last_record_time(bank));
	update_wall_offset(bank);
}

/*
 * A bank is wiped whole before it is used. So a stray header inside it is the later of the two,
 * and its run has overwritten the rest. What lies before that is still a crash's evidence.
 */
static bool has_outlasted(const struct tchan_bank *bank, const void *stray_header)
{
	return !stray_header || (tchan_gravity_of(&bank->header) &&
			       stray_header > (const void *)tchan_bank_block(bank, 0));
}

/* Returns whether the bank at @base has a header that this layout gave it. */
static bool survey_bank(struct tchan_inventory *inventory, struct tchan_bank *bank, void *base,
			struct remains *remains)
{
	/* A copy that was cut short holds nothing. */
	const u32 unfinished = TCHAN_BANK_COPY | TCHAN_BANK_DISMISSED;
	bool own = tchan_bank_read_header(bank, base) && bank->header.size == bank_size() &&
		   tchan_inventory_can_read(bank);
	const size_t skipped = own ? TCHAN_BLOCK_SIZE : 0;

	*remains = search(inventory, base + skipped, bank_size() - skipped);
	own = own && has_outlasted(bank, remains->stray_header);
	if (!own || (bank->header.flags & unfinished) == unfinished)
		tchan_bank_lay_out(bank, base, bank_size());
	return own;
}

void tchan_inventory_take(struct tchan_inventory *inventory)
{
	void *const rest = tchan_region.base + TCHAN_NR_BANKS * bank_size();
	struct remains remains[TCHAN_NR_BANKS];
	bool same_layout = false, other_layout;
	bool own[TCHAN_NR_BANKS];
	unsigned int i;

	other_layout = search(inventory, rest, room_from(rest)).stray_header;
	for (i = 0; i < TCHAN_NR_BANKS; i++) {
		own[i] = survey_bank(inventory, &inventory->banks[i],
				     tchan_region.base + i * bank_size(), &remains[i]);
		same_layout |= own[i];
		other_layout |= !!remains[i].stray_header;
		date_reset(&inventory->banks[i]);
	}
	for (i = 0; i < inventory->nr_strays; i++)
		date_reset(&inventory->strays[i]);
	if (inventory->nr_strays)
		return;

	if (other_layout)
		tchan_bank_wipe(rest, room_from(rest));
	for (i = 0; i < TCHAN_NR_BANKS; i++) {
		struct tchan_bank *bank = &inventory->banks[i];

		if (own[i] || (!remains[i].number && !remains[i].stray_header))
			continue;
		/* Blocks are a run that lost its header only if banks are known to start here. */
		if (!other_layout && (same_layout || starts_like_a_bank(bank))) {
			bank->number = remains[i].number;
			bank->header.run.ending = TCHAN_ENDING_UNKNOWN;
		} else {
			tchan_bank_wipe(bank->base, bank_size());
		}
	}
}
