/* SPDX-License-Identifier: GPL-2.0 */
/* A snapshot is the stack of each blocked task and, at the end of a run, of each CPU. */
#ifndef _TCHAN_SNAPSHOT_H
#define _TCHAN_SNAPSHOT_H

#include <linux/ptrace.h>

#include "lib/image/batch.h"

/* Adds the blocked tasks to up to half of @batch. The caller needs the tables. May sleep. */
void tchan_snapshot_live(struct tchan_batch *batch);

/*
 * Writes the final snapshot into the tables, with interrupts off and in three seconds at the
 * most. @entry is as for tchan_stack_save_last(). What it has written outlasts a fault.
 */
void tchan_snapshot_final(const struct pt_regs *entry);

#endif /* _TCHAN_SNAPSHOT_H */
