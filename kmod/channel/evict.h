/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Making room, by removing channels whose driver has gone. The one whose driver left first
 * gives way first. Readers are told how many records went with it.
 */
#ifndef _TCHAN_EVICT_H
#define _TCHAN_EVICT_H

#include "core.h"

/* Evicts a channel if the list is full. Returns -ENOSPC if none can give way. */
int tchan_evict_for_new_channel(void);

/*
 * Evicts channels until each ring of @needy can have @nr_blocks, in reserved RAM if @reserved.
 * Returns false, and evicts nothing, if that cannot be reached.
 */
bool tchan_evict_for_rings(const struct tchan_core *needy, u32 nr_blocks, bool reserved);

/* The blocks that evicting could free; with @only_reserved, those in reserved RAM. */
size_t tchan_evictable_blocks(bool only_reserved);

/* Removes every channel, without counting that as an eviction. For when the module unloads. */
void tchan_remove_all_channels(void);

#endif /* _TCHAN_EVICT_H */
