// SPDX-License-Identifier: GPL-2.0
/* The search of a dump for the signpost of the kernel that was dumped. */
#include "lib/image/chunk.h"
#include "vmcore/signpost.h"
#include "unit.h"

#define WITNESS	8
#define TOKEN	0x746f6b656e

static u64 ram[3 * TCHAN_SIGNPOST_ALIGN / sizeof(u64)];

static bool next_page(struct memory *memory, u64 *address)
{
	return *address < sizeof(ram);
}

static bool read_page(struct memory *memory, u64 address, void *to, size_t size)
{
	memcpy(to, &ram[address / sizeof(u64)], size);
	return true;
}

static void put_signpost(u64 address, u64 token)
{
	struct signpost *signpost = (void *)&ram[address / sizeof(u64)];

	signpost->body = (struct tchan_signpost){
		.self = address,
		.token = token,
		.witness = WITNESS,
	};
	tchan_chunk_seal(&signpost->chunk, TCHAN_CHUNK_SIGNPOST, 1, sizeof(signpost->body));
}

/* A module that was loaded while memory was fragmented has only a single page for it. */
UNIT_TEST(signpost_on_any_page_wins_over_an_aligned_one_of_an_earlier_boot)
{
	const u64 address = 2 * TCHAN_SIGNPOST_ALIGN + TCHAN_BLOCK_SIZE;
	struct memory memory = { .name = "dump", .next = next_page, .read = read_page };

	ram[WITNESS / sizeof(u64)] = TOKEN;
	put_signpost(TCHAN_SIGNPOST_ALIGN, TOKEN + 1);
	put_signpost(address, TOKEN);
	assert_int_equal(signpost_find(&memory, U64_MAX).body.self, address);
}
