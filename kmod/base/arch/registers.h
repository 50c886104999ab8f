/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_ARCH_REGISTERS_H
#define _TCHAN_ARCH_REGISTERS_H

#include <linux/ptrace.h>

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

#endif /* _TCHAN_ARCH_REGISTERS_H */
