// SPDX-License-Identifier: GPL-2.0
/*
 * Any bit of a run in reserved RAM may have flipped over the reset, so
 * nothing is followed from one part to the next: each entry and block is found by
 * scanning, and stands or falls by its own check.
 */
#include "lib/decode/store.h"
#include "lib/image/refuge.h"
#include "lib/image/walk.h"
#include "recover.h"

/**
 * struct page_ref - an intact page or entry of a refuge. The run may move, so it has no pointer.
 * @index: in the run's blocks
 * @entry: the offset of the entry, or else 0
 * @ring: its channel and CPU in one number; 0 for a channel's definition
 * @sequence: a block's sequence number
 * @commit_bytes: the bytes of a block's records
 * @end: the number after that of its last record
 * @time_ns: when a block starts, but never earlier than the one before it in its ring
 * @from: as in struct tchan_block_start
 */
struct page_ref {
	u32 index;
	u16 entry;
	u16 commit_bytes;
	u64 ring;
	u64 sequence;
	u64 end;
	u64 time_ns;
	u64 from;
};

enum stage { STAGE_START, STAGE_TABLES, STAGE_PAGES, STAGE_DONE };

/**
 * struct tchan_recovery - a reader's place in a saved run
 * @bank: the run's number and header
 * @contents: its parts
 * @pages: what is to be given: the channels' definitions, and then the blocks by time
 * @nr_pages: how many there are
 * @bad_pages: counts the pages that were not intact
 * @stage: what is being given
 * @position: the offset in the tables, or the index in @pages
 * @bad_entries: the damaged entries of the tables so far
 * @in_damage: the bytes before @position were damaged
 */
struct tchan_recovery {
	const struct tchan_bank *bank;
	const struct tchan_contents *contents;
	struct page_ref *pages;
	size_t nr_pages;
	struct tchan_damage bad_pages;
	enum stage stage;
	size_t position;
	u32 bad_entries;
	bool in_damage;
};

static const void *page_at(const struct tchan_contents *contents, size_t index)
{
	return contents->fetch ? contents->fetch(contents, index) : contents->blocks[index];
}

/* The reset came while it was being written, so no record refers to it. */
static bool is_unfinished(const struct tchan_chunk *chunk, size_t room)
{
	return room >= sizeof(*chunk) && !*(const u64 *)chunk && chunk->size > sizeof(*chunk) &&
	       chunk->size <= tchan_min(room, TCHAN_DEFINITION_MAX) &&
	       chunk->size % TCHAN_CHUNK_ALIGN == 0;
}

/* Any other type would be taken for a part of the file's own structure. */
static bool is_definition(const struct tchan_chunk *chunk)
{
	return chunk->type == TCHAN_CHUNK_SITE || chunk->type >= TCHAN_CHUNK_OBJECT;
}

/* Returns how many bytes it has passed, which is 0 if @batch is too full. That may be NULL. */
static size_t read_entry(struct tchan_recovery *recovery, const struct tchan_chunk *chunk,
			 size_t room, struct tchan_batch *batch)
{
	if (tchan_chunk_intact(chunk, tchan_min(room, TCHAN_DEFINITION_MAX)) &&
	    is_definition(chunk)) {
		if (batch && !tchan_batch_fits(batch, chunk->size))
			return 0;
		if (batch)
			tchan_batch_copy(batch, chunk);
		recovery->in_damage = false;
		return chunk->size;
	}
	if (!recovery->in_damage && is_unfinished(chunk, room))
		return chunk->size;
	if (chunk->sync == TCHAN_CHUNK_SYNC || (!recovery->in_damage && *(const u64 *)chunk)) {
		recovery->bad_entries++;
		recovery->in_damage = true;
		tchan_yield();
	}
	return TCHAN_CHUNK_ALIGN;
}

