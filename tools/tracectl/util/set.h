/* SPDX-License-Identifier: GPL-2.0 */
/* What the analyses collect their figures in. */
#ifndef TRACECTL_SET_H
#define TRACECTL_SET_H

#include <search.h>

#include "buffer.h"

/* Items of one size, each kept once. */
struct set {
	void *tree;
	struct buffer pointers;
};

/* The item that equals @key, which is copied if there is none. */
static inline void *set_item(struct set *set, const void *key, size_t size,
			     comparison_fn_t compare)
{
	void **found = tfind(key, &set->tree, compare), *item;

	if (found)
		return *found;
	item = memcpy(need(malloc(size)), key, size);
	need(tsearch(item, &set->tree, compare));
	buffer_append(&set->pointers, &item, sizeof(item));
	return item;
}

/* Returns the array of pointers to the items. @compare takes pointers into that. */
static inline void *set_sorted(struct set *set, comparison_fn_t compare, size_t *count)
{
	*count = set->pointers.length / sizeof(void *);
	if (*count)
		qsort(set->pointers.data, *count, sizeof(void *), compare);
	return set->pointers.data;
}

static inline void set_free(struct set *set)
{
	tdestroy(set->tree, free);
	free(set->pointers.data);
}

static inline int order(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* Stops at the largest number. */
static inline void add_up(u64 *sum, u64 more)
{
	*sum += MIN(more, U64_MAX - *sum);
}

#endif /* TRACECTL_SET_H */
