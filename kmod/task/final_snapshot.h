/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_FINAL_SNAPSHOT_H
#define _TCHAN_FINAL_SNAPSHOT_H

#include <linux/ptrace.h>

/*
 * Writes the final snapshot into the tables, with interrupts off and in three seconds at the
 * most. @entry is as for tchan_stack_save_last(). What it has written outlasts a fault.
 */
void tchan_snapshot_final(const struct pt_regs *entry);

#endif /* _TCHAN_FINAL_SNAPSHOT_H */
