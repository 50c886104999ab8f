/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An ordered map. An item is a struct that holds both its key and its value, and a key is
 * passed as such a struct with only the key's members set. The map owns its items, and an item
 * keeps its address until it is removed.
 *
 * The keys come from images, which nobody vouches for. So the map is a balanced tree and not a
 * hash table: no choice of keys makes a lookup slower than O(log n).
 */
#ifndef TRACECTL_MAP_H
#define TRACECTL_MAP_H

#include "lib/text/platform.h"

/**
 * struct map_type - describes the items of a map; every call on a map passes the same one
 * @item_size: the size of the item's struct
 * @compare: orders two items by their keys
 * @release: frees what an item points to, before the map frees the item; may be NULL
 */
struct map_type {
	size_t item_size;
	int (*compare)(const void *a, const void *b);
	void (*release)(void *item);
};

/* A map that is all zeros is empty. */
struct map {
	void *root;
	size_t count;
};

/* Returns the item that has the key of @key, or NULL. */
void *map_find(const struct map *map, const struct map_type *type, const void *key);

/* Adds a copy of @item, whose key must not be in the map yet, and returns the copy. */
void *map_add(struct map *map, const struct map_type *type, const void *item);

/* Returns the item that has the key of @key. If there is none, it adds a copy of @key first. */
void *map_find_or_add(struct map *map, const struct map_type *type, const void *key);

/* Removes and frees @item, which the map has returned. */
void map_remove(struct map *map, const struct map_type *type, void *item);

/* Calls @visit for each item in the order of the keys. It must not add or remove items. */
void map_for_each(const struct map *map, void (*visit)(void *item, void *context), void *context);

/* Returns an array of @map->count pointers to the items, sorted by @compare, to be freed. */
void *map_sorted(const struct map *map, int (*compare)(const void *a, const void *b));

/* Frees every item, and leaves the map empty. */
void map_clear(struct map *map, const struct map_type *type);

#endif /* TRACECTL_MAP_H */
