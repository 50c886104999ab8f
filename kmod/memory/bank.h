/* SPDX-License-Identifier: GPL-2.0 */
/* A bank is a third of the reserved RAM. It holds one run: a header, the tables, and blocks. */
#ifndef _TCHAN_BANK_H
#define _TCHAN_BANK_H

#include <linux/align.h>

#include "open_waits.h"

#define TCHAN_NR_BANKS		3

/* The header stands at the start of the bank, and again this far in. */
#define TCHAN_HEADER_SPACING	(TCHAN_BLOCK_SIZE / 2)

/**
 * struct tchan_bank - a bank, and what its header says
 * @base: the bank
 * @number: the run's; 0 if the bank holds none
 * @header: the header
 */
struct tchan_bank {
	void *base;
	u32 number;
	struct tchan_bank_header header;
};

/* Its @base is NULL if this run is in ordinary memory. It does not change after the load. */
extern struct tchan_bank tchan_live_bank;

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

/* Describes an empty bank, with the layout that one of this @size gets. It writes no RAM. */
void tchan_bank_lay_out(struct tchan_bank *bank, void *base, u64 size);

/* False if no intact header is at @base. What the header says is still to be checked. */
bool tchan_bank_read_header(struct tchan_bank *bank, void *base);

/* Any context, also on several CPUs at once. */
void tchan_bank_write_header(const struct tchan_bank *bank, const struct tchan_run *run);

/* Zeroes whole blocks, from the last to the first. May sleep. */
void tchan_bank_wipe(void *base, u64 size);

/* Writes a bank back from the CPU caches, which a reset may drop, if it has a base. Any context. */
void tchan_bank_flush(const struct tchan_bank *bank);

#endif /* _TCHAN_BANK_H */
