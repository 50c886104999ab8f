/* SPDX-License-Identifier: GPL-2.0 */
/* Recognising a stack that has been seen before, without unwinding it. Any context. */
#ifndef _TCHAN_STACK_CACHE_H
#define _TCHAN_STACK_CACHE_H

#include <linux/types.h>

/*
 * In both, @top is the place of the innermost return address that tells stacks
 * apart, and preemption is off.
 */

/* The id that the current stack was remembered under, or 0. */
u32 tchan_stack_cache_find(const unsigned long *top, unsigned long from);
void tchan_stack_cache_add(const unsigned long *top, unsigned long from, u32 id);

/* To be called when ids or addresses change their meaning. */
void tchan_stack_cache_empty(void);

#endif /* _TCHAN_STACK_CACHE_H */
