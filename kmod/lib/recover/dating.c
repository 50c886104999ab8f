// SPDX-License-Identifier: GPL-2.0
#include "lib/image/walk.h"
#include "dating.h"

void tchan_date_by_page(struct tchan_bank *bank, const void *page)
{
	const struct tchan_block *block = page;
	struct tchan_run *run = &bank->header.run;
	struct tchan_walk walk;

	if (tchan_block_intact(block, TCHAN_BLOCK_SIZE) && block->run == bank->number)
		tchan_for_each_record(walk, block, NULL)
			run->end_ns = tchan_max(run->end_ns, walk.record.time_ns);
}

void tchan_date_by_tables(struct tchan_bank *bank, const void *tables)
{
	const size_t size = TCHAN_PLACE_SIZE(tchan_clock_def);
	struct tchan_run *run = &bank->header.run;
	u64 from_ns = 0;
	size_t offset;

	for (offset = 0; offset + size <= bank->header.tables_size; offset += TCHAN_CHUNK_ALIGN) {
		const struct tchan_chunk *chunk = tables + offset;
		const struct tchan_clock_def *def = (const void *)(chunk + 1);

		if (chunk->type == TCHAN_CHUNK_CLOCK && tchan_chunk_intact(chunk, size) &&
		    def->clock == TCHAN_CLOCK_WALL && def->from_ns >= from_ns &&
		    def->from_ns <= run->end_ns) {
			from_ns = def->from_ns;
			run->wall_offset_ns = def->offset_ns;
		}
	}
}
