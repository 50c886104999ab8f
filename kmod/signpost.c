// SPDX-License-Identifier: GPL-2.0
/*
 * The signpost is the page from which tracectl finds the run in a dump of memory.
 *
 * A reboot need not clear RAM, so a dump may also have the signposts of earlier boots. The witness
 * tells them apart. It lies in the signpost's struct page, and each boot initializes all of those.
 */
#include <linux/crash_dump.h>
#include <linux/io.h>
#include <linux/mm.h>

#include "base/arch/address.h"
#include "lib/image/chunk.h"
#include "memory/bank.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "ram/page_list.h"
#include "ram/region.h"
#include "signpost.h"

static struct tchan_chunk *chunk;
static struct tchan_page_list *tables;

/* A page at a round address spares tracectl the reading of a whole dump. */
static void *get_conspicuous_page(void)
{
	void *area = alloc_pages_exact(TCHAN_SIGNPOST_ALIGN,
				       GFP_KERNEL | __GFP_NOWARN | __GFP_NORETRY);

	if (!area)
		return (void *)__get_free_page(GFP_KERNEL);
	free_pages_exact(area + PAGE_SIZE, TCHAN_SIGNPOST_ALIGN - PAGE_SIZE);
	return area;
}

static u64 header_address(void)
{
	if (tchan_live_bank.base)
		return tchan_region.address + (tchan_live_bank.base - tchan_region.base);
	return tchan_arch_physical_address(tchan_run_home()->base);
}

static void post(void)
{
	struct tchan_signpost *signpost = (void *)(chunk + 1);
	struct page *page = virt_to_page(chunk);

	set_page_private(page, tchan_listed_pages->token);
	clear_page(chunk);
	*signpost = (struct tchan_signpost){
		.self = virt_to_phys(chunk),
		.token = tchan_listed_pages->token,
		.witness = tchan_arch_physical_address(&page->private),
		.header = header_address(),
		.tables = tables ? virt_to_phys(tables) : 0,
		.pages = virt_to_phys(tchan_listed_pages),
	};
	tchan_chunk_seal(chunk, TCHAN_CHUNK_SIGNPOST, tchan_run_number(), sizeof(*signpost));
}

int tchan_signpost_init(void)
{
	/* No later boot would overwrite the witness of a kdump kernel, which has RAM of its own. */
	if (is_kdump_kernel())
		return 0;
	if (!tchan_live_bank.base) {
		tables = tchan_page_list_of_area(tchan_sites.area, tchan_tables_bytes());
		if (!tables)
			return -ENOMEM;
	}
	chunk = get_conspicuous_page();
	if (!chunk) {
		tchan_page_list_free(tables);
		return -ENOMEM;
	}
	post();
	return 0;
}

void tchan_signpost_exit(void)
{
	if (!chunk)
		return;
	memzero_explicit(chunk, sizeof(*chunk));
	set_page_private(virt_to_page(chunk), 0);
	free_page((unsigned long)chunk);
	tchan_page_list_free(tables);
}
