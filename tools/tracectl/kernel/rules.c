// SPDX-License-Identifier: GPL-2.0
/* Sends the settings of files to the module, and traces a refusal back to its line. */
#include "channels.h"
#include "connection.h"
#include "netlink.h"
#include "rules.h"

struct rules {
	struct nl_msg *request;
	struct rule items[TCHAN_MAX_RULES];
	size_t count;
	struct choices choices;
	struct triggers triggers;
	u32 trigger_id;
};

struct rules *rules_new(void)
{
	struct rules *rules = need(calloc(1, sizeof(*rules)));

	rules->request = netlink_large_request(TCHAN_CMD_APPLY, false);
	return rules;
}

static void require_room(bool fits)
{
	if (!fits)
		fail("the settings and their files' names take more than %dK",
		     LARGE_REQUEST_SIZE / 1024);
}

void rules_begin_file(struct rules *rules, const char *file)
{
	require_room(!nla_put_string(rules->request, TCHAN_A_APPLY_FILE, file));
}

void rules_add(struct rules *rules, const struct rule *rule)
{
	struct nl_msg *request = rules->request;
	struct nlattr *nest = nla_nest_start(request, TCHAN_A_APPLY_RULE | NLA_F_NESTED);

	if (rules->count == TCHAN_MAX_RULES)
		fail("too many settings: the files may hold %d together", TCHAN_MAX_RULES);
	require_room(nest && !nla_put_u32(request, TCHAN_A_RULE_LINE, rule->line) &&
		     !(rule->pattern &&
		       nla_put_string(request, TCHAN_A_RULE_PATTERN, rule->pattern)) &&
		     !nla_put_string(request, TCHAN_A_RULE_NAME, rule->name) &&
		     !nla_put_string(request, TCHAN_A_RULE_VALUE, rule->value));
	nla_nest_end(request, nest);
	rules->items[rules->count++] = (struct rule){
		.path = rule->path,
		.line = rule->line,
		.pattern = rule->pattern,
	};
}

void rules_add_choice(struct rules *rules, const struct choice *choice)
{
	choices_add(&rules->choices, choice);
	require_room(choice_put(rules->request, TCHAN_A_APPLY_CHOICE, choice));
}

void rules_add_trigger(struct rules *rules, const struct trigger *trigger)
{
	if (rules->triggers.count == TCHAN_MAX_TRIGGERS)
		fail("too many triggers: there may be %d", TCHAN_MAX_TRIGGERS);
	rules->triggers.items[rules->triggers.count++] = *trigger;
	require_room(trigger_put(rules->request, trigger));
}

const struct choices *rules_choices(const struct rules *rules)
{
	return &rules->choices;
}

static void take_reply(const struct reply *reply, void *context)
{
	const u64 blamed = reply_number(reply, TCHAN_A_APPLY_BLAMED);
	const u64 choice = reply_number(reply, TCHAN_A_APPLY_BLAMED_CHOICE);
	const u64 trigger = reply_number(reply, TCHAN_A_APPLY_BLAMED_TRIGGER);
	struct rules *rules = context;

	rules->trigger_id = reply_number(reply, TCHAN_A_APPLY_TRIGGER_ID);
	if (rules->trigger_id)
		return;
	if (trigger && trigger <= rules->triggers.count)
		message_set_place(rules->triggers.items[trigger - 1].path,
				  rules->triggers.items[trigger - 1].line);
	if (choice && choice <= rules->choices.count)
		message_set_place(rules->choices.items[choice - 1].path,
				  rules->choices.items[choice - 1].line);
	if (blamed && blamed <= rules->count)
		message_set_place(rules->items[blamed - 1].path, rules->items[blamed - 1].line);
	fail("%s", reply_string(reply, TCHAN_A_APPLY_CAUSE) ?: "the module refuses this");
}

static void note_waiting(const struct rules *rules)
{
	struct channels channels;

	if (!(rules->count || rules->triggers.count) || !channels_if_readable(&channels))
		return;
	for (size_t i = 0; i < rules->count; i++) {
		const struct rule *rule = &rules->items[i];

		/* The rules of one line share their pattern. */
		if (!rule->pattern || (i && rule[-1].pattern == rule->pattern))
			continue;
		message_set_place(rule->path, rule->line);
		channels_await(&channels, &(struct words){ (char **)&rule->pattern, 1 });
	}
	for (size_t i = 0; i < rules->triggers.count; i++) {
		const struct trigger *trigger = &rules->triggers.items[i];

		message_set_place(trigger->path, trigger->line);
		channels_await(&channels, &(struct words){ (char **)&trigger->pattern, 1 });
	}
	message_set_place(NULL, 0);
	channels_free(&channels);
}

static bool has_condition(const struct trigger *trigger, const char *condition)
{
	for (size_t i = 0; i < trigger->nr_conditions; i++)
		if (!strcmp(trigger->where[i], condition))
			return true;
	return false;
}

static void note_if_unmet(const struct trigger *sent, const struct triggers *in_force)
{
	for (const struct trigger *at = in_force->items; at < in_force->items + in_force->count;
	     at++) {
		if (!at->unmet || strcmp(at->pattern, sent->pattern) ||
		    !has_condition(sent, at->unmet))
			continue;
		message_set_place(sent->path, sent->line);
		note("--where '%s' fits no value of a call site, or of a tracepoint that is on; %s",
		     at->unmet, "the trigger waits for one");
		message_set_place(NULL, 0);
		return;
	}
}

static void note_unmet(const struct triggers *sent)
{
	struct triggers in_force;

	/* Changing takes other rights than reading. */
	if (!sent->count || triggers_try_kernel(&in_force))
		return;
	for (size_t i = 0; i < sent->count; i++)
		note_if_unmet(&sent->items[i], &in_force);
	triggers_free(&in_force);
}

u32 rules_send(struct rules *rules, bool only_check)
{
	static const struct nla_policy policy[TCHAN_A_MAX + 1] = {
		[TCHAN_A_APPLY_BLAMED]	= { .type = NLA_U32 },
		[TCHAN_A_APPLY_CAUSE]	= { .type = NLA_STRING },
		[TCHAN_A_APPLY_BLAMED_CHOICE] = { .type = NLA_U32 },
		[TCHAN_A_APPLY_BLAMED_TRIGGER ... TCHAN_A_APPLY_TRIGGER_ID] = { .type = NLA_U32 },
	};
	int err;

	require_room(!only_check || !nla_put_flag(rules->request, TCHAN_A_APPLY_CHECK));
	err = netlink_try_with(policy, rules->request, take_reply, rules);
	if (err == -EOPNOTSUPP)
		fail("the loaded module is too old to take settings files; reload it, or reboot");
	if (err)
		kernel_fail(err, only_check ? "check the settings" : "apply the settings");
	note_waiting(rules);
	note_unmet(&rules->triggers);
	return rules->trigger_id;
}

void rules_free(struct rules *rules)
{
	free(rules->choices.items);
	free(rules);
}
