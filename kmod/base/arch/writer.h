/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What the writer needs of an architecture. Its fast path takes a counter and a
 * CRC instruction; without them every record takes the slow path.
 */
#ifndef _TCHAN_ARCH_WRITER_H
#define _TCHAN_ARCH_WRITER_H

#include <linux/clocksource.h>
#include <linux/types.h>

#include "base/compat.h"

#if !defined(CONFIG_64BIT) || !defined(__LITTLE_ENDIAN)
#error "tracechan needs a 64-bit little-endian kernel"
#endif

#if defined(CONFIG_X86_64)

#include <asm/cpufeature.h>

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

static __always_inline bool tchan_arch_has_crc(void)
{
	return cpu_feature_enabled(X86_FEATURE_XMM4_2);
}

/* The upper half of @crc is zero, and stays so. */
static __always_inline u64 tchan_arch_crc64(u64 crc, u64 word)
{
	asm("crc32q %1, %0" : "+r"(crc) : "r"(word));
	return crc;
}

static __always_inline u64 tchan_arch_crc32(u64 crc, u32 word)
{
	asm("crc32l %1, %k0" : "+r"(crc) : "r"(word));
	return crc;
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

static __always_inline bool tchan_arch_has_crc(void)
{
	return false;
}

static __always_inline u64 tchan_arch_crc64(u64 crc, u64 word)
{
	return tchan_compat_crc32c(crc, (const u8 *)&word, sizeof(word));
}

static __always_inline u64 tchan_arch_crc32(u64 crc, u32 word)
{
	return tchan_compat_crc32c(crc, (const u8 *)&word, sizeof(word));
}

#endif

/* Before 6.15 the kernel's library never uses the instruction. */
static inline u32 tchan_arch_crc(u32 seed, const void *data, size_t size)
{
	u64 crc = seed;

	if (tchan_arch_has_crc()) {
#pragma GCC unroll 4
		for (; size >= sizeof(u64); size -= sizeof(u64), data += sizeof(u64))
			crc = tchan_arch_crc64(crc, get_unaligned((const u64 *)data));
		if (size == sizeof(u32))
			return tchan_arch_crc32(crc, get_unaligned((const u32 *)data));
	}
	return size ? tchan_compat_crc32c(crc, data, size) : crc;
}

#endif /* _TCHAN_ARCH_WRITER_H */
