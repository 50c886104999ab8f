/* SPDX-License-Identifier: GPL-2.0 */
/* Run-time settings for channels that have yet to register. All under tchan_channels_lock. */
#ifndef _TCHAN_PENDING_H
#define _TCHAN_PENDING_H

#include "core.h"

#define TCHAN_MAX_PENDING	256

/**
 * struct tchan_settings - settings that a user wants
 * @texts: each as it would be written to sysfs, or NULL. A mask is parsed for each channel.
 * @size: bytes per CPU, or 0
 */
struct tchan_settings {
	const char *texts[TCHAN_NR_SETTINGS];
	u64 size;
};

/**
 * struct tchan_pending - settings for whatever matches a pattern. It owns its strings.
 * @link: in tchan_pending_list, by rising @number
 * @number: never reused
 * @pattern: as for tchan_channel_matches()
 * @settings: the settings
 */
struct tchan_pending {
	struct list_head link;
	u32 number;
	const char *pattern;
	struct tchan_settings settings;
};

extern struct list_head tchan_pending_list;

/* Adds a copy, for channels that are not known now. Returns that, -ENOSPC or -ENOMEM. */
struct tchan_pending *tchan_pending_add(const char *pattern, const struct tchan_settings *wanted);
void tchan_pending_remove(struct tchan_pending *entry);

/*
 * For a channel that has just become known. An instance has from its @base what
 * matches that; for others it is NULL. An entry for exactly this name is used up.
 */
void tchan_pending_apply(struct tchan_core *core, const struct tchan_core *base);

void tchan_pending_clear(void);

#endif /* _TCHAN_PENDING_H */
