/* SPDX-License-Identifier: GPL-2.0 */
/* The size of a channel's rings, within the limits of max_mem and of the reserved RAM. */
#ifndef _TCHAN_SIZING_H
#define _TCHAN_SIZING_H

#include "core.h"

/* Its bytes per CPU, without any claim. */
static inline u64 tchan_own_size(const struct tchan_core *core)
{
	return (u64)core->own_blocks * TCHAN_BLOCK_SIZE;
}

/* The blocks of a ring of @bytes. The caller has checked that @bytes is not too large. */
u32 tchan_size_blocks(u64 bytes);

/* The next three return 0, or an error that tchan_size_error() explains. */

/* Checks whether any channel could ever have this size. */
int tchan_size_check(u64 bytes);

/*
 * Checks whether all channels that are marked as spared could have their wanted_size. With @shrunk,
 * those of them that are larger count as having shrunk already.
 */
int tchan_size_check_spared(bool shrunk);

/* Sets the bytes per CPU. It may evict other channels. A dormant channel only notes the size. */
int tchan_size_set(struct tchan_core *core, u64 bytes);

const char *tchan_size_error(int err);

/* As tchan_size_set(), for a channel that must go on without room too. It logs a failure. */
void tchan_size_provide(struct tchan_core *core, u64 bytes);

/*
 * Gives a dormant channel its rings, and evicts nothing for them. If there is no room, it gets
 * the smallest rings, beyond max_mem.
 */
void tchan_size_wake(struct tchan_core *core);

/* Gives each ring at least @blocks, if that evicts nothing. 0 returns to the channel's own size. */
void tchan_size_claim(struct tchan_core *core, u32 blocks);

#endif /* _TCHAN_SIZING_H */
