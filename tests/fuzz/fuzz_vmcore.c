// SPDX-License-Identifier: GPL-2.0
/* The recovery from the pages of a dump, and the explanation of the image that it makes. */
#include "explain/sink.h"
#include "lib/image/chunk.h"
#include "util/arith.h"
#include "vmcore/salvage.h"
#include "fuzz.h"
#include "images.h"
#include "pages.h"

#define MAX_PAGES	1024

static struct page {
	u64 address;
	u8 bytes[TCHAN_BLOCK_SIZE];
} pages[MAX_PAGES], *sorted[MAX_PAGES];
static size_t nr_pages;

static int by_address(const void *left, const void *right)
{
	const struct page *const *a = left, *const *b = right;

	return compare_u64((*a)->address, (*b)->address) ?: (*a > *b) - (*a < *b);
}

/* Returns whether the input ends in the middle of a page. */
static bool take_pages(const u8 *data, size_t size)
{
	struct page_head head;

	for (nr_pages = 0; nr_pages < MAX_PAGES && size >= sizeof(head); nr_pages++) {
		struct page *page = &pages[nr_pages];
		struct tchan_block *block = (void *)page->bytes;

		memcpy(&head, data, sizeof(head));
		if (head.size > size - sizeof(head))
			break;
		*page = (struct page){ .address = (u64)head.number * TCHAN_BLOCK_SIZE };
		memcpy(page->bytes, data + sizeof(head), MIN(head.size, sizeof(page->bytes)));
		if (head.is_block)
			fuzz_reseal_block(block, sizeof(page->bytes) - sizeof(*block));
		else
			fuzz_reseal_chunks(page->bytes, sizeof(page->bytes));
		sorted[nr_pages] = page;
		data += sizeof(head) + head.size;
		size -= sizeof(head) + head.size;
	}
	qsort(sorted, nr_pages, sizeof(void *), by_address);
	return size;
}

static const struct page *first_from(u64 address)
{
	size_t low = 0, high = nr_pages;

	while (low < high) {
		const size_t middle = (low + high) / 2;

		if (sorted[middle]->address < address)
			low = middle + 1;
		else
			high = middle;
	}
	return low < nr_pages ? sorted[low] : NULL;
}

static bool next_page(struct memory *memory, u64 *address)
{
	const struct page *page = first_from(*address);

	if (page)
		*address = page->address;
	return page;
}

static bool read_page(struct memory *memory, u64 address, void *to, size_t size)
{
	const struct page *page = first_from(address);

	assert(size <= TCHAN_BLOCK_SIZE);
	if (!page || page->address != address)
		return false;
	memcpy(to, page->bytes, size);
	return true;
}

/* Whatever the pages hold, what comes out has to be whole chunks. */
static void take_chunks(const void *bytes, size_t size, void *image)
{
	for (size_t at = 0; at < size;) {
		const struct tchan_chunk *chunk = (const void *)((const u8 *)bytes + at);

		assert(tchan_chunk_intact(chunk, size - at));
		at += chunk->size;
	}
	buffer_append(image, bytes, size);
}

int LLVMFuzzerTestOneInput(const u8 *data, size_t size)
{
	static struct salvage salvage;
	static struct reader reader;
	struct memory memory = {
		.name = "the input",
		.flaw = take_pages(data, size) ? DUMP_CUT_OFF : NULL,
		.next = next_page,
		.read = read_page,
	};
	struct signpost signpost;

	salvage = (struct salvage){};
	reader = (struct reader){};
	if (setjmp(fuzz_refusal)) {
		assert(!reader.unread.length);
		salvage_free(&salvage);
		return 0;
	}
	signpost = signpost_find(&memory, MAX_PAGES);
	salvage_start(&salvage, &memory, &signpost);
	salvage_read(&salvage, take_chunks, &reader.unread);
	salvage_free(&salvage);
	reader.sink = explain_sink_new(&reader, EXPLAIN_TEXT);
	fuzz_read_image(&reader);
	return 0;
}
