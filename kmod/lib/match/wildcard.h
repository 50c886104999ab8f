/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Globs with *, ?, [a-z], [!a-z], [[:digit:]] and \. Unlike the kernel's and the C library's, these
 * take text that is not terminated, and can ignore spelling. Any context.
 */
#ifndef _TCHAN_LIB_WILDCARD_H
#define _TCHAN_LIB_WILDCARD_H

#include "lib/text/word.h"

/* It takes at most the product of the two lengths in steps. */
bool tchan_wildcard_matches(struct tchan_word glob, struct tchan_word text);
bool tchan_wildcard_matches_any_case(struct tchan_word glob, struct tchan_word text);

/* The same for a name, in which neither letter case counts nor whether it has '-' or '_'. */
bool tchan_wildcard_matches_name(const char *glob, const char *name);

static inline bool tchan_has_wildcard(const char *glob)
{
	return strpbrk(glob, "*?[\\");
}

#endif /* _TCHAN_LIB_WILDCARD_H */
