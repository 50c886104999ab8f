/* SPDX-License-Identifier: GPL-2.0 */
/* Comparing and adding 64-bit numbers without overflow. */
#ifndef TRACECTL_ARITH_H
#define TRACECTL_ARITH_H

#include "lib/text/platform.h"

/* Returns -1, 0 or 1, as a comparison function does. */
static inline int compare_u64(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* The same as a comparison function, for items that begin with a u64. */
static inline int compare_leading_u64(const void *a, const void *b)
{
	return compare_u64(*(const u64 *)a, *(const u64 *)b);
}

/* Adds @more to @sum, and stops at U64_MAX instead of wrapping around. */
static inline void add_saturating(u64 *sum, u64 more)
{
	if (__builtin_add_overflow(*sum, more, sum))
		*sum = U64_MAX;
}

#endif /* TRACECTL_ARITH_H */
