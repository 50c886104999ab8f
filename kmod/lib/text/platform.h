/* SPDX-License-Identifier: GPL-2.0 */
/* All that kmod/lib needs of the kernel, or of the C library when it is part of tracectl. */
#ifndef _TCHAN_LIB_PLATFORM_H
#define _TCHAN_LIB_PLATFORM_H

#ifdef __KERNEL__

#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/errno.h>
#include <linux/glob.h>
#include <linux/kernel.h>
#include <linux/sched.h>
#include <linux/slab.h>
#include <linux/sort.h>
#include <linux/string.h>
#include <linux/time.h>
#include <linux/types.h>
#include <linux/vmalloc.h>
#include <uapi/linux/tracechan_image.h>
#include <uapi/linux/tracechan_netlink.h>

#include "kernel_crc.h"

static inline void *tchan_zalloc(size_t size)
{
	return kvzalloc(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
}

/* For a large buffer, which is not zeroed. A reader is never worth an OOM kill. */
static inline void *tchan_try_alloc(size_t size)
{
	return __vmalloc(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
}

static inline void tchan_free(void *memory)
{
	kvfree(memory);
}

#define tchan_sort(items, count, compare)	sort(items, count, sizeof(*(items)), compare, NULL)

/* For loops over much memory, so that other tasks can run meanwhile. */
#define tchan_yield()				cond_resched()

/* Safe in any context. */
static inline u32 tchan_crc(u32 crc, const void *data, size_t size)
{
	return tchan_kernel_crc(crc, data, size);
}

static inline bool tchan_glob(const char *pattern, const char *name)
{
	return glob_match(pattern, name);
}

static inline unsigned int tchan_lowest_bit(u64 nonzero)
{
	return __ffs64(nonzero);
}

#define tchan_utc(seconds, tm)	time64_to_tm(seconds, 0, tm)

#else

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <isa-l/crc.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <linux/tracechan_image.h>
#include <linux/tracechan_netlink.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s8 s8;
typedef __s16 s16;
typedef __s32 s32;
typedef __s64 s64;

#define ARRAY_SIZE(array)	(sizeof(array) / sizeof((array)[0]))
#define ALIGN(value, to)	(((value) + (to) - 1) & ~((typeof(value))(to) - 1))
#define BIT_ULL(bit)		(1ULL << (bit))
#define S64_MAX			((s64)(U64_MAX >> 1))
#define U64_MAX			(~0ULL)
#define __printf(fmt, args)	__attribute((format(printf, fmt, args)))
#define fallthrough		__attribute__((__fallthrough__))
#define noinline		__attribute((__noinline__))

static inline void *tchan_zalloc(size_t size)
{
	return calloc(1, size);
}

static inline void *tchan_try_alloc(size_t size)
{
	return malloc(size);
}

static inline void tchan_free(void *memory)
{
	free(memory);
}

#define tchan_sort(items, count, compare)	qsort(items, count, sizeof(*(items)), compare)
#define tchan_yield()				((void)0)

static inline u32 tchan_crc(u32 crc, const void *data, size_t size)
{
	return crc32_iscsi((unsigned char *)data, (int)size, crc);
}

static inline bool tchan_glob(const char *pattern, const char *name)
{
	return !fnmatch(pattern, name, 0);
}

static inline unsigned int tchan_lowest_bit(u64 nonzero)
{
	return __builtin_ctzll(nonzero);
}

#define tchan_utc(seconds, tm)	gmtime_r(&(time_t){ (time_t)(seconds) }, tm)

#endif /* __KERNEL__ */

#define TCHAN_CRC_SEED	0xffffffffU

static inline u64 tchan_min(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 tchan_max(u64 a, u64 b)
{
	return a > b ? a : b;
}

/* These two move a little-endian integer of @size bytes, at any alignment. */
static inline u64 tchan_load(const void *bytes, size_t size)
{
	u64 value = 0;

	memcpy(&value, bytes, size);
	return value;
}

static __always_inline void tchan_store(void *bytes, u64 value, size_t size)
{
	__builtin_memcpy(bytes, &value, size);
}

#endif /* _TCHAN_LIB_PLATFORM_H */
