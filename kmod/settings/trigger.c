// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/stringify.h>

#include "trigger.h"

/* Each string with its option, and the rest. */
#define RULE_SIZE	((TCHAN_MAX_CONDITIONS + 3) * (TCHAN_TRIGGER_TEXT_MAX + 16) + 64)

static int refuse(struct tchan_text *why, const char *cause)
{
	tchan_text_string(why, cause);
	return -EINVAL;
}

static int check(const struct tchan_trigger_spec *spec, struct tchan_text *why)
{
	if (!spec->pattern || !*spec->pattern)
		return refuse(why, "a trigger needs a channel");
	if (spec->match && !*spec->match)
		return refuse(why, "the text to match is empty");
	if (spec->after_ns > TCHAN_MAX_AFTER_SECONDS * NSEC_PER_SEC)
		return refuse(why, "a trigger waits for at most "
			      __stringify(TCHAN_MAX_AFTER_SECONDS) " seconds");
	return spec->groups ? tchan_check_mask(spec->groups, why) : 0;
}

static void add_option(struct tchan_text *rule, const char *option, const char *value)
{
	const char *quote = "";

	if (!value)
		return;
	if (strpbrk(value, " \t<>!|&;*?()[]\"'"))
		quote = strchr(value, '\'') ? "\"" : "'";
	tchan_text_string(rule, option);
	tchan_text_string(rule, quote);
	tchan_text_string(rule, value);
	tchan_text_string(rule, quote);
}

static void add_after(struct tchan_text *rule, u64 ns)
{
	static const char *const units[] = { "ns", "us", "ms", "s" };
	unsigned int unit;

	for (unit = 0; unit < ARRAY_SIZE(units) - 1 && !(ns % 1000); unit++)
		ns /= 1000;
	tchan_text_string(rule, " --after ");
	tchan_text_number(rule, ns, 0, ' ');
	tchan_text_string(rule, units[unit]);
}

static const char *make_rule(const struct tchan_trigger_spec *spec)
{
	struct tchan_text rule = { .data = kzalloc(RULE_SIZE + 1, GFP_KERNEL), .size = RULE_SIZE };
	unsigned int i;

	if (!rule.data)
		return NULL;
	add_option(&rule, "", spec->pattern);
	add_option(&rule, " --group ", spec->groups);
	add_option(&rule, " --level ", spec->level ? tchan_level_name(spec->level) : NULL);
	add_option(&rule, " --match ", spec->match);
	for (i = 0; i < spec->nr_conditions; i++)
		add_option(&rule, " --where ", spec->where[i]);
	add_option(&rule, " --do ", tchan_action_names[spec->action]);
	if (spec->after_ns)
		add_after(&rule, spec->after_ns);
	return rule.data;
}

static void free_trigger(struct tchan_trigger *trigger)
{
	const struct tchan_trigger_spec *spec = &trigger->spec;
	unsigned int i;

	for (i = 0; i < spec->nr_conditions; i++)
		kfree(spec->where[i]);
	kfree(spec->origin);
	kfree(spec->pattern);
	kfree(spec->groups);
	kfree(spec->match);
	kfree(trigger->rule);
	kfree(trigger);
}

/* Replaces @string with a copy. Returns false, and leaves NULL there, if memory is short. */
static bool own(const char **string)
{
	const char *original = *string;

	*string = kstrdup(original, GFP_KERNEL);
	return *string || !original;
}

static int fill(struct tchan_trigger *trigger, struct tchan_text *why)
{
	struct tchan_trigger_spec *spec = &trigger->spec;
	bool owned = own(&spec->origin);
	unsigned int i;

	owned &= own(&spec->pattern);
	owned &= own(&spec->groups);
	owned &= own(&spec->match);
	for (i = 0; i < spec->nr_conditions; i++)
		owned &= own(&spec->where[i]);
	trigger->rule = owned ? make_rule(spec) : NULL;
	if (!trigger->rule)
		return -ENOMEM;
	for (i = 0; i < spec->nr_conditions; i++)
		if (tchan_condition_parse(spec->where[i], &trigger->conditions[i], why))
			return -EINVAL;
	return 0;
}

struct tchan_trigger *tchan_trigger_new(const struct tchan_trigger_spec *spec,
					struct tchan_text *why)
{
	struct tchan_trigger *trigger;
	int err = check(spec, why);

	if (err)
		return ERR_PTR(err);
	trigger = kzalloc(sizeof(*trigger), GFP_KERNEL);
	if (!trigger)
		return ERR_PTR(-ENOMEM);
	trigger->spec = *spec;
	err = fill(trigger, why);
	if (!err)
		return trigger;
	free_trigger(trigger);
	return ERR_PTR(err);
}

void tchan_triggers_free(struct list_head *triggers)
{
	struct tchan_trigger *trigger, *next;

	list_for_each_entry_safe(trigger, next, triggers, link)
		free_trigger(trigger);
	INIT_LIST_HEAD(triggers);
}

int tchan_trigger_resolve(const struct tchan_trigger *trigger, const struct tchan_core *core,
			  u64 *groups, struct tchan_text *why)
{
	const struct tchan_channel_def *def = (const void *)(core->definition + 1);
	const struct tchan_text empty = *why;
	struct tchan_mask_edit edit;

	*groups = 0;
	if (core->retired || !tchan_channel_matches(trigger->spec.pattern, core->name))
		return -ENOENT;
	if (!trigger->spec.groups)
		return 0;
	tchan_text_string(why, "channel '");
	tchan_text_string(why, core->name);
	tchan_text_string(why, "': ");
	if (tchan_parse_mask(trigger->spec.groups, core->groups, &edit, why))
		return -EINVAL;
	*groups = (def->groups & edit.keep) | edit.set;
	if (!*groups)
		return refuse(why, "that leaves none of its groups");
	*why = empty;
	return 0;
}
