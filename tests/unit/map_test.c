// SPDX-License-Identifier: GPL-2.0
/* tracectl's ordered map. */
#include "util/arith.h"
#include "util/map.h"
#include "unit.h"

#define NR_ITEMS	1000

struct item {
	u64 key;
	size_t *releases;
};

static void release(void *item)
{
	++*((struct item *)item)->releases;
}

static const struct map_type type = {
	.item_size = sizeof(struct item),
	.compare = compare_leading_u64,
	.release = release,
};

static void expect_next(void *item, void *next)
{
	assert_int_equal(((struct item *)item)->key, (*(u64 *)next)++);
}

static int falling(const void *a, const void *b)
{
	return compare_leading_u64(b, a);
}

UNIT_TEST(map_keeps_each_key_once_and_in_order)
{
	size_t releases = 0;
	struct map map = {};
	struct item **items;
	u64 next = 1;

	/* 7 and NR_ITEMS have no common factor, so this gives every key twice, out of order. */
	for (u64 i = 0; i < 2 * NR_ITEMS; i++)
		map_find_or_add(&map, &type, &(struct item){ i * 7 % NR_ITEMS, &releases });
	assert_int_equal(map.count, NR_ITEMS);

	map_remove(&map, &type, map_find(&map, &type, &(struct item){}));
	assert_null(map_find(&map, &type, &(struct item){}));
	assert_int_equal(releases, 1);
	map_for_each(&map, expect_next, &next);
	assert_int_equal(next, NR_ITEMS);

	items = map_sorted(&map, falling);
	for (size_t i = 0; i < map.count; i++)
		assert_int_equal(items[i]->key, NR_ITEMS - 1 - i);
	free(items);
	map_clear(&map, &type);
	assert_int_equal(releases, NR_ITEMS);
	assert_int_equal(map.count, 0);
}
