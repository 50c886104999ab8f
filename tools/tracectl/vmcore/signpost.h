/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the signpost of the kernel that was dumped. */
#ifndef TRACECTL_SIGNPOST_H
#define TRACECTL_SIGNPOST_H

#include "memory.h"

struct signpost {
	struct tchan_chunk chunk;
	struct tchan_signpost body;
};

/* Fails with the likely cause if there is none. It reads no more than @max_pages in each pass. */
struct signpost signpost_find(struct memory *memory, u64 max_pages);

#endif /* TRACECTL_SIGNPOST_H */
