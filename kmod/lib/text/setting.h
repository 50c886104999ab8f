/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Masks, levels, sizes and channel names as people type them. Each parser takes
 * a string, and returns 0, or -EINVAL with the cause appended to @why, escaped.
 */
#ifndef _TCHAN_LIB_SETTING_H
#define _TCHAN_LIB_SETTING_H

#include "text.h"

/* Enough for any cause, including a list of every group. */
#define TCHAN_WHY_SIZE	(TCHAN_MAX_GROUPS * (TCHAN_GROUP_SIZE + 1) + 384)

/**
 * struct tchan_mask_edit - a parsed mask: the new one is (old & @keep) | @set
 * @keep: 0 when the text replaces the mask
 * @set: only bits that name a group
 * @dropped: bits given as numbers that name no group
 */
struct tchan_mask_edit {
	u64 keep;
	u64 set;
	u64 dropped;
};

/* @groups has TCHAN_MAX_GROUPS names, NULL where a bit has none. */
int tchan_parse_mask(const char *input, const char *const *groups, struct tchan_mask_edit *edit,
		     struct tchan_text *why);

/* Finds the mistakes that a mask has whatever the groups of its channel will be. */
int tchan_check_mask(const char *input, struct tchan_text *why);

/* A name in any case, or a number; "off" and 0 give TCHAN_OFF. */
int tchan_parse_level(const char *input, enum tchan_level *level, struct tchan_text *why);

/* "record", "freeze", "warn" or "panic", in any case. */
int tchan_parse_on_check(const char *input, enum tchan_on_check *action, struct tchan_text *why);
const char *tchan_on_check_name(enum tchan_on_check action);

/* "keep", "freeze" and "panic" by enum tchan_action, and then NULL. */
extern const char *const tchan_action_names[];

/* A size in the grammar of amount.h, such as 64K or 1.5 MiB. Without a unit, it is in bytes. */
int tchan_parse_size(const char *input, u64 *bytes, struct tchan_text *why);

/* A duration in that grammar, such as 1.5ms or 1h30m. Without a unit, it is in nanoseconds. */
int tchan_parse_duration(const char *input, u64 *ns, struct tchan_text *why);

/* "off" for anything that is not a level from TCHAN_ERR to TCHAN_VERBOSE. */
const char *tchan_level_name(unsigned int level);

/* Appends the names of @mask's bits, joined by commas; bits without one in hex. */
void tchan_mask_names(u64 mask, const char *const *groups, struct tchan_text *text);

bool tchan_group_name_valid(const char *name);

/* Printable ASCII without any of "/=;,*" or a space; not empty, ".", ".." or too long. */
bool tchan_channel_name_valid(const char *name);

/* Whether @pattern is @name, a glob that matches it, or its base name: "nic" of "nic.0". */
bool tchan_channel_matches(const char *pattern, const char *name);

#endif /* _TCHAN_LIB_SETTING_H */
