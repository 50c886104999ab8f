// SPDX-License-Identifier: GPL-2.0
/*
 * Gathers a run from the addresses that its signpost leads to. Only the tables are kept in memory.
 * The recovery gets each other page from the dump whenever it wants it.
 */
#include "lib/image/refuge.h"
#include "lib/recover/dating.h"
#include "util/arith.h"
#include "util/progress.h"
#include "salvage.h"

/* The lists for so many pages, 8G of them, take a little over half of the memory that we allow. */
#define MAX_PAGES	(2U << 20)

/* A recorder's tables take just over 2M. */
#define MAX_TABLES_SIZE	(16U << 20)

#define BATCH_SIZE	(256U << 10)

union page {
	struct tchan_block block;
	struct tchan_page_list list;
	u8 bytes[TCHAN_BLOCK_SIZE];
};

static size_t count_of(const struct buffer *addresses)
{
	return addresses->length / sizeof(u64);
}

/* A page that the dump lacks is counted, and reads as zeros. */
static void read_or_count(struct salvage *salvage, u64 address, void *page)
{
	if (salvage->memory->read(salvage->memory, address, page, TCHAN_BLOCK_SIZE))
		return;
	memset(page, 0, TCHAN_BLOCK_SIZE);
	salvage->contents.absent++;
}

static void require_room(const struct salvage *salvage, size_t pages)
{
	if (pages > MAX_PAGES)
		fail("%s has over 8G of history, which is more than can be read from a vmcore",
		     salvage->memory->name);
}

static void add_address(struct salvage *salvage, u64 address)
{
	require_room(salvage, count_of(&salvage->addresses) + 1);
	buffer_append(&salvage->addresses, &address, sizeof(address));
}

static void add_range(struct salvage *salvage, u64 address, u64 size)
{
	for (u64 offset = 0; offset < size; offset += TCHAN_BLOCK_SIZE)
		add_address(salvage, address + offset);
}

static void add_listed(struct salvage *salvage, u64 address, u64 token)
{
	u64 landmark = 0;
	union page page;

	/* A loop comes back to the list that was passed at the latest power of two. */
	for (u64 count = 1; address && address != landmark; address = page.list.next, count++) {
		if (address % TCHAN_BLOCK_SIZE ||
		    !salvage->memory->read(salvage->memory, address, &page, sizeof(page)) ||
		    page.list.token != token)
			break;
		if (!(count & (count - 1)))
			landmark = address;
		for (size_t i = 0; i < TCHAN_PAGE_LIST_ENTRIES; i++)
			if (page.list.entries[i] && page.list.entries[i] % TCHAN_BLOCK_SIZE == 0)
				add_address(salvage, page.list.entries[i]);
	}
	if (!address)
		return;
	salvage->contents.absent++;
	note("warning: %s lacks a list of the history's pages, so more is lost than is counted",
	     salvage->memory->name);
}

static void read_header(struct salvage *salvage, const struct signpost *signpost)
{
	struct memory *memory = salvage->memory;
	struct tchan_bank *bank = &salvage->bank;
	const bool has_bank = !signpost->body.tables;
	union page page;

	if (memory->read(memory, signpost->body.header, &page, sizeof(page)) &&
	    tchan_bank_read_header(bank, &page) && bank->number == signpost->chunk.id) {
		if (bank->header.version > TCHAN_FORMAT_VERSION)
			fail("%s has format %u, and this tracectl knows up to %d; upgrade it",
			     memory->name, bank->header.version, TCHAN_FORMAT_VERSION);
	} else if (has_bank) {
		fail_with(EXIT_IN_RESERVED_RAM,
			  "the history was in reserved RAM, which %s lacks; %s",
			  memory->name, "on that machine, see 'tracectl dump --previous'");
	} else {
		*bank = (struct tchan_bank){
			.number = signpost->chunk.id,
			.header.version = TCHAN_FORMAT_VERSION,
			.header.run.ending = TCHAN_ENDING_UNKNOWN,
		};
		salvage->contents.absent++;
	}
	bank->base = NULL;
	if (has_bank && bank->header.size < (u64)bank->header.tables_size + TCHAN_BLOCK_SIZE)
		fail("the history in %s has a damaged header", memory->name);
	if (bank->header.run.ending == TCHAN_ENDING_RESET)
		bank->header.run.ending = TCHAN_ENDING_DUMP;
}

