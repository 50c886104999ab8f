/* SPDX-License-Identifier: GPL-2.0 */
/* The registers in which a function's arguments arrive. */
#ifndef _TCHAN_ARCH_ARGUMENTS_H
#define _TCHAN_ARCH_ARGUMENTS_H

#include <linux/compiler.h>
#include <linux/ptrace.h>
#include <linux/types.h>

/*
 * The counter overwrites a function's third argument, which therefore has to move. Without
 * these hints, which generate no code, gcc moves the first, the second and the fourth too.
 */
static __always_inline void tchan_arch_keep_first_two(const void *first, const void *second)
{
#ifdef CONFIG_X86_64
	asm volatile("" : : "D"(first), "S"(second));
#endif
}

static __always_inline void tchan_arch_keep_fourth(u64 fourth)
{
#ifdef CONFIG_X86_64
	asm volatile("" : : "c"(fourth));
#endif
}

/* Where a kprobe on a function can change argument 0, 1 or 2; NULL if that is not known. */
static __always_inline unsigned long *tchan_arch_argument(struct pt_regs *regs, unsigned int n)
{
#if defined(CONFIG_X86_64)
	return n == 0 ? &regs->di : n == 1 ? &regs->si : &regs->dx;
#elif defined(CONFIG_ARM64)
	return (unsigned long *)&regs->regs[n];
#else
	return NULL;
#endif
}

#endif /* _TCHAN_ARCH_ARGUMENTS_H */
