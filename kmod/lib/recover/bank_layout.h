/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Reserved RAM is divided into three banks, and each holds one run:
 *
 *	header | sites, clock offsets | stacks, system, snapshot | open waits | page | ... | page
 *	       `---------------------------- tables --------------------------'
 *
 * The header takes TCHAN_BLOCK_SIZE bytes, as does each page. A page holds a block, a
 * channel's definition, a part of a refuge, or nothing. These functions only read. Any context.
 */
#ifndef _TCHAN_LIB_BANK_LAYOUT_H
#define _TCHAN_LIB_BANK_LAYOUT_H

#include "lib/image/chunk.h"

#define TCHAN_NR_BANKS		3

/* The header stands at the start of the bank, and again this far in. */
#define TCHAN_HEADER_SPACING	(TCHAN_BLOCK_SIZE / 2)

/*
 * Firmware overwrites whole pages, so a spare copy stands this far into the last page. A scan
 * for blocks or for the start of a bank takes that page for an empty one.
 */
#define TCHAN_SPARE_HEADER_AT	(TCHAN_BLOCK_SIZE / 4)

/* A place is room in the tables for one chunk, which is replaced now and then. */
#define TCHAN_PLACE_SIZE(def)	(sizeof(struct tchan_chunk) + sizeof(struct def))

#define TCHAN_MAX_OPEN_WAITS	1024
#define TCHAN_MAX_AWAITED_LOCKS	512

#define TCHAN_OPEN_WAITS_SIZE						\
	(TCHAN_MAX_OPEN_WAITS * TCHAN_PLACE_SIZE(tchan_wait_def) +	\
	 TCHAN_MAX_AWAITED_LOCKS * TCHAN_PLACE_SIZE(tchan_lock_def))

/**
 * struct tchan_bank - a bank, and what its header says
 * @base: where the bank is mapped
 * @number: the number of its run; 0 if the bank holds none
 * @header: a copy of the header
 */
struct tchan_bank {
	void *base;
	u32 number;
	struct tchan_bank_header header;
};

/* How much a run that nobody has saved yet deserves to be kept. */
enum tchan_gravity {
	TCHAN_GRAVITY_NONE,
	TCHAN_GRAVITY_TRIGGER,	/* one that has only kept the lead-up */
	TCHAN_GRAVITY_FREEZE,
	TCHAN_GRAVITY_CRASH,	/* also an oops */
};

enum tchan_gravity tchan_gravity_of(const struct tchan_bank_header *header);

/* The bytes of each bank, in this much reserved RAM. */
static inline u64 tchan_bank_size(u64 region_size)
{
	return region_size / TCHAN_NR_BANKS / TCHAN_BLOCK_SIZE * TCHAN_BLOCK_SIZE;
}

/* The bytes of tables for two dictionaries of @size, and the open waits. */
static inline size_t tchan_tables_size(size_t size)
{
	return 2 * size + ALIGN(TCHAN_OPEN_WAITS_SIZE, TCHAN_BLOCK_SIZE);
}

static inline void *tchan_bank_tables(const struct tchan_bank *bank)
{
	return bank->base + TCHAN_BLOCK_SIZE;
}

static inline size_t tchan_bank_nr_blocks(const struct tchan_bank *bank)
{
	return (bank->header.size - bank->header.tables_size) / TCHAN_BLOCK_SIZE - 1;
}

static inline struct tchan_block *tchan_bank_block(const struct tchan_bank *bank, size_t index)
{
	return tchan_bank_tables(bank) + bank->header.tables_size + index * TCHAN_BLOCK_SIZE;
}

/* How many pages a writer may use. The last one is for the spare header. */
static inline size_t tchan_bank_capacity(const struct tchan_bank *bank)
{
	return tchan_bank_nr_blocks(bank) - 1;
}

/* The place of the spare header, or NULL if the bank has a block there. */
struct tchan_chunk *tchan_bank_spare_header(void *base, u64 size);

/* Describes an empty bank, with the layout that one of this @size gets. */
void tchan_bank_lay_out(struct tchan_bank *bank, void *base, u64 size);

/* Whether @chunk is an intact copy of a bank's header. */
bool tchan_is_bank_header(const struct tchan_chunk *chunk);

/* Returns false if no intact header is at @base. What the header says is still to be checked. */
bool tchan_bank_read_header(struct tchan_bank *bank, void *base);

/* Does the same for a bank of @size bytes, and so can fall back on its spare header. */
bool tchan_bank_find_header(struct tchan_bank *bank, void *base, u64 size);

/* Every run's tables start with the first call site, which thus shows where a bank starts. */
bool tchan_bank_has_first_site(const struct tchan_bank *bank);

#endif /* _TCHAN_LIB_BANK_LAYOUT_H */
