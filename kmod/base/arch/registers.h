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

/* Stores up to 32 general registers, in the order of their numbers in DWARF. Returns how many. */
static inline unsigned int tchan_arch_dwarf_registers(const struct pt_regs *regs, u64 *values)
{
#if defined(CONFIG_X86_64)
	const u64 ordered[] = {
		regs->ax, regs->dx, regs->cx, regs->bx, regs->si, regs->di, regs->bp, regs->sp,
		regs->r8, regs->r9, regs->r10, regs->r11, regs->r12, regs->r13, regs->r14,
		regs->r15,
	};

	memcpy(values, ordered, sizeof(ordered));
	return ARRAY_SIZE(ordered);
#elif defined(CONFIG_ARM64)
	memcpy(values, regs->regs, sizeof(regs->regs));
	values[ARRAY_SIZE(regs->regs)] = regs->sp;
	return ARRAY_SIZE(regs->regs) + 1;
#else
	return 0;
#endif
}

#endif /* _TCHAN_ARCH_REGISTERS_H */
