// SPDX-License-Identifier: GPL-2.0
/* Searches a dump for signposts, and tells the dumped kernel's from those of earlier boots. */
#include "lib/image/chunk.h"
#include "util/message.h"
#include "util/progress.h"
#include "signpost.h"

/* How well a signpost is known to be that of the kernel that was dumped, from the worst up. */
enum standing { NO_SIGNPOST, OF_EARLIER_BOOT, UNCONFIRMED, CONFIRMED };

struct search {
	struct memory *memory;
	u64 max_pages;
	enum standing standing;
	struct signpost best;
};

static enum standing standing_of(struct memory *memory, const struct tchan_signpost *signpost)
{
	u64 words[TCHAN_BLOCK_SIZE / sizeof(u64)];
	const u64 offset = signpost->witness % TCHAN_BLOCK_SIZE;

	if (memory->read(memory, signpost->witness - offset, words, sizeof(words)))
		return words[offset / sizeof(u64)] == signpost->token ? CONFIRMED : OF_EARLIER_BOOT;
	/* A whole dump lacks only what the kernel did not use, and it uses every struct page. */
	return memory->flaw ? UNCONFIRMED : OF_EARLIER_BOOT;
}

static void look_at(struct search *search, u64 address)
{
	struct memory *memory = search->memory;
	enum standing standing;
	union {
		struct signpost signpost;
		/* A later version may add members. */
		u8 room[256];
	} page;

	if (!memory->read(memory, address, &page, sizeof(page)) ||
	    page.signpost.chunk.type != TCHAN_CHUNK_SIGNPOST ||
	    !tchan_chunk_intact(&page.signpost.chunk, sizeof(page)) ||
	    page.signpost.chunk.size < sizeof(page.signpost) || page.signpost.body.self != address)
		return;
	standing = standing_of(memory, &page.signpost.body);
	if (standing > search->standing) {
		search->standing = standing;
		search->best = page.signpost;
	}
}

/* Looks at each page whose address is a multiple of @step, until a signpost is confirmed. */
static void scan(struct search *search, u64 step)
{
	struct memory *memory = search->memory;
	u64 address = 0;

	for (u64 count = 0; count < search->max_pages && search->standing != CONFIRMED; count++) {
		if (!memory->next(memory, &address))
			return;
		if (address % step == 0)
			look_at(search, address);
		if (count % 256 == 0)
			progress_show("searched", address, 0);
		if (__builtin_add_overflow(address - address % step, step, &address))
			return;
	}
}

struct signpost signpost_find(struct memory *memory, u64 max_pages)
{
	struct search search = { .memory = memory, .max_pages = max_pages };

	scan(&search, TCHAN_SIGNPOST_ALIGN);
	memory->in_order = true;
	scan(&search, TCHAN_BLOCK_SIZE);
	memory->in_order = false;
	if (search.standing == CONFIRMED)
		return search.best;
	if (search.standing == UNCONFIRMED)
		fail("%s %s, so the history in it cannot be told from that of an earlier boot",
		     memory->name, memory->flaw);
	if (memory->flaw)
		fail("%s %s, and the rest of it has no history", memory->name, memory->flaw);
	fail("%s has no history: %s", memory->name, search.standing == OF_EARLIER_BOOT ?
	     "tracechan was not loaded, and had been only in an earlier boot" :
	     "tracechan was not loaded, or was too old a release, or this is no dump of a kernel");
}
