// SPDX-License-Identifier: GPL-2.0
/*
 * The new rules join the list on trial, and those that they replace are marked as leaving. A
 * setting that either kind is about is then worked out anew, and goes straight to its new value.
 * So applying the same files again changes nothing, even for a moment.
 */
#include <linux/sched.h>
#include <linux/stringify.h>

#include "channel/gate.h"
#include "channel/sizing.h"
#include "apply.h"
#include "claim.h"
#include "resize.h"
#include "settings.h"

#define TOO_MANY	"with the files applied before, this is more than " \
			__stringify(TCHAN_MAX_RULES) " settings; see tracectl apply --reset"

/* Rules get their numbers for good only when the request has succeeded. */
static bool is_new(const struct tchan_rule *rule)
{
	return rule->number > tchan_last_rule;
}

static bool is_touched(const struct tchan_core *core, enum tchan_setting_id id)
{
	const struct tchan_rule *rule;

	list_for_each_entry(rule, &tchan_rules, link)
		if ((rule->leaving || is_new(rule)) && tchan_rule_counts(rule, core, id))
			return true;
	return false;
}

/* While no rule is taken back, the new ones go on top, and so keep what a user has edited. */
static u64 new_value(const struct tchan_core *core, enum tchan_setting_id id, u64 present)
{
	const struct tchan_rule *rule;

	list_for_each_entry(rule, &tchan_rules, link)
		if (rule->leaving && tchan_rule_counts(rule, core, id))
			return tchan_rules_after(core, id, core->plain[id].value, 0);
	return tchan_rules_after(core, id, present, tchan_last_rule);
}

static int check_rule(const struct tchan_rule *rule, struct tchan_text *why)
{
	const struct tchan_text empty = *why;
	const struct tchan_core *core;

	tchan_for_each_channel(core) {
		if (!tchan_rule_counts(rule, core, rule->id))
			continue;
		tchan_text_string(why, "channel '");
		tchan_text_string(why, core->name);
		tchan_text_string(why, "': ");
		if (tchan_rule_check(rule, core, why))
			return -EINVAL;
		*why = empty;
	}
	return 0;
}

static int check_rules(struct tchan_apply *apply)
{
	const struct tchan_rule *rule;
	unsigned int count = 0;

	list_for_each_entry(rule, &tchan_rules, link) {
		count += !rule->leaving;
		if (!is_new(rule))
			continue;
		apply->blame = rule;
		if (count > TCHAN_MAX_RULES) {
			tchan_text_string(&apply->why, TOO_MANY);
			return -ENOSPC;
		}
		if (check_rule(rule, &apply->why))
			return -EINVAL;
		cond_resched();
	}
	apply->blame = NULL;
	return 0;
}

/* Marks the channels that are to change, and works out their sizes. */
static void spare_channels(void)
{
	struct tchan_core *core;
	unsigned int id;

	tchan_for_each_channel(core) {
		const bool sized = is_touched(core, TCHAN_SETTING_SIZE);

		core->wanted_size = 0;
		if (sized)
			core->wanted_size = new_value(core, TCHAN_SETTING_SIZE,
						      tchan_own_size(core));
		core->spared = sized;
		for (id = 0; id < TCHAN_NR_SWITCHES && !core->spared; id++)
			core->spared = is_touched(core, id);
		cond_resched();
	}
}

/* Returns the new rule that makes a channel grow most, or NULL. */
static const struct tchan_rule *greediest_rule(void)
{
	const struct tchan_rule *rule, *greediest = NULL;
	const struct tchan_core *core;
	u64 most = 0;

	tchan_for_each_channel(core) {
		if (core->wanted_size <= tchan_own_size(core) ||
		    core->wanted_size - tchan_own_size(core) < most)
			continue;
		list_for_each_entry(rule, &tchan_rules, link) {
			if (is_new(rule) && tchan_rule_counts(rule, core, TCHAN_SETTING_SIZE)) {
				greediest = rule;
				most = core->wanted_size - tchan_own_size(core);
			}
		}
	}
	return greediest;
}

static int resize_channels(struct tchan_apply *apply)
{
	const struct tchan_rule *greediest = greediest_rule();
	const int err = apply->only_check ? tchan_size_check_spared(true) : tchan_resize_spared();

	if (!err)
		return 0;
	apply->blame = greediest;
	if (!greediest)
		tchan_text_string(&apply->why, "a size cannot go back to what it was: ");
	tchan_text_string(&apply->why, tchan_size_error(err));
	return err;
}

static void switch_channel(struct tchan_core *core)
{
	bool changed = false;
	unsigned int id;

	for (id = 0; id < TCHAN_NR_SWITCHES; id++) {
		const u64 old = core->settings[id];

		if (is_touched(core, id))
			WRITE_ONCE(core->settings[id], new_value(core, id, old));
		changed |= core->settings[id] != old;
	}
	if (changed)
		tchan_gates_update(core);
}

static void switch_recorder(struct tchan_recorder_setting *setting)
{
	u64 value = setting->plain.value;
	const struct tchan_rule *rule;

	list_for_each_entry(rule, &tchan_rules, link)
		if (rule->of_recorder == setting && !rule->leaving &&
		    rule->number > setting->plain.outranks)
			value = rule->wish.value;
	tchan_recorder_setting_store(setting, value);
}

static void switch_all(void)
{
	struct tchan_recorder_setting *setting;
	struct tchan_core *core;
	unsigned int i;

	/* Thresholds change before a group goes on, and depend on which are on. */
	tchan_for_each_recorder_setting(i, setting)
		if (!setting->set)
			switch_recorder(setting);
	tchan_claims_update_thresholds();
	tchan_for_each_channel(core) {
		if (core->spared)
			switch_channel(core);
		cond_resched();
	}
	tchan_claims_update_thresholds();
}

/* Returns the last new rule's number. */
static u64 begin_trial(struct tchan_apply *apply)
{
	u64 number = tchan_last_rule;
	struct tchan_rule *rule;

	list_for_each_entry(rule, &tchan_rules, link)
		rule->leaving = apply->replaces(apply, rule->file);
	list_for_each_entry(rule, &apply->rules, link)
		rule->number = ++number;
	list_splice_tail_init(&apply->rules, &tchan_rules);
	return number;
}

/* The rules that have lost go to the caller. */
static void end_trial(struct tchan_apply *apply, bool succeeded)
{
	struct tchan_rule *rule, *next;
	struct tchan_core *core;

	list_for_each_entry_safe(rule, next, &tchan_rules, link) {
		if (succeeded ? rule->leaving : is_new(rule))
			list_move_tail(&rule->link, &apply->rules);
		rule->leaving = false;
	}
	tchan_for_each_channel(core)
		core->spared = false;
}

int tchan_apply(struct tchan_apply *apply)
{
	bool succeeded;
	u64 last;
	int err;

	mutex_lock(&tchan_channels_lock);
	last = begin_trial(apply);
	spare_channels();
	err = check_rules(apply) ?: resize_channels(apply);
	succeeded = !err && !apply->only_check;
	if (succeeded) {
		switch_all();
		tchan_last_rule = last;
	}
	end_trial(apply, succeeded);
	mutex_unlock(&tchan_channels_lock);
	return err;
}
