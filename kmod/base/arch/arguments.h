/* SPDX-License-Identifier: GPL-2.0 */
/* The registers in which a function's arguments arrive. */
#ifndef _TCHAN_ARCH_ARGUMENTS_H
#define _TCHAN_ARCH_ARGUMENTS_H

#include <linux/compiler.h>
#include <linux/types.h>

/*
 * The counter overwrites a function's third argument, which has to move unless it is unused.
 * Without these hints, which generate no code, gcc moves the first, the second and the fourth too.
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

/*
 * For a function that passes on arguments of any number. After its first, so many come in
 * registers. The rest lie in order from where the stack pointer was before the call.
 */
#if defined(CONFIG_X86_64)
#define TCHAN_ARCH_MORE_REGISTERS(type)	type a, type b, type c, type d, type e
#define TCHAN_ARCH_NR_MORE_REGISTERS	5
#else
#define TCHAN_ARCH_MORE_REGISTERS(type)	type a, type b, type c, type d, type e, type f, type g
#define TCHAN_ARCH_NR_MORE_REGISTERS	7
#endif

#define TCHAN_ARCH_KNOWS_ARGUMENTS	(IS_ENABLED(CONFIG_X86_64) || IS_ENABLED(CONFIG_ARM64))

#ifdef __CHECKER__
#define tchan_arch_stack_arguments()	((const unsigned long *)NULL)
#else
#define tchan_arch_stack_arguments()	((const unsigned long *)__builtin_dwarf_cfa())
#endif

#endif /* _TCHAN_ARCH_ARGUMENTS_H */
