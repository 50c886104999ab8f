// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/trouble.h"
#include "channel/sizing.h"
#include "lib/text/word.h"
#include "rule.h"
#include "settings.h"

LIST_HEAD(tchan_rules);

static const struct tchan_setting *find_channel_setting(struct tchan_rule *rule, const char *name,
							struct tchan_text *why)
{
	for (rule->id = 0; rule->id < TCHAN_NR_SETTINGS; rule->id++)
		if (!strcmp(tchan_settings[rule->id].name, name))
			return &tchan_settings[rule->id];
	tchan_word_refuse(tchan_word_of(name), "is not a setting of a channel", why);
	return NULL;
}

/* One with a @set, such as "frozen", is a state that changes by itself, and takes no rule. */
static const struct tchan_setting *find_recorder_setting(struct tchan_rule *rule, const char *name,
							 struct tchan_text *why)
{
	struct tchan_recorder_setting *setting;
	unsigned int i;

	tchan_for_each_recorder_setting(i, setting) {
		if (!setting->set && tchan_word_is(tchan_word_of(name), setting->row.name)) {
			rule->of_recorder = setting;
			return &setting->row;
		}
	}
	tchan_word_refuse(tchan_word_of(name), "is not a setting of the recorder; there are:", why);
	tchan_for_each_recorder_setting(i, setting) {
		if (!setting->set) {
			tchan_text_char(why, ' ');
			tchan_text_string(why, setting->row.name);
		}
	}
	return NULL;
}

static int parse(struct tchan_rule *rule, const char *name, const char *value,
		 struct tchan_text *why)
{
	const struct tchan_setting *row = rule->pattern ? find_channel_setting(rule, name, why) :
							  find_recorder_setting(rule, name, why);
	int err;

	if (!row || tchan_wish_parse(row, value, &rule->wish, why))
		return -EINVAL;
	if (row->kind == TCHAN_KIND_MASK)
		return tchan_check_mask(value, why);
	if (row != &tchan_settings[TCHAN_SETTING_SIZE])
		return 0;
	err = tchan_size_check(rule->wish.value);
	if (err)
		tchan_text_string(why, tchan_size_error(err));
	/* A size of 0 asks for the smallest ring. */
	rule->wish.value = rule->wish.value ?: 1;
	return err;
}

static const char *keep_string(char **room, const char *string)
{
	const size_t size = strlen(string) + 1;
	const char *copy = memcpy(*room, string, size);

	*room += size;
	return copy;
}

struct tchan_rule *tchan_rule_new(const struct tchan_rule_text *text, struct tchan_text *why)
{
	const size_t size = strlen(text->file) + 1 + strlen(text->pattern ?: "") + 1 +
			    strlen(text->value) + 1;
	struct tchan_rule *rule = kzalloc(struct_size(rule, strings, size), GFP_KERNEL);
	char *room;
	int err;

	if (!rule)
		return ERR_PTR(-ENOMEM);
	room = rule->strings;
	rule->file = keep_string(&room, text->file);
	rule->line = text->line;
	rule->pattern = text->pattern ? keep_string(&room, text->pattern) : NULL;
	err = parse(rule, text->name, keep_string(&room, text->value), why);
	if (!err)
		return rule;
	kfree(rule);
	return ERR_PTR(err);
}

void tchan_rules_free(struct list_head *rules)
{
	struct tchan_rule *rule, *next;

	list_for_each_entry_safe(rule, next, rules, link)
		kfree(rule);
	INIT_LIST_HEAD(rules);
}

bool tchan_rule_counts(const struct tchan_rule *rule, const struct tchan_core *core,
		       enum tchan_setting_id id)
{
	return rule->pattern && rule->id == id && rule->number > core->plain[id].outranks &&
	       !core->retired && tchan_channel_matches(rule->pattern, core->name);
}

