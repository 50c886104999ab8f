/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Finding what earlier runs have left in reserved RAM, or in a copy of it. This only reads.
 *
 * A "stray" run is one in a bank that this version would not have made: the RAM had another
 * size or address then, or the run's format is newer.
 */
#ifndef _TCHAN_LIB_INVENTORY_H
#define _TCHAN_LIB_INVENTORY_H

#include "bank_layout.h"

#define TCHAN_MAX_STRAYS	(2 * TCHAN_NR_BANKS)

/**
 * struct tchan_inventory - the runs in reserved RAM
 * @base: the start of that RAM, which is aligned to 8 bytes
 * @size: its size, a multiple of TCHAN_BLOCK_SIZE and at least 1M
 * @banks: the three banks. An empty one has a number of 0.
 * @strays: those of the stray runs that are unsaved incidents
 * @nr_strays: how many there are
 * @has_litter: the bank has remains that belong to no run, and should be wiped
 * @rest_has_litter: the same may hold for the RAM after the last bank
 *
 * While there are @strays, nothing is called litter, since it may be a part of them.
 */
struct tchan_inventory {
	void *base;
	u64 size;
	struct tchan_bank banks[TCHAN_NR_BANKS];
	struct tchan_bank strays[TCHAN_MAX_STRAYS];
	unsigned int nr_strays;
	bool has_litter[TCHAN_NR_BANKS];
	bool rest_has_litter;
};

/* May sleep. */
void tchan_inventory_take(struct tchan_inventory *inventory, void *base, u64 size);

/* The bytes from @from to the end of the reserved RAM. */
static inline u64 tchan_inventory_room(const struct tchan_inventory *inventory, const void *from)
{
	return inventory->base + inventory->size - from;
}

/* Whether @bank lies wholly in the reserved RAM, and has a layout that this version knows. */
bool tchan_inventory_can_read(const struct tchan_inventory *inventory,
			      const struct tchan_bank *bank);

#endif /* _TCHAN_LIB_INVENTORY_H */
