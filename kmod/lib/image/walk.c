// SPDX-License-Identifier: GPL-2.0
#include "walk.h"

struct tchan_walk tchan_walk_start(const struct tchan_block *block)
{
	const u8 *records = (const u8 *)(block + 1);

	return (struct tchan_walk){
		.at = records,
		.end = records + tchan_min(TCHAN_COMMIT_BYTES(block->commit), TCHAN_BLOCK_DATA),
	};
}

bool tchan_walk_next(struct tchan_walk *walk)
{
	while ((size_t)(walk->end - walk->at) >= sizeof(struct tchan_record)) {
		const struct tchan_record *record = (const void *)walk->at;
		const size_t size = tchan_record_payload_size(record);
		const u32 id = tchan_record_id(record);

		if (sizeof(*record) + size > (size_t)(walk->end - walk->at))
			break;
		walk->at += sizeof(*record) + size;
		if (id == TCHAN_ID_ANCHOR && size >= sizeof(u64)) {
			walk->anchor_ns = tchan_load(record + 1, sizeof(u64));
			walk->scale = record->value;
		} else if (tchan_id_is_task(id) && size >= TCHAN_COMM_SIZE) {
			walk->task = record;
		} else if (id >= TCHAN_ID_FIRST_SITE && walk->task) {
			walk->time_ns = walk->anchor_ns +
					((u64)record->value * walk->scale >> TCHAN_SCALE_SHIFT);
			walk->record = record;
			return true;
		}
	}
	return false;
}
