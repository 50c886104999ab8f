/* SPDX-License-Identifier: GPL-2.0 */
/* Calls that change the settings of channels, or list the changes that wait for a channel. */
#ifndef TRACECTL_SETTINGS_H
#define TRACECTL_SETTINGS_H

#include "lib/text/setting_table.h"

/**
 * struct settings - a change to the channels that match a pattern
 * @pattern: a channel's name, or a glob
 * @wishes: what is to change
 * @pending: the change also applies to channels that register later
 */
struct settings {
	const char *pattern;
	struct tchan_wishes wishes;
	bool pending;
};

void kernel_set_channels(const struct settings *settings);

/*
 * Takes one change that waits for a channel. If the change comes from the module parameter
 * enable=, @enable is its text, and otherwise NULL. The strings last only during the call.
 */
typedef void pending_fn(const struct settings *settings, const char *enable, void *context);

void kernel_list_pending(pending_fn *take, void *context);

/**
 * struct claim - settings that a channel keeps at least, until the socket is closed
 * @channel: its name
 * @size: the bytes of each CPU's ring
 * @level: the level to record up to; if it is 0, only @size is claimed
 * @mask: the groups to record
 * @lock_min_wait_ns: the shortest wait for a lock that is to be recorded, or U64_MAX
 */
struct claim {
	const char *channel;
	u64 size;
	enum tchan_level level;
	u64 mask;
	u64 lock_min_wait_ns;
};

/* Replaces the socket's earlier claim, or fails with "cannot @action". */
void kernel_claim(const struct claim *claim, const char *action);

#endif /* TRACECTL_SETTINGS_H */