/* Returns false if @batch has filled up first. */
static bool read_tables(struct tchan_recovery *recovery, struct tchan_batch *batch)
{
	const size_t size = recovery->bank->header.tables_size;
	struct tchan_damage damage = recovery->bad_pages;

	while (recovery->position < size) {
		const size_t passed = read_entry(recovery,
						 recovery->contents->tables + recovery->position,
						 size - recovery->position, batch);

		if (!passed)
			return false;
		recovery->position += passed;
	}
	damage.entries += recovery->bad_entries;
	damage.absent = recovery->contents->absent;
	if (damage.blocks || damage.entries || damage.absent)
		tchan_batch_add(batch, TCHAN_CHUNK_DAMAGE, 0, &damage, sizeof(damage));
	recovery->stage = STAGE_PAGES;
	recovery->position = 0;
	return true;
}

static void add_watermark(struct tchan_batch *batch, u64 time_ns)
{
	tchan_batch_add(batch, TCHAN_CHUNK_WATERMARK, 0, &time_ns, sizeof(time_ns));
}

static void read_refugee(const struct tchan_chunk *refuge, const struct page_ref *page,
			 struct tchan_batch *batch)
{
	struct tchan_block_start *start = tchan_batch_body(batch);
	struct tchan_refugee found;
	size_t size = 0;

	if (tchan_refugee_at(refuge, page->entry, &found))
		size = tchan_refugee_to_block(refuge, &found, (void *)start + sizeof(start->from));
	start->from = page->from;
	if (size)
		tchan_batch_commit(batch, TCHAN_CHUNK_BLOCK, refuge->id,
				   sizeof(start->from) + size);
}

static void read_page(const struct tchan_contents *contents, const struct page_ref *page,
		      struct tchan_batch *batch)
{
	const struct tchan_block *block = page_at(contents, page->index);
	const size_t size = sizeof(*block) + page->commit_bytes;
	struct tchan_block_start *start;

	if (!page->ring) {
		struct tchan_channel_def *def;

		/* A hibernation may have wiped it since it was listed. */
		if ((u32)block->commit != TCHAN_CHUNK_SYNC)
			return;
		def = tchan_batch_copy(batch, (const void *)block);
		if (contents->whole)
			def->flags &= ~(TCHAN_CHANNEL_VOLATILE | TCHAN_CHANNEL_PARTLY);
		return;
	}
	add_watermark(batch, page->time_ns);
	if (page->entry) {
		read_refugee((const void *)block, page, batch);
		return;
	}
	start = tchan_batch_body(batch);
	start->from = page->from;
	memcpy((void *)start + sizeof(start->from), (const void *)block, size);
	tchan_batch_commit(batch, TCHAN_CHUNK_BLOCK, block->channel, sizeof(start->from) + size);
}

/* Returns false if @batch is too full for what comes next. */
static bool read_some(struct tchan_recovery *recovery, struct tchan_batch *batch)
{
	if (recovery->stage == STAGE_START) {
		tchan_batch_add(batch, TCHAN_CHUNK_START, recovery->bank->header.version, NULL, 0);
		tchan_batch_add(batch, TCHAN_CHUNK_RUN, 0, &recovery->bank->header.run,
				sizeof(recovery->bank->header.run));
		recovery->stage = STAGE_TABLES;
	} else if (recovery->stage == STAGE_TABLES) {
		return read_tables(recovery, batch);
	} else if (recovery->position < recovery->nr_pages) {
		read_page(recovery->contents, &recovery->pages[recovery->position++], batch);
	} else {
		add_watermark(batch, S64_MAX);
		recovery->stage = STAGE_DONE;
	}
	return true;
}

bool tchan_recovery_read(struct tchan_recovery *recovery, struct tchan_batch *batch)
{
	while (recovery->stage != STAGE_DONE && tchan_batch_has_room(batch))
		if (!read_some(recovery, batch))
			break;
	return recovery->stage != STAGE_DONE;
}

void tchan_recovery_rewind(struct tchan_recovery *recovery)
{
	recovery->stage = STAGE_START;
	recovery->position = 0;
	recovery->bad_entries = 0;
	recovery->in_damage = false;
}

bool tchan_recovery_finds_damage(struct tchan_recovery *recovery)
{
	const size_t size = recovery->bank->header.tables_size;
	size_t at = 0;

	while (at < size && !recovery->bad_entries)
		at += read_entry(recovery, recovery->contents->tables + at, size - at, NULL);
	return recovery->bad_entries || recovery->bad_pages.entries || recovery->bad_pages.blocks;
}

