/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_SNPRINT_H
#define _TCHAN_SNPRINT_H

#include <linux/types.h>

/*
 * Prints the conversion of @format that takes argument number @index, which is at
 * @arg, after those for its '*'. Writes up to @room bytes and a NUL, and returns
 * the blob's word of TCHAN_BLOB_*. Any context in which printk() works.
 */
u16 tchan_snprint_argument(u8 *to, size_t room, const char *format, unsigned int index,
			   const u64 *arg);

/* Whether kptr_restrict forbids recording an address even by %p. Any context. */
bool tchan_must_hide_pointers(void);

#endif /* _TCHAN_SNPRINT_H */
