/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What earlier runs have left in the reserved RAM. A "stray" run is one in a bank that this
 * module would not have made: the region had another size or address, or the format is newer.
 */
#ifndef _TCHAN_INVENTORY_H
#define _TCHAN_INVENTORY_H

#include "bank.h"

#define TCHAN_MAX_STRAYS	(2 * TCHAN_NR_BANKS)

/**
 * struct tchan_inventory - the runs in the region
 * @banks: with a number of 0 where one is empty
 * @strays: those of the stray runs that are unsaved incidents
 * @nr_strays: of those
 */
struct tchan_inventory {
	struct tchan_bank banks[TCHAN_NR_BANKS];
	struct tchan_bank strays[TCHAN_MAX_STRAYS];
	unsigned int nr_strays;
};

/* Fills in a zeroed @inventory. Unless that has strays, it wipes all that belongs to no run. */
void tchan_inventory_take(struct tchan_inventory *inventory);

/* Whether @bank lies wholly in the region, and has a layout that this module knows. */
bool tchan_inventory_can_read(const struct tchan_bank *bank);

/* Wipes as much of a stray run as lies in the region. */
void tchan_inventory_discard(const struct tchan_bank *stray);

#endif /* _TCHAN_INVENTORY_H */
