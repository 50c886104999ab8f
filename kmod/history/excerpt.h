/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An excerpt is a copy of what the channels have stored up to some moment, taken while they record
 * on. It is in ordinary memory, so that taking it is quick. May sleep.
 */
#ifndef _TCHAN_EXCERPT_H
#define _TCHAN_EXCERPT_H

#include <linux/rbtree_types.h>

#include "channel/stored.h"

/* @pages are in the order in which they were taken. @known has them too, to find repeats. */
struct tchan_excerpt {
	struct list_head link;
	struct list_head pages;
	struct rb_root known;
	size_t count;
};

void tchan_excerpt_init(struct tchan_excerpt *excerpt);

/* Adds the records up to @until_ns that it lacks. Returns 0, -ENOMEM or -EBUSY. */
int tchan_excerpt_take(struct tchan_excerpt *excerpt, u64 until_ns);

/* Visits the pages of all excerpts, which have no definitions of their own. */
void tchan_excerpts_walk(tchan_page_visitor *visit, void *data);

/* Visits its pages in their order, and frees each after that. Under tchan_tables_need(). */
int tchan_excerpt_drain(struct tchan_excerpt *excerpt, tchan_page_visitor *visit, void *data);

void tchan_excerpt_free(struct tchan_excerpt *excerpt);

#endif /* _TCHAN_EXCERPT_H */
