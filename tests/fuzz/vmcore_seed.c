// SPDX-License-Identifier: GPL-2.0
/* Prints the pages that tracectl needs of the ELF vmcore on stdin, as an input for fuzz_vmcore. */
#include <stdio.h>
#include <unistd.h>

#include "util/arith.h"
#include "util/map.h"
#include "vmcore/dump_file.h"
#include "vmcore/salvage.h"
#include "fuzz.h"
#include "images.h"
#include "pages.h"

static const struct map_type address_map = {
	.item_size = sizeof(u64),
	.compare = compare_leading_u64,
};

static struct map printed;
static struct memory *dump;
static struct salvage salvage;
static struct signpost signpost;

static bool read_and_print(struct memory *memory, u64 address, void *to, size_t size)
{
	struct page_head head = { address / TCHAN_BLOCK_SIZE, TCHAN_BLOCK_SIZE, 0 };
	union {
		struct tchan_block block;
		u8 bytes[TCHAN_BLOCK_SIZE];
	} page, resealed;
	const size_t room = sizeof(page) - sizeof(page.block);
	size_t used;

	if (!dump->read(dump, address, &page, sizeof(page)))
		return false;
	memcpy(to, &page, size);
	if (map_find(&printed, &address_map, &address))
		return true;
	map_add(&printed, &address_map, &address);
	resealed = page;
	fuzz_reseal_block(&resealed.block, room);
	used = TCHAN_COMMIT_BYTES(page.block.commit);
	head.is_block = used && used <= room && resealed.block.commit == page.block.commit;
	while (head.size && !page.bytes[head.size - 1])
		head.size--;
	fwrite(&head, sizeof(head), 1, stdout);
	fwrite(&page, head.size, 1, stdout);
	return true;
}

int main(void)
{
	struct memory printing = { .name = "the vmcore", .read = read_and_print };
	u8 byte;

	if (setjmp(fuzz_refusal))
		return 1;
	dump = dump_file_open(STDIN_FILENO, printing.name, NULL);
	signpost = signpost_find(dump, U64_MAX);
	read_and_print(&printing, signpost.body.self, &byte, 1);
	read_and_print(&printing, signpost.body.witness & -(u64)TCHAN_BLOCK_SIZE, &byte, 1);
	salvage_start(&salvage, &printing, &signpost);
	return 0;
}
