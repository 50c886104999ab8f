/* SPDX-License-Identifier: GPL-2.0 */
/* The size of a channel's rings, and who gives way for them. All under tchan_channels_lock. */
#ifndef _TCHAN_SIZING_H
#define _TCHAN_SIZING_H

#include "core.h"

/* The channels without a driver, which may be evicted. */
struct tchan_evictable {
	struct tchan_core *oldest;
	unsigned int count;
};

struct tchan_evictable tchan_find_evictable(void);

/* Its bytes per CPU, without any claim. */
static inline u64 tchan_own_size(const struct tchan_core *core)
{
	return (u64)core->own_blocks * TCHAN_BLOCK_SIZE;
}

/* The blocks of a ring of @bytes, which are at most those of the largest ring. */
u32 tchan_size_blocks(u64 bytes);

/* The next three return an error that tchan_size_error() explains. */

/* Whether any channel could ever have this size. */
int tchan_size_check(u64 bytes);

/* Whether the channels that are spared could all have it, once those above it have shrunk. */
int tchan_size_check_spared(u64 bytes, bool shrunk);

/* Sets the bytes per CPU. It may evict other channels. */
int tchan_size_set(struct tchan_core *core, u64 bytes);

const char *tchan_size_error(int err);

/* For a channel that must go on whether or not there is room. It logs a failure. */
void tchan_size_provide(struct tchan_core *core, u64 bytes);

/* Has at least @blocks on top of its own size, if that evicts nothing; 0 ends this. */
void tchan_size_claim(struct tchan_core *core, u32 blocks);

#endif /* _TCHAN_SIZING_H */
