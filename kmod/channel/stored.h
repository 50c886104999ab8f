/* SPDX-License-Identifier: GPL-2.0 */
/* Every page that a channel has stored: the blocks in its rings, pinned ones, and its refuge. */
#ifndef _TCHAN_STORED_H
#define _TCHAN_STORED_H

#include "core.h"

/* @page does not change, and has @size bytes that matter. A result other than 0 ends the walk. */
typedef int tchan_page_visitor(const void *page, size_t size, bool reserved, void *data);

/* Visits the rings first, each from its oldest block on. @copy has room for a page. */
int tchan_stored_walk(const struct tchan_core *core, void *copy, tchan_page_visitor *visit,
		      void *data);

/* The same for all channels, each of them after its definition. */
int tchan_stored_walk_all(void *copy, tchan_page_visitor *visit, void *data);

/* Takes tchan_rings_lock for reading, unless a task has oopsed with it. */
bool tchan_stored_try_lock(void);

#endif /* _TCHAN_STORED_H */