/* Edits @value, unless the rule is a mistake for this channel, or is not meant for it. */
static int follow(const struct tchan_rule *rule, const struct tchan_core *core,
		  const struct tchan_channel *driver, u64 *value, struct tchan_text *why)
{
	const bool named = !strcmp(rule->pattern, core->name);
	struct tchan_mask_edit edit;
	const char *futility;

	if (tchan_wish_resolve(&tchan_settings[rule->id], &rule->wish, core->groups, &edit, why))
		return -EINVAL;
	futility = tchan_settings_futility(core, driver, rule->id, &edit);
	if (futility && named) {
		tchan_text_string(why, futility);
		return -EINVAL;
	}
	if (!futility && (named || !tchan_settings_need_name(core, rule->id, &edit)))
		*value = (*value & edit.keep) | edit.set;
	return 0;
}

int tchan_rule_check(const struct tchan_rule *rule, const struct tchan_core *core,
		     struct tchan_text *why)
{
	u64 unused = 0;

	return follow(rule, core, core->driver, &unused, why);
}

u64 tchan_rules_after(const struct tchan_core *core, enum tchan_setting_id id, u64 value,
		      u64 number)
{
	const struct tchan_rule *rule;
	char unused[1];

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry(rule, &tchan_rules, link)
		if (rule->number > number && !rule->leaving && tchan_rule_counts(rule, core, id))
			follow(rule, core, core->driver, &value, &TCHAN_TEXT(unused));
	return value;
}

/*
 * Returns @value with the rules on top. If it comes from a @base, it has the effect of that one's
 * rules already, and perhaps of a user's later edit. Then the rules count from the first one that
 * is for the instance alone.
 */
static u64 welcome(const struct tchan_core *core, const struct tchan_core *base,
		   const struct tchan_channel *driver, enum tchan_setting_id id, u64 value)
{
	static char cause[TCHAN_WHY_SIZE];
	const struct tchan_rule *rule;

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry(rule, &tchan_rules, link) {
		struct tchan_text why = TCHAN_TEXT(cause);

		if (!tchan_rule_counts(rule, core, id) ||
		    (base && tchan_rule_counts(rule, base, id)))
			continue;
		base = NULL;
		if (follow(rule, core, driver, &value, &why))
			tchan_trouble("%*pE:%u: %s: %.*s", (int)strlen(rule->file), rule->file,
				      rule->line, core->name, (int)why.length, cause);
	}
	return value;
}

void tchan_rules_provide(struct tchan_core *core, const struct tchan_core *base, u64 bytes)
{
	const enum tchan_setting_id id = TCHAN_SETTING_SIZE;
	u64 ruled = bytes;
	int err;

	if (base && !base->size_chosen)
		base = NULL;
	if (!core->size_chosen) {
		core->plain[id] = base ? base->plain[id] : (struct tchan_plain){ .value = bytes };
		ruled = welcome(core, base, NULL, id, bytes);
	}
	/* A rule that asks too much must cost a new channel neither its rings nor reserved RAM. */
	if (ruled == bytes || !core->nr_blocks)
		tchan_size_provide(core, min(bytes, ruled));
	err = ruled == bytes ? 0 : tchan_size_set(core, ruled);
	if (err)
		tchan_trouble("%s: the size in a settings file: %s", core->name,
			      tchan_size_error(err));
}

void tchan_rules_switch(struct tchan_core *core, const struct tchan_core *base,
			const struct tchan_channel *driver)
{
	unsigned int id;

	for (id = 0; id < TCHAN_NR_SWITCHES; id++) {
		const bool from_base = base && base->chosen & BIT(id);

		if (!(core->chosen & BIT(id)))
			WRITE_ONCE(core->settings[id], welcome(core, from_base ? base : NULL,
							       driver, id, core->settings[id]));
	}
}

bool tchan_rule_is_waiting(const struct tchan_rule *rule)
{
	const struct tchan_core *core;

	lockdep_assert_held(&tchan_channels_lock);
	if (!rule->pattern)
		return false;
	tchan_for_each_channel(core)
		if (!core->retired && tchan_channel_matches(rule->pattern, core->name))
			return false;
	return true;
}

void tchan_rules_clear(bool all)
{
	struct tchan_rule *rule, *next;
	LIST_HEAD(gone);

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry_safe(rule, next, &tchan_rules, link)
		if (all || tchan_rule_is_waiting(rule))
			list_move(&rule->link, &gone);
	tchan_rules_free(&gone);
}
