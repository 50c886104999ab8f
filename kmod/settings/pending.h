/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The settings for channels that are still to come, in one list. An entry has one of two origins:
 *
 *  - "tracectl set --pending" chooses settings for a channel, once, when it first becomes known.
 *  - The parameter enable= edits a channel's defaults, each time that it registers.
 */
#ifndef _TCHAN_PENDING_H
#define _TCHAN_PENDING_H

#include "channel/core.h"

/* The most entries that users can add at run time. */
#define TCHAN_MAX_PENDING	256

/**
 * struct tchan_pending - settings for whatever matches a pattern. It owns its strings.
 * @link: in tchan_pending_list, by rising @number
 * @number: never used again
 * @pattern: as for tchan_channel_matches()
 * @wishes: the settings
 * @enable: for an entry of enable=, its MASK[:LEVEL] as it was typed; else NULL
 * @matched: a channel has matched this entry of enable=, so it is no longer listed as waiting
 */
struct tchan_pending {
	struct list_head link;
	u32 number;
	const char *pattern;
	struct tchan_wishes wishes;
	const char *enable;
	bool matched;
};

/* Under tchan_channels_lock. */
extern struct list_head tchan_pending_list;

/* Adds a copy of the arguments. Returns the entry, -ENOSPC or -ENOMEM. */
struct tchan_pending *tchan_pending_add(const char *pattern, const struct tchan_wishes *wishes,
					const char *enable);
void tchan_pending_remove(struct tchan_pending *entry);

/* Applies the entries of enable= to the TCHAN_NR_SWITCHES @defaults of a channel that registers. */
void tchan_pending_edit_defaults(const struct tchan_core *core, u64 *defaults);

/*
 * Applies the other entries to a channel that has just become known. An instance skips those
 * that match its @base, since it has their effect from there. For other channels @base is NULL.
 * An entry for exactly this name is used up.
 */
void tchan_pending_choose(struct tchan_core *core, const struct tchan_core *base);

/* Removes the entries that users have added, and with @all those of enable= too. */
void tchan_pending_clear(bool all);

#endif /* _TCHAN_PENDING_H */
