// SPDX-License-Identifier: GPL-2.0
/*
 * The pages are cut from *frames*, which are the kernel's own pages. They do not come from
 * kmalloc(), since makedumpfile before 1.7.6 leaves the slabs of Linux 6.10 and later out of a
 * dump.
 *
 * Each frame has a group of adjacent entries, one for each of its pages. A group that has no frame
 * is on a stack. Its first entry points to the next such group, and is odd so as to be no address.
 */
#include <linux/io.h>
#include <linux/mm.h>
#include <linux/random.h>
#include <linux/slab.h>

#include "base/arch/address.h"
#include "page_list.h"

#define PAGES_PER_FRAME	(PAGE_SIZE / TCHAN_BLOCK_SIZE)
#define GROUPS_PER_LIST	(TCHAN_PAGE_LIST_ENTRIES / PAGES_PER_FRAME)

/* A bigger history is never worth an OOM kill. */
#define LISTED_GFP	(GFP_KERNEL | __GFP_NOWARN | __GFP_RETRY_MAYFAIL)

struct tchan_page_list *tchan_listed_pages;

static struct tchan_page_list *last_list;
static u64 *free_groups;
static u64 token;

/* For each node, the frames that have a page to give. They are linked by their lru. */
static struct list_head *open_frames;

/* Returns an empty list that continues @last, unless that is NULL. */
static struct tchan_page_list *add_list(struct tchan_page_list *last)
{
	struct tchan_page_list *list = (void *)get_zeroed_page(LISTED_GFP);

	if (!list)
		return NULL;
	list->token = token;
	if (last)
		/* A dump at any instruction is to find the token with the list. */
		smp_store_release(&last->next, virt_to_phys(list));
	return list;
}

void tchan_page_list_free(struct tchan_page_list *list)
{
	while (list) {
		struct tchan_page_list *next = list->next ? phys_to_virt(list->next) : NULL;

		free_page((unsigned long)list);
		list = next;
	}
}

static void push_group(u64 *group)
{
	WRITE_ONCE(*group, (uintptr_t)free_groups | 1);
	free_groups = group;
}

static bool add_groups(void)
{
	struct tchan_page_list *list = add_list(last_list);
	unsigned int i = GROUPS_PER_LIST;

	if (!list)
		return false;
	last_list = list;
	while (i--)
		push_group(&list->entries[i * PAGES_PER_FRAME]);
	return true;
}

static u64 *group_of(struct page *frame)
{
	return (u64 *)page_private(frame);
}

/* Returns the index of a page that @frame has to give, or PAGES_PER_FRAME. */
static unsigned int first_unused(struct page *frame)
{
	unsigned int index = 0;

	while (index < PAGES_PER_FRAME && group_of(frame)[index])
		index++;
	return index;
}

static bool open_frame(int node)
{
	struct page *frame;

	if (!free_groups && !add_groups())
		return false;
	frame = alloc_pages_node(node, LISTED_GFP, 0);
	if (!frame)
		return false;
	set_page_private(frame, (uintptr_t)free_groups);
	free_groups = (u64 *)(uintptr_t)(*free_groups - 1);
	WRITE_ONCE(*group_of(frame), 0);
	list_add(&frame->lru, &open_frames[node]);
	return true;
}

void *tchan_listed_page_new(int node)
{
	struct page *frame;
	unsigned int index;
	void *page;

	might_sleep();
	if (node == NUMA_NO_NODE)
		node = numa_mem_id();
	if (list_empty(&open_frames[node]) && !open_frame(node))
		return NULL;
	frame = list_first_entry(&open_frames[node], struct page, lru);
	index = first_unused(frame);
	page = memset(page_address(frame) + index * TCHAN_BLOCK_SIZE, 0, TCHAN_BLOCK_SIZE);
	/* A dump is not to find the page listed with what it held before. */
	smp_store_release(&group_of(frame)[index], virt_to_phys(page));
	if (first_unused(frame) == PAGES_PER_FRAME)
		list_del(&frame->lru);
	return page;
}

void tchan_listed_page_free(void *page)
{
	struct page *frame = virt_to_page(page);
	u64 *group = group_of(frame);

	if (first_unused(frame) == PAGES_PER_FRAME)
		list_add(&frame->lru, &open_frames[page_to_nid(frame)]);
	WRITE_ONCE(group[offset_in_page(page) / TCHAN_BLOCK_SIZE], 0);
	if (memchr_inv(group, 0, PAGES_PER_FRAME * sizeof(*group)))
		return;
	list_del(&frame->lru);
	push_group(group);
	set_page_private(frame, 0);
	__free_page(frame);
}

struct tchan_page_list *tchan_page_list_of_area(const void *area, size_t size)
{
	struct tchan_page_list *first = NULL, *list = NULL;
	size_t i;

	for (i = 0; i < size / TCHAN_BLOCK_SIZE; i++) {
		if (i % TCHAN_PAGE_LIST_ENTRIES == 0)
			list = add_list(list);
		if (!list) {
			tchan_page_list_free(first);
			return NULL;
		}
		first = first ?: list;
		list->entries[i % TCHAN_PAGE_LIST_ENTRIES] =
			tchan_arch_physical_address(area + i * TCHAN_BLOCK_SIZE);
	}
	return first;
}

int tchan_page_list_init(void)
{
	unsigned int node;

	token = get_random_u64() | 1;
	open_frames = kcalloc(nr_node_ids, sizeof(*open_frames), GFP_KERNEL);
	if (!open_frames || !add_groups()) {
		kfree(open_frames);
		return -ENOMEM;
	}
	for (node = 0; node < nr_node_ids; node++)
		INIT_LIST_HEAD(&open_frames[node]);
	tchan_listed_pages = last_list;
	return 0;
}

void tchan_page_list_exit(void)
{
	tchan_page_list_free(tchan_listed_pages);
	kfree(open_frames);
}
