/* SPDX-License-Identifier: GPL-2.0 */
/* The CPU's counter, which times records. Without one, every record takes the slow path. */
#ifndef _TCHAN_ARCH_COUNTER_H
#define _TCHAN_ARCH_COUNTER_H

#include <linux/clocksource.h>
#include <linux/types.h>

#if !defined(CONFIG_64BIT) || !defined(__LITTLE_ENDIAN)
#error "tracechan needs a 64-bit little-endian kernel"
#endif

#if defined(CONFIG_X86_64)

static __always_inline u64 tchan_arch_counter(void)
{
	u64 ticks;

	/* Unlike rdtsc(), this leaves %rax, which the writer's cmpxchg wants, to the compiler. */
	asm volatile("rdtsc; shl $32, %0; or %%rax, %0" : "=d"(ticks) : : "rax", "cc");
	return ticks;
}

/* Whether @clock reads tchan_arch_counter(). */
static inline bool tchan_arch_is_counter(const struct clocksource *clock)
{
	return clock->vdso_clock_mode == VDSO_CLOCKMODE_TSC;
}

#else

static __always_inline u64 tchan_arch_counter(void)
{
	return 0;
}

static inline bool tchan_arch_is_counter(const struct clocksource *clock)
{
	return false;
}

#endif

#endif /* _TCHAN_ARCH_COUNTER_H */
