/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A run's pages in ordinary memory, and the lists by which they are found in a dump of that
 * memory. A page has TCHAN_BLOCK_SIZE bytes. There is one caller at a time, which may sleep.
 */
#ifndef _TCHAN_PAGE_LIST_H
#define _TCHAN_PAGE_LIST_H

#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>

/* The first list of the pages that tchan_listed_page_new() has given out. */
extern struct tchan_page_list *tchan_listed_pages;

/* Returns a zeroed page, or NULL. */
void *tchan_listed_page_new(int node);
void tchan_listed_page_free(void *page);

/* Returns the first list of the pages in @size bytes from vmalloc(), or NULL. */
struct tchan_page_list *tchan_page_list_of_area(const void *area, size_t size);

/* Frees a list, which may be NULL, and those that continue it. */
void tchan_page_list_free(struct tchan_page_list *list);

int tchan_page_list_init(void);
void tchan_page_list_exit(void);

#endif /* _TCHAN_PAGE_LIST_H */
