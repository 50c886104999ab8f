/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A rule is one setting from a settings file. It stays until its file is applied again, and
 * holds for each channel that matches, whenever that registers.
 *
 * Rules lie on top of a setting's plain value, which is what the defaults and the users have made
 * of it. So taking a rule back only means working the setting out again without it.
 */
#ifndef _TCHAN_RULE_H
#define _TCHAN_RULE_H

#include "channel/core.h"
#include "recorder.h"

/**
 * struct tchan_rule - a setting from a file
 * @link: in tchan_rules, by rising @number
 * @number: never used again
 * @file: the name of its file
 * @line: its line there
 * @pattern: as for tchan_channel_matches(); NULL for a setting of the recorder
 * @id: with a @pattern, which setting it is
 * @of_recorder: without one, which setting it is
 * @wish: the value
 * @leaving: a request that is being checked would take it back
 * @strings: what the members point to
 */
struct tchan_rule {
	struct list_head link;
	u64 number;
	const char *file;
	u32 line;
	const char *pattern;
	enum tchan_setting_id id;
	struct tchan_recorder_setting *of_recorder;
	struct tchan_wish wish;
	bool leaving;
	char strings[];
};

/* Under tchan_channels_lock. */
extern struct list_head tchan_rules;

/* A rule as a user states it. @name and @value are those of the setting's file in sysfs. */
struct tchan_rule_text {
	const char *file;
	u32 line;
	const char *pattern;
	const char *name;
	const char *value;
};

/* Returns a rule that is in no list; or an error, with any cause appended to @why. */
struct tchan_rule *tchan_rule_new(const struct tchan_rule_text *text, struct tchan_text *why);
void tchan_rules_free(struct list_head *rules);

/* Whether @rule is about this setting, and no user has replaced its value since. */
bool tchan_rule_counts(const struct tchan_rule *rule, const struct tchan_core *core,
		       enum tchan_setting_id id);

/* Returns 0, or -EINVAL with the cause appended to @why if @rule is a mistake for @core. */
int tchan_rule_check(const struct tchan_rule *rule, const struct tchan_core *core,
		     struct tchan_text *why);

/* What the rules that come after @number, and are not leaving, make of a setting's @value. */
u64 tchan_rules_after(const struct tchan_core *core, enum tchan_setting_id id, u64 value,
		      u64 number);

/*
 * The next two are for a channel that registers. @base is NULL unless it is an instance.
 * The first gives it rings, of @bytes unless a rule has another size. The second follows
 * tchan_settings_reset(), and puts the rules on top of what that has set.
 */
void tchan_rules_provide(struct tchan_core *core, const struct tchan_core *base, u64 bytes);
void tchan_rules_switch(struct tchan_core *core, const struct tchan_core *base,
			const struct tchan_channel *driver);

/* Whether @rule is for channels, and none that is known matches it. */
bool tchan_rule_is_waiting(const struct tchan_rule *rule);

/* Removes the rules that are waiting, or with @all every rule. No setting changes. */
void tchan_rules_clear(bool all);

#endif /* _TCHAN_RULE_H */
