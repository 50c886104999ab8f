/* SPDX-License-Identifier: GPL-2.0 WITH Linux-syscall-note */
/*
 * How the live run is found in a dump of the kernel's memory, without any symbol. All addresses
 * are physical, and a page is TCHAN_BLOCK_SIZE bytes whatever the kernel's PAGE_SIZE is.
 */
#ifndef _UAPI_LINUX_TRACECHAN_IMAGE_SIGNPOST_H
#define _UAPI_LINUX_TRACECHAN_IMAGE_SIGNPOST_H

#include "blocks.h"

/* The signpost's address is a multiple of this, unless memory was too fragmented at the load. */
#define TCHAN_SIGNPOST_ALIGN	(1 << 20)

/**
 * struct tchan_signpost - the body of a chunk that starts a page. Its id is the run's number.
 * @self: the address of that page, by which a copy is told from the original
 * @token: a random number
 * @witness: the address of 8 bytes that hold @token, and that any later boot overwrites
 * @header: the address of the run's bank. Without one, this page has only a header, of size 0.
 * @tables: without a bank, the first struct tchan_page_list of the tables' pages, in order
 * @pages: the first struct tchan_page_list of the run's other pages outside its bank
 */
struct tchan_signpost {
	__u64 self;
	__u64 token;
	__u64 witness;
	__u64 header;
	__u64 tables;
	__u64 pages;
};

#define TCHAN_PAGE_LIST_ENTRIES	(TCHAN_BLOCK_SIZE / 8 - 2)

/**
 * struct tchan_page_list - a page with the addresses of other pages
 * @token: the signpost's
 * @next: the address of the list that continues this one, or 0
 * @entries: one that is 0, or no multiple of TCHAN_BLOCK_SIZE, is not in use
 */
struct tchan_page_list {
	__u64 token;
	__u64 next;
	__u64 entries[TCHAN_PAGE_LIST_ENTRIES];
};

#endif /* _UAPI_LINUX_TRACECHAN_IMAGE_SIGNPOST_H */
