/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stray is a debug message that comes without its descriptor: a line of a hex dump, or a call
 * that the kprobe has missed. It may be of any open site that has its format. If that is more than
 * one, the record says no more of its origin than they have in common.
 *
 * Each function records the text of @format and @args if it may be of a chosen site, and returns
 * whether it is to go to the kernel log. @caller is where printk() would return. Any context, with
 * preemption off.
 */
#ifndef _TCHAN_STRAY_H
#define _TCHAN_STRAY_H

#include <linux/printk.h>

/* @formats are the site's own and, if that wraps another one, that one; else NULL. */
bool tchan_stray_message(const char *const formats[2], const struct va_format *text,
			 unsigned long caller);

/* @prefix is the string that the site has passed to print_hex_dump(). */
bool tchan_stray_dump(const char *prefix, const struct va_format *text, unsigned long caller);

#endif /* _TCHAN_STRAY_H */
