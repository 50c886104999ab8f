/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_STACK_H
#define _TCHAN_STACK_H

#include <linux/ptrace.h>
#include <linux/tracechan.h>

#include "memory/tables.h"

/* The first four work in any context, with preemption off. */

/* The callers of the function at whose entry @regs were taken, from @from if that is one. */
u32 tchan_stack_save_callers(const struct tchan_channel *chan, const struct pt_regs *regs,
			     unsigned long from);

/* From where the present exception struck. The run's first oops always finds room. */
u32 tchan_stack_save_oops(struct pt_regs *regs);

/*
 * The stack that ends the run, which always finds room: the present one, or the callers of
 * the function at whose @entry those registers were taken.
 */
u32 tchan_stack_save_last(const struct pt_regs *entry);

/* A stack that has been unwound already. If it was @interrupted, it starts at no return address. */
u32 tchan_stack_store(const unsigned long *addresses, unsigned int count, bool interrupted,
		      enum tchan_stack_rank rank);

/* Makes every stack and frame go through the dictionary again when it is next seen. */
void tchan_stack_empty_caches(void);

int tchan_stack_init(void);
void tchan_stack_exit(void);

#endif /* _TCHAN_STACK_H */
