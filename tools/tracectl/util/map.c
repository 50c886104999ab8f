// SPDX-License-Identifier: GPL-2.0
/* An ordered map, on the C library's red-black tree. */
#include <search.h>

#include "map.h"
#include "message.h"

struct visitor {
	void (*visit)(void *item, void *context);
	void *context;
};

void *map_find(const struct map *map, const struct map_type *type, const void *key)
{
	void **node = tfind(key, &map->root, type->compare);

	return node ? *node : NULL;
}

void *map_add(struct map *map, const struct map_type *type, const void *item)
{
	void *copy = memcpy(need(malloc(type->item_size)), item, type->item_size);

	need(tsearch(copy, &map->root, type->compare));
	map->count++;
	return copy;
}

void *map_find_or_add(struct map *map, const struct map_type *type, const void *key)
{
	return map_find(map, type, key) ?: map_add(map, type, key);
}

void map_remove(struct map *map, const struct map_type *type, void *item)
{
	tdelete(item, &map->root, type->compare);
	map->count--;
	if (type->release)
		type->release(item);
	free(item);
}

/* twalk_r() comes to an inner node three times, and calls the second time "postorder". */
static void visit_node(const void *node, VISIT when, void *context)
{
	const struct visitor *visitor = context;

	if (when == postorder || when == leaf)
		visitor->visit(*(void *const *)node, visitor->context);
}

void map_for_each(const struct map *map, void (*visit)(void *item, void *context), void *context)
{
	twalk_r(map->root, visit_node, &(struct visitor){ visit, context });
}

static void append_pointer(void *item, void *context)
{
	void ***next = context;

	*(*next)++ = item;
}

static int compare_pointed_to(const void *a, const void *b, void *context)
{
	const comparison_fn_t *compare = context;

	return (*compare)(*(void *const *)a, *(void *const *)b);
}

void *map_sorted(const struct map *map, int (*compare)(const void *a, const void *b))
{
	void **items = need(calloc(map->count + 1, sizeof(*items))), **next = items;

	map_for_each(map, append_pointer, &next);
	qsort_r(items, map->count, sizeof(*items), compare_pointed_to, &compare);
	return items;
}

static void release_item(void *item, void *context)
{
	const struct map_type *type = context;

	type->release(item);
}

void map_clear(struct map *map, const struct map_type *type)
{
	if (type->release)
		map_for_each(map, release_item, (void *)type);
	tdestroy(map->root, free);
	*map = (struct map){};
}
