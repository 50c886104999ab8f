/* SPDX-License-Identifier: GPL-2.0 */
/* Writing to the banks of the reserved RAM. bank_layout.h has a picture of one. */
#ifndef _TCHAN_BANK_H
#define _TCHAN_BANK_H

#include "lib/recover/bank_layout.h"

/* Its @base is NULL if this run is in ordinary memory. It does not change after the load. */
extern struct tchan_bank tchan_live_bank;

/*
 * Around a hibernation's snapshot the live bank is away: what is written to it would be lost,
 * and what is read may be another run's. Only one CPU runs then, with interrupts off.
 */
void tchan_bank_set_away(bool away);
bool tchan_bank_is_away(void);

/* A bank of size 0 is only the header's page. Any context, also on several CPUs at once. */
void tchan_bank_write_header(const struct tchan_bank *bank, const struct tchan_run *run);

/* Zeroes whole blocks, from the last to the first. */
void tchan_bank_wipe(void *base, u64 size);

/* Writes a bank back from the CPU caches, which a reset may drop, if it has a base. Any context. */
void tchan_bank_flush(const struct tchan_bank *bank);

#endif /* _TCHAN_BANK_H */
