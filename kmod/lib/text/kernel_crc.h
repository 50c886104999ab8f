/* SPDX-License-Identifier: GPL-2.0 */
/*
 * CRC-32C inside the kernel, in any context. Before Linux 6.15 the kernel's library never
 * uses the CPU's instruction, and the writer cannot afford a call for each word anyway.
 */
#ifndef _TCHAN_LIB_KERNEL_CRC_H
#define _TCHAN_LIB_KERNEL_CRC_H

#include <linux/crc32.h>
#include <linux/types.h>

/* Kbuild sets this. The function has its new name from Linux 6.15 on. */
#ifdef TCHAN_HAVE_CRC32C_LE
#define tchan_library_crc	__crc32c_le
#else
#define tchan_library_crc	crc32c
#endif

#if defined(CONFIG_X86_64)

#include <asm/cpufeature.h>

static __always_inline bool tchan_has_crc_instruction(void)
{
	return cpu_feature_enabled(X86_FEATURE_XMM4_2);
}

/* These two need the instruction. The upper half of @crc is zero, and stays so. */
static __always_inline u64 tchan_crc_u64(u64 crc, u64 word)
{
	asm("crc32q %1, %0" : "+r"(crc) : "r"(word));
	return crc;
}

static __always_inline u64 tchan_crc_u32(u64 crc, u32 word)
{
	asm("crc32l %1, %k0" : "+r"(crc) : "r"(word));
	return crc;
}

#else

static __always_inline bool tchan_has_crc_instruction(void)
{
	return false;
}

static __always_inline u64 tchan_crc_u64(u64 crc, u64 word)
{
	return tchan_library_crc(crc, (const u8 *)&word, sizeof(word));
}

static __always_inline u64 tchan_crc_u32(u64 crc, u32 word)
{
	return tchan_library_crc(crc, (const u8 *)&word, sizeof(word));
}

#endif

static inline u32 tchan_kernel_crc(u32 seed, const void *data, size_t size)
{
	u64 crc = seed, word;
	u32 half;

	if (tchan_has_crc_instruction()) {
#pragma GCC unroll 4
		for (; size >= sizeof(word); size -= sizeof(word), data += sizeof(word)) {
			__builtin_memcpy(&word, data, sizeof(word));
			crc = tchan_crc_u64(crc, word);
		}
		if (size == sizeof(half)) {
			__builtin_memcpy(&half, data, sizeof(half));
			return tchan_crc_u32(crc, half);
		}
	}
	return size ? tchan_library_crc(crc, data, size) : crc;
}

#endif /* _TCHAN_LIB_KERNEL_CRC_H */
