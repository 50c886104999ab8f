// SPDX-License-Identifier: GPL-2.0
#include "codec.h"

struct tchan_walk tchan_walk_of_block(const struct tchan_block *block)
{
	struct tchan_walk walk = {};

	tchan_walk_feed(&walk, block + 1,
			tchan_min(TCHAN_COMMIT_BYTES(block->commit), TCHAN_BLOCK_DATA));
	return walk;
}

bool tchan_records_intact(const void *records, size_t size, size_t count)
{
	struct tchan_walk walk = {};
	size_t found = 0;

	tchan_walk_feed(&walk, records, size);
	while (tchan_walk_next(&walk))
		found++;
	return walk.at == walk.end && found == count;
}