/* The channel's name, or NULL if its definition is damaged. */
static const char *name_in(const struct tchan_chunk *chunk)
{
	const struct tchan_channel_def *def = (const void *)(chunk + 1);
	const size_t headers = sizeof(*chunk) + sizeof(*def);

	if (!tchan_chunk_intact(chunk, TCHAN_BLOCK_SIZE) || chunk->type != TCHAN_CHUNK_CHANNEL ||
	    chunk->size <= headers || !memchr(def->names, 0, chunk->size - headers))
		return NULL;
	return def->names;
}

struct id_set {
	struct tchan_node *root;
	struct tchan_store store;
};

static int add_id(struct id_set *set, u32 id)
{
	struct tchan_node **link = tchan_node_link(&set->root, id);
	int err = 0;

	if (!*link)
		*link = tchan_store_alloc(&set->store, sizeof(**link), &err);
	if (*link)
		(*link)->key = id;
	return err;
}

static int list_channels(struct tchan_recovery *recovery, const struct tchan_selection *selection,
			 struct id_set *unwanted)
{
	const struct tchan_contents *contents = recovery->contents;
	int err = 0;
	u32 i;

	for (i = 0; i < contents->nr_blocks && !err; i++) {
		const struct tchan_chunk *chunk = page_at(contents, i);
		const char *name;

		if (chunk->sync != TCHAN_CHUNK_SYNC || tchan_is_refuge(chunk))
			continue;
		name = name_in(chunk);
		if (!name)
			recovery->bad_pages.entries++;
		else if (tchan_selection_has(selection, name))
			recovery->pages[recovery->nr_pages++] = (struct page_ref){ .index = i,
										   .sequence = i };
		else
			err = add_id(unwanted, chunk->id);
	}
	return err;
}

static u64 ring_of(u32 channel, u32 cpu)
{
	return (u64)channel << 32 | cpu;
}

static void list_refuge(struct tchan_recovery *recovery, u32 index,
			const struct tchan_chunk *refuge, struct id_set *unwanted)
{
	struct tchan_refugee found;
	size_t count = 0;

	if (!refuge->id || tchan_refuge_def_of(refuge)->run != recovery->bank->number) {
		recovery->bad_pages.blocks++;
		return;
	}
	if (*tchan_node_link(&unwanted->root, refuge->id))
		return;
	tchan_for_each_refugee(&found, refuge)
		if (tchan_refugee_intact(&found) && count++ < TCHAN_REFUGE_ENTRIES)
			recovery->pages[recovery->nr_pages++] = (struct page_ref){
				.index = index,
				.entry = found.offset,
				.ring = ring_of(refuge->id, found.entry.cpu),
				.sequence = found.entry.sequence,
				.end = found.entry.number + 1,
				.time_ns = found.entry.time_ns,
			};
}

/* A ring whose channel has lost its name is in every selection: it may be the one wanted. */
static void list_blocks(struct tchan_recovery *recovery, struct id_set *unwanted)
{
	const struct tchan_contents *contents = recovery->contents;
	u32 i;

	for (i = 0; i < contents->nr_blocks; i++, tchan_yield()) {
		const struct tchan_block *block = page_at(contents, i);

		if (tchan_is_refuge(block))
			list_refuge(recovery, i, (const void *)block, unwanted);
		if ((u32)block->commit == TCHAN_CHUNK_SYNC)
			continue;
		if (!tchan_block_intact(block, TCHAN_BLOCK_SIZE) || !block->channel ||
		    block->run != recovery->bank->number)
			recovery->bad_pages.blocks++;
		else if (!*tchan_node_link(&unwanted->root, block->channel))
			recovery->pages[recovery->nr_pages++] = (struct page_ref){
				.index = i,
				.commit_bytes = TCHAN_COMMIT_BYTES(block->commit),
				.ring = ring_of(block->channel, block->cpu),
				.sequence = block->sequence,
				.end = block->first + TCHAN_COMMIT_RECORDS(block->commit),
				.time_ns = tchan_block_time(block),
				.from = block->cleared,
			};
	}
}

