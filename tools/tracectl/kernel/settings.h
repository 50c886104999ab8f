/* SPDX-License-Identifier: GPL-2.0 */
/* Calls that change the settings of channels, or list the changes that wait for a channel. */
#ifndef TRACECTL_SETTINGS_H
#define TRACECTL_SETTINGS_H

#include "lib/text/platform.h"

/**
 * struct settings - a change to the channels that match a pattern
 * @pattern: a channel's name, or a glob
 * @mask: the groups to record, as text such as "+tx -rx"; NULL leaves them as they are
 * @stack_mask: the groups whose records get a stack, in the same form
 * @level: the highest level to record; 0 leaves it as it is
 * @echo_level: the highest level to copy to the kernel log; 0 leaves it as it is
 * @has_size: @size is to be set
 * @size: the bytes of each CPU's ring
 * @has_on_check: @on_check is to be set
 * @on_check: what a failed check does
 * @pending: the change also applies to channels that register later
 */
struct settings {
	const char *pattern;
	const char *mask;
	const char *stack_mask;
	enum tchan_level level;
	enum tchan_level echo_level;
	bool has_size;
	u64 size;
	bool has_on_check;
	enum tchan_on_check on_check;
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
 * @lock_min_wait_ns: the shortest wait for a lock that is to be recorded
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