/* Reads the pages that have been added as the tables. */
static void take_tables(struct salvage *salvage)
{
	const u64 *addresses = (const u64 *)salvage->addresses.data;
	const size_t count = count_of(&salvage->addresses);

	if (count > MAX_TABLES_SIZE / TCHAN_BLOCK_SIZE)
		fail("%s defines more than a recorder could, and cannot be read",
		     salvage->memory->name);
	salvage->contents.tables = need(calloc(count + 1, TCHAN_BLOCK_SIZE));
	salvage->bank.header.tables_size = count * TCHAN_BLOCK_SIZE;
	for (size_t i = 0; i < count; i++)
		read_or_count(salvage, addresses[i],
			      salvage->contents.tables + i * TCHAN_BLOCK_SIZE);
	salvage->addresses.length = 0;
}

static const void *fetch(const struct tchan_contents *contents, size_t index)
{
	const struct salvage *salvage = (const struct salvage *)contents;
	const u64 *addresses = (const u64 *)salvage->addresses.data;
	static union page page;

	if (!salvage->memory->read(salvage->memory, addresses[index], &page, sizeof(page)))
		fail("%s has changed while it was being read", salvage->memory->name);
	if (index % 256 == 0)
		progress_show("recovered", index * sizeof(page),
			      contents->nr_blocks * sizeof(page));
	return &page;
}

/* Keeps those of the pages that have been added which hold something, each once. */
static void take_pages(struct salvage *salvage)
{
	u64 *addresses = (u64 *)salvage->addresses.data, last = 0;
	const size_t count = count_of(&salvage->addresses);
	const bool needs_date = salvage->bank.header.run.ending == TCHAN_ENDING_DUMP;
	size_t weight = 0;
	union page page;

	if (count)
		qsort(addresses, count, sizeof(u64), compare_leading_u64);
	for (size_t i = 0; i < count; i++) {
		if (addresses[i] == last)
			continue;
		last = addresses[i];
		read_or_count(salvage, last, &page);
		if (page.block.commit)
			addresses[salvage->contents.nr_blocks++] = last;
		/* To the recovery, each record of a refuge is as much as a page. */
		weight += tchan_is_refuge(&page) ? TCHAN_REFUGE_ENTRIES : 1;
		require_room(salvage, weight);
		if (needs_date)
			tchan_date_by_page(&salvage->bank, &page);
		progress_show("checked", i * sizeof(page), count * sizeof(page));
	}
	if (needs_date)
		tchan_date_by_tables(&salvage->bank, salvage->contents.tables);
}

void salvage_start(struct salvage *salvage, struct memory *memory, const struct signpost *signpost)
{
	const struct tchan_signpost *body = &signpost->body;
	const struct tchan_bank_header *header = &salvage->bank.header;

	salvage->memory = memory;
	salvage->contents = (struct tchan_contents){ .fetch = fetch, .whole = true };
	read_header(salvage, signpost);
	if (body->tables) {
		add_listed(salvage, body->tables, body->token);
		take_tables(salvage);
	} else {
		const u64 before_pages = TCHAN_BLOCK_SIZE + (u64)header->tables_size;

		add_range(salvage, body->header + TCHAN_BLOCK_SIZE, header->tables_size);
		take_tables(salvage);
		add_range(salvage, body->header + before_pages, header->size - before_pages);
	}
	add_listed(salvage, body->pages, body->token);
	take_pages(salvage);
}

void salvage_read(struct salvage *salvage,
		  void (*take)(const void *bytes, size_t size, void *context), void *context)
{
	static const struct tchan_selection everything;
	struct tchan_batch *batch = &salvage->batch;
	bool more;

	salvage->recovery = need(tchan_recovery_new(&salvage->bank, &salvage->contents,
						    &everything));
	if (tchan_batch_init(batch, BATCH_SIZE))
		fail("out of memory");
	do {
		size_t size;

		more = tchan_recovery_read(salvage->recovery, batch);
		if (!more)
			tchan_batch_add(batch, TCHAN_CHUNK_END, 0, NULL, 0);
		size = batch->used;
		/* This is what gives each chunk its check. */
		while (tchan_batch_peek(batch))
			tchan_batch_pop(batch);
		take(batch->data, size, context);
	} while (more);
}

void salvage_free(struct salvage *salvage)
{
	tchan_batch_exit(&salvage->batch);
	tchan_recovery_free(salvage->recovery);
	free(salvage->addresses.data);
	free(salvage->contents.tables);
}
