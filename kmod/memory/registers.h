/* SPDX-License-Identifier: GPL-2.0 */
/* The registers at the run's first oops and at its latest, each in a place of the tables. */
#ifndef _TCHAN_REGISTERS_H
#define _TCHAN_REGISTERS_H

#include <linux/ptrace.h>

#include "lib/image/batch.h"
#include "place.h"

#define TCHAN_REGISTERS_SIZE	(2 * TCHAN_PLACE_SIZE(tchan_registers_def))

/* For the current task's oops, whose record has @stack. Any context. */
void tchan_registers_post(bool is_first, const struct pt_regs *regs, u32 stack);

/* Adds the chunks from *@position on, which starts at 0. False if @batch filled up first. */
bool tchan_registers_read(unsigned int *position, struct tchan_batch *batch);

/* @area is zero, and TCHAN_REGISTERS_SIZE long. */
void tchan_registers_set_area(void *area);

#endif /* _TCHAN_REGISTERS_H */