static int compare(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/*
 * A block may be there twice, once pinned. The decoder takes only what the longer one adds. The
 * entries of a refuge come after the block that they are from.
 */
static int compare_places(const void *left, const void *right)
{
	const struct page_ref *a = left, *b = right;

	return compare(a->ring, b->ring) ?: compare(a->sequence, b->sequence) ?:
	       compare(!!a->entry, !!b->entry) ?: compare(a->end, b->end);
}

static int compare_times(const void *left, const void *right)
{
	const struct page_ref *a = left, *b = right;

	return compare(a->time_ns, b->time_ns) ?: compare_places(a, b);
}

/* Drops the entries whose records are in a block too. Returns how many @pages are left. */
static size_t drop_repeats(struct page_ref *pages, size_t count)
{
	size_t left = 0, i;
	u64 end = 0;

	for (i = 0; i < count; i++) {
		if (left && pages[i].ring != pages[left - 1].ring)
			end = 0;
		if (pages[i].entry && pages[i].end <= end)
			continue;
		end = tchan_max(end, pages[i].end);
		pages[left++] = pages[i];
	}
	return left;
}

/* Only a block knows of a clear. Without any, it is unknown what came before a ring's entries. */
static void start_blockless_rings(struct page_ref *pages, size_t count)
{
	size_t first, i;

	for (first = 0; first < count; first = i) {
		bool has_block = false;

		for (i = first; i < count && pages[i].ring == pages[first].ring; i++)
			has_block |= !pages[i].entry;
		if (!has_block)
			pages[first].from = pages[first].end - 1;
	}
}

static size_t order_pages(struct page_ref *pages, size_t count)
{
	size_t i;

	tchan_sort(pages, count, compare_places);
	count = drop_repeats(pages, count);
	for (i = 1; i < count; i++)
		if (pages[i].ring == pages[i - 1].ring)
			pages[i].time_ns = tchan_max(pages[i].time_ns, pages[i - 1].time_ns);
	/* A ring's newest block knows of its last clear. */
	for (i = count; i > 1; i--)
		if (pages[i - 2].ring == pages[i - 1].ring)
			pages[i - 2].from = tchan_max(pages[i - 2].from, pages[i - 1].from);
	start_blockless_rings(pages, count);
	tchan_sort(pages, count, compare_times);
	return count;
}

static size_t most_pages(const struct tchan_contents *contents)
{
	/* One more, since an allocation of 0 bytes fails. */
	size_t count = 1, i;

	for (i = 0; i < contents->nr_blocks; i++)
		count += tchan_is_refuge(page_at(contents, i)) ? TCHAN_REFUGE_ENTRIES : 1;
	return count;
}

void tchan_contents_of_bank(struct tchan_contents *contents, const struct tchan_bank *bank)
{
	size_t i;

	contents->tables = tchan_bank_tables(bank);
	contents->nr_blocks = 0;
	contents->whole = false;
	for (i = 0; i < tchan_bank_nr_blocks(bank); i++)
		if (tchan_bank_block(bank, i)->commit)
			contents->blocks[contents->nr_blocks++] = tchan_bank_block(bank, i);
}

struct tchan_recovery *tchan_recovery_new(const struct tchan_bank *bank,
					  const struct tchan_contents *contents,
					  const struct tchan_selection *selection)
{
	struct tchan_recovery *recovery = tchan_zalloc(sizeof(*recovery));
	size_t budget_used = 0;
	struct id_set unwanted = { .store.used = &budget_used };
	int err;

	if (!recovery)
		return NULL;
	recovery->bank = bank;
	recovery->contents = contents;
	recovery->pages = tchan_try_alloc(most_pages(contents) * sizeof(*recovery->pages));
	err = recovery->pages ? list_channels(recovery, selection, &unwanted) : -ENOMEM;
	if (!err)
		list_blocks(recovery, &unwanted);
	tchan_store_empty(&unwanted.store);

	if (err) {
		tchan_recovery_free(recovery);
		return NULL;
	}
	recovery->nr_pages = order_pages(recovery->pages, recovery->nr_pages);
	return recovery;
}

void tchan_recovery_free(struct tchan_recovery *recovery)
{
	if (recovery)
		tchan_free(recovery->pages);
	tchan_free(recovery);
}
