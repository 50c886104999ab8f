/* SPDX-License-Identifier: GPL-2.0 */
/* A channel's rings on all CPUs. */
#ifndef _TCHAN_STORAGE_H
#define _TCHAN_STORAGE_H

#include <linux/cpumask.h>
#include <linux/workqueue.h>

#include "core.h"

/* The CPUs that have been online, and so have rings. Changes under tchan_rings_lock. */
extern struct cpumask tchan_cpus;

/* A channel's records since it was last cleared. */
struct tchan_totals {
	u64 written;
	u64 overwritten;
	u64 refused;
};

/* The blocks in its rings. */
size_t tchan_storage_blocks(const struct tchan_core *core);

/* How many more blocks the pool needs to have for tchan_storage_resize(). */
size_t tchan_storage_missing(const struct tchan_core *core, u32 nr_blocks, bool reserved);

/* Keeps the newest records. Returns -ENOMEM, which changes nothing, or -EBUSY. */
int tchan_storage_resize(struct tchan_core *core, u32 nr_blocks, bool reserved);

/*
 * For a channel that does not have all its rings. Its definition still goes to reserved RAM,
 * and a vital channel gets the smallest ring on each CPU that has none.
 */
void tchan_storage_make_do(struct tchan_core *core);

int tchan_storage_clear(struct tchan_core *core);

/* Frees the rings, and returns how many records they held. */
u64 tchan_storage_release(struct tchan_core *core);

/* The flags of its definition: TCHAN_CHANNEL_*. */
u32 tchan_storage_flags(const struct tchan_core *core);

/*
 * Whether all its rings are in reserved RAM; or, if it is dormant, whether they would fit there
 * now. Under tchan_rings_lock, except in a panic, for a channel that is not dormant.
 */
bool tchan_storage_is_reserved(const struct tchan_core *core);

void tchan_storage_totals(const struct tchan_core *core, struct tchan_totals *totals);

/*
 * For a hibernation, while only one CPU runs, with interrupts off. The first two are for all rings
 * in reserved RAM. The last puts the channels' definitions back into pages that were wiped.
 */
void tchan_storage_park(void);
void tchan_storage_unpark(void);
void tchan_storage_define_again(void);

/* A new CPU gets the rings that there is room for. @after_new_cpu then makes room for the rest. */
int tchan_storage_init(struct work_struct *after_new_cpu);
void tchan_storage_exit(void);

#endif /* _TCHAN_STORAGE_H */
