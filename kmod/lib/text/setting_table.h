/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The table of settings. A row says what a setting is called in sysfs, in netlink and in
 * "tracectl set", and what kind of value it takes. All three are built from the rows.
 *
 * The rows here are the settings that every channel has. The module adds rows of the same type
 * for the settings that the recorder has once: see settings/recorder.h.
 */
#ifndef _TCHAN_LIB_SETTING_TABLE_H
#define _TCHAN_LIB_SETTING_TABLE_H

#include "setting.h"

enum tchan_setting_kind {
	TCHAN_KIND_MASK,
	TCHAN_KIND_LEVEL,
	TCHAN_KIND_ACTION,	/* enum tchan_on_check */
	TCHAN_KIND_CHOICE,	/* an index into the row's choices */
	TCHAN_KIND_SIZE,	/* bytes */
	TCHAN_KIND_DURATION,	/* nanoseconds */
};

/**
 * struct tchan_setting - a row of the table
 * @name: its file in sysfs
 * @kind: what its value is
 * @attr: the netlink attribute that sets it, or 0 if netlink does not have it
 * @reply_attr: the attribute that reports a mask, which is set as text but reported as a number
 * @choices: the words of a TCHAN_KIND_CHOICE, ended by NULL
 * @option: the option of "tracectl set", or NULL if it has none
 * @help: what the help of "tracectl set" says of that option
 */
struct tchan_setting {
	const char *name;
	enum tchan_setting_kind kind;
	u16 attr;
	u16 reply_attr;
	const char *const *choices;
	const char *option;
	const char *help;
};

/* A channel's settings. Each is explained with the member of that name in struct tchan_channel. */
enum tchan_setting_id {
	TCHAN_SETTING_MASK,
	TCHAN_SETTING_LEVEL,
	TCHAN_SETTING_STACK_MASK,
	TCHAN_SETTING_ECHO_LEVEL,
	TCHAN_SETTING_ON_CHECK,
	TCHAN_SETTING_SIZE,
	TCHAN_NR_SETTINGS,
};

/* The settings before the size are switches: changing one only stores a value, and cannot fail. */
#define TCHAN_NR_SWITCHES	TCHAN_SETTING_SIZE

extern const struct tchan_setting tchan_settings[TCHAN_NR_SETTINGS];

/**
 * struct tchan_wish - what a user wants one setting to become
 * @given: the user wants this setting to change
 * @text: the setting as typed, or NULL. A mask stays text, since each channel has its own groups.
 * @value: the new value, if there is no @text
 */
struct tchan_wish {
	bool given;
	const char *text;
	u64 value;
};

struct tchan_wishes {
	struct tchan_wish of[TCHAN_NR_SETTINGS];
};

/* The next two return 0, or -EINVAL with the cause appended to @why. */

/* Makes a wish of what a user typed. For a mask, @wish then points to @text. */
int tchan_wish_parse(const struct tchan_setting *setting, const char *text, struct tchan_wish *wish,
		     struct tchan_text *why);

/* What @wish means for a channel with these @groups. Unless it is a mask, @edit keeps nothing. */
int tchan_wish_resolve(const struct tchan_setting *setting, const struct tchan_wish *wish,
		       const char *const *groups, struct tchan_mask_edit *edit,
		       struct tchan_text *why);

/* Appends @value as the setting's file in sysfs shows it. */
void tchan_setting_format(const struct tchan_setting *setting, u64 value, struct tchan_text *text);

/* Whether netlink carries the setting's value in 64 bits, and not in 32. */
static inline bool tchan_setting_is_wide(const struct tchan_setting *setting)
{
	return setting->kind == TCHAN_KIND_MASK || setting->kind == TCHAN_KIND_SIZE ||
	       setting->kind == TCHAN_KIND_DURATION;
}

/* The number that netlink carries for @value. There, the level "off" is 0. */
static inline u64 tchan_setting_to_netlink(const struct tchan_setting *setting, u64 value)
{
	return setting->kind == TCHAN_KIND_LEVEL && value == TCHAN_OFF ? 0 : value;
}

static inline u64 tchan_setting_from_netlink(const struct tchan_setting *setting, u64 number)
{
	return setting->kind == TCHAN_KIND_LEVEL && !number ? TCHAN_OFF : number;
}

#endif /* _TCHAN_LIB_SETTING_TABLE_H */
