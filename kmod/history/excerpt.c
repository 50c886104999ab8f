// SPDX-License-Identifier: GPL-2.0
#include <linux/rbtree.h>
#include <linux/slab.h>

#include "lib/image/walk.h"
#include "memory/saved.h"
#include "excerpt.h"

/* All excerpts together may have max_mem this many times, and this much besides. */
#define TIMES_MAX_MEM	3
#define BASE_BYTES	SZ_16M

struct copied_page {
	struct list_head link;
	struct rb_node node;
	void *bytes;
	size_t size;
	bool reserved;
};

/* @last_ring is the highest channel and CPU so far, in one number. */
struct taking {
	struct tchan_excerpt *excerpt;
	u64 until_ns;
	u64 last_ring;
};

static atomic_long_t pages_in_use;

/* The lock guards the list, and the pages of the excerpts in it. */
static LIST_HEAD(excerpts);
static DEFINE_MUTEX(excerpts_lock);

void tchan_excerpt_init(struct tchan_excerpt *excerpt)
{
	*excerpt = (struct tchan_excerpt){
		.link = LIST_HEAD_INIT(excerpt->link),
		.pages = LIST_HEAD_INIT(excerpt->pages),
	};
}

static void free_page_copy(struct copied_page *page)
{
	atomic_long_dec(&pages_in_use);
	kfree(page->bytes);
	kfree(page);
}

static struct copied_page *new_page_copy(void)
{
	const u64 most = (TIMES_MAX_MEM * tchan_pool_limit() + BASE_BYTES) / TCHAN_BLOCK_SIZE;
	struct copied_page *page = kzalloc(sizeof(*page), GFP_KERNEL | __GFP_NOWARN);

	if (!page)
		return NULL;
	if (atomic_long_inc_return(&pages_in_use) <= most)
		page->bytes = tchan_saved_new_page();
	if (page->bytes)
		return page;
	free_page_copy(page);
	return NULL;
}

/* Blocks and definitions start with a check, so this seldom looks beyond their first word. */
static int compare_pages(struct rb_node *left, const struct rb_node *right)
{
	const struct copied_page *a = rb_entry(left, struct copied_page, node);
	const struct copied_page *b = rb_entry(right, struct copied_page, node);

	return a->size != b->size ? (int)(a->size - b->size) : memcmp(a->bytes, b->bytes, a->size);
}

static bool is_definition(const struct copied_page *page)
{
	return ((const struct tchan_chunk *)page->bytes)->sync == TCHAN_CHUNK_SYNC;
}

/* A ring that has lost all that was asked for keeps one later record, before which that shows. */
static u64 end_of(struct taking *taking, const struct tchan_block *block)
{
	const u64 ring = (u64)block->channel << 32 | block->cpu;
	const bool is_oldest = ring > taking->last_ring;

	taking->last_ring = max(taking->last_ring, ring);
	if (is_oldest && block->first > block->cleared)
		return max(taking->until_ns, tchan_block_time(block));
	return taking->until_ns;
}

/* Returns whether anything is left of the page. */
static bool cut(struct copied_page *page, struct taking *taking)
{
	struct tchan_block *block = page->bytes;

	if (tchan_is_refuge(page->bytes))
		return tchan_refuge_cut(page->bytes, taking->until_ns);
	if (is_definition(page))
		return true;
	if (!tchan_block_cut(block, end_of(taking, block)))
		return false;
	page->size = sizeof(*block) + TCHAN_COMMIT_BYTES(block->commit);
	return true;
}

static int take_page(const void *bytes, size_t size, bool reserved, void *data)
{
	struct taking *taking = data;
	struct tchan_excerpt *excerpt = taking->excerpt;
	struct copied_page *page = new_page_copy();

	if (!page)
		return -ENOMEM;
	memcpy(page->bytes, bytes, size);
	page->size = size;
	page->reserved = reserved;
	if (!cut(page, taking) ||
	    rb_find_add(&page->node, &excerpt->known, compare_pages)) {
		free_page_copy(page);
		return 0;
	}
	list_add_tail(&page->link, &excerpt->pages);
	excerpt->count++;
	return 0;
}

int tchan_excerpt_take(struct tchan_excerpt *excerpt, u64 until_ns)
{
	void *copy = tchan_saved_new_page();
	int err = copy ? -EBUSY : -ENOMEM;

	mutex_lock(&excerpts_lock);
	list_move(&excerpt->link, &excerpts);
	if (copy && tchan_stored_try_lock()) {
		err = tchan_stored_walk_all(copy, take_page, &(struct taking){ excerpt, until_ns });
		up_read(&tchan_rings_lock);
	}
	mutex_unlock(&excerpts_lock);
	kfree(copy);
	return err;
}

void tchan_excerpts_walk(tchan_page_visitor *visit, void *data)
{
	const struct tchan_excerpt *excerpt;
	const struct copied_page *page;

	mutex_lock(&excerpts_lock);
	list_for_each_entry(excerpt, &excerpts, link) {
		list_for_each_entry(page, &excerpt->pages, link) {
			if (tchan_is_refuge(page->bytes) || !is_definition(page))
				visit(page->bytes, page->size, page->reserved, data);
			cond_resched();
		}
	}
	mutex_unlock(&excerpts_lock);
}

int tchan_excerpt_drain(struct tchan_excerpt *excerpt, tchan_page_visitor *visit, void *data)
{
	struct copied_page *page, *next;
	int err = 0;

	mutex_lock(&excerpts_lock);
	list_del(&excerpt->link);
	mutex_unlock(&excerpts_lock);
	list_for_each_entry_safe(page, next, &excerpt->pages, link) {
		if (visit && !err)
			err = visit(page->bytes, page->size, page->reserved, data);
		free_page_copy(page);
		cond_resched();
	}
	tchan_excerpt_init(excerpt);
	return err;
}

void tchan_excerpt_free(struct tchan_excerpt *excerpt)
{
	tchan_excerpt_drain(excerpt, NULL, NULL);
}
