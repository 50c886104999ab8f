// SPDX-License-Identifier: GPL-2.0
#include "codec.h"
#include "refuge.h"

/* What a block has besides the payload of its one record. */
#define BLOCK_OVERHEAD \
	(TCHAN_ANCHOR_NOTE_SIZE + TCHAN_ACTOR_NOTE_SIZE + TCHAN_LONG_HEAD_SIZE + sizeof(u32))

static_assert(TCHAN_REFUGE_ROOM - sizeof(struct tchan_refuge_entry) >=
	      TCHAN_BLOCK_DATA - BLOCK_OVERHEAD, "any record has to fit in a page");

u32 tchan_refuge_check(const struct tchan_refuge_entry *entry, const void *payload)
{
	const size_t start = offsetof(struct tchan_refuge_entry, number);

	return tchan_crc(tchan_crc(TCHAN_CRC_SEED, (const u8 *)entry + start,
				   sizeof(*entry) - start), payload, entry->size);
}

bool tchan_refugee_at(const void *page, size_t offset, struct tchan_refugee *found)
{
	const struct tchan_refuge_entry *entry = &found->entry;

	if (tchan_load(page + offset, sizeof(u32)) != tchan_refuge_def_of(page)->mark)
		return false;
	memcpy(&found->entry, page + offset, sizeof(*entry));
	found->payload = page + offset + sizeof(*entry);
	found->offset = offset;
	return entry->size <= TCHAN_BLOCK_SIZE - offset - sizeof(*entry) &&
	       entry->size <= TCHAN_BLOCK_DATA - BLOCK_OVERHEAD && !(entry->size % sizeof(u32)) &&
	       entry->site >= TCHAN_ID_FIRST_SITE && entry->site < TCHAN_FULL_IDS &&
	       entry->context <= TCHAN_CONTEXT_NMI;
}

bool tchan_refugee_next(const void *page, struct tchan_refugee *found)
{
	size_t offset = tchan_max(found->offset + TCHAN_CHUNK_ALIGN, TCHAN_REFUGE_START);

	for (; offset + sizeof(found->entry) <= TCHAN_BLOCK_SIZE; offset += TCHAN_CHUNK_ALIGN)
		if (tchan_refugee_at(page, offset, found))
			return true;
	return false;
}

static u8 *put(u8 *to, u64 value, size_t size)
{
	tchan_store(to, value, size);
	return to + size;
}

size_t tchan_refugee_to_block(const void *page, const struct tchan_refugee *found,
			      struct tchan_block *block)
{
	const struct tchan_refuge_entry *entry = &found->entry;
	const size_t stack_size = entry->stack == TCHAN_STACK_NONE ? 0 : sizeof(entry->stack);
	u8 *const start = (u8 *)(block + 1), *to = start;
	u32 check;

	to = put(to, tchan_anchor_head(), sizeof(u32));
	to = put(to, entry->time_ns, sizeof(u64));
	to = put(to, tchan_actor_head(entry->context), sizeof(u32));
	memcpy(to, &entry->actor, sizeof(entry->actor));
	to += sizeof(entry->actor);
	to = put(to, tchan_full_head(tchan_head_stem(entry->site, 0) | TCHAN_HEAD_LONG, 0, 0),
		 sizeof(u64));
	to = put(to, tchan_long_word(entry->size + stack_size, stack_size, 0), sizeof(u32));
	/* It is the copy that has to pass the check. */
	memcpy(to, found->payload, entry->size);
	if (entry->check != tchan_refuge_check(entry, to))
		return 0;
	to += entry->size;
	if (stack_size)
		to = put(to, entry->stack, sizeof(entry->stack));

	*block = (struct tchan_block){
		.sequence = entry->sequence,
		.first = entry->number,
		.run = tchan_refuge_def_of(page)->run,
		.channel = ((const struct tchan_chunk *)page)->id,
		.cpu = entry->cpu,
		.format = TCHAN_BLOCK_FORMAT,
	};
	check = tchan_crc(tchan_block_seed(block), start, to - start);
	block->commit = tchan_block_commit(to - start, 1, check);
	return to - (u8 *)block;
}

bool tchan_refuge_cut(void *page, u64 until_ns)
{
	struct tchan_refugee found;
	bool any = false;

	tchan_for_each_refugee(&found, page) {
		if (found.entry.time_ns > until_ns)
			tchan_store(page + found.offset, 0, sizeof(found.entry.mark));
		else
			any = true;
	}
	return any;
}
