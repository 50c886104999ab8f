// SPDX-License-Identifier: GPL-2.0
/* Sends, lists and removes triggers. */
#include "connection.h"
#include "netlink.h"
#include "triggers.h"

static void take_condition(struct nlattr *attr, void *context)
{
	struct trigger *trigger = context;

	if (trigger->nr_conditions < TCHAN_MAX_CONDITIONS)
		trigger->where[trigger->nr_conditions++] = need(nla_strdup(attr));
}

static void take_trigger(const struct reply *reply, void *context)
{
	struct triggers *triggers = context;
	struct trigger *trigger = &triggers->items[triggers->count];

	if (triggers->count++ == TCHAN_MAX_TRIGGERS || !reply->attrs[TCHAN_A_TRIGGER_PATTERN] ||
	    reply_number(reply, TCHAN_A_TRIGGER_ACTION) > TCHAN_ACTION_PANIC)
		fail("the module's triggers need a newer tracectl");
	*trigger = (struct trigger){
		.pattern = reply_copy(reply, TCHAN_A_TRIGGER_PATTERN),
		.groups = reply_copy(reply, TCHAN_A_TRIGGER_GROUPS),
		.level = reply_number(reply, TCHAN_A_TRIGGER_LEVEL),
		.match = reply_copy(reply, TCHAN_A_TRIGGER_MATCH),
		.action = reply_number(reply, TCHAN_A_TRIGGER_ACTION),
		.after_ns = reply_number(reply, TCHAN_A_TRIGGER_AFTER),
		.path = reply_copy(reply, TCHAN_A_TRIGGER_ORIGIN),
		.id = reply_number(reply, TCHAN_A_TRIGGER_ID),
		.fired = reply_number(reply, TCHAN_A_TRIGGER_FIRED),
		.missed = reply_number(reply, TCHAN_A_TRIGGER_MISSED),
		.resting_ns = reply_number(reply, TCHAN_A_TRIGGER_RESTING),
		.waiting = reply->attrs[TCHAN_A_TRIGGER_WAITING],
		.unmet = reply_copy(reply, TCHAN_A_TRIGGER_UNMET),
	};
	reply_for_each(reply, TCHAN_A_TRIGGER_WHERE, take_condition, trigger);
}

int triggers_try_kernel(struct triggers *triggers)
{
	static const struct nla_policy policy[TCHAN_A_MAX + 1] = {
		[TCHAN_A_TRIGGER_PATTERN ... TCHAN_A_TRIGGER_GROUPS] = { .type = NLA_STRING },
		[TCHAN_A_TRIGGER_LEVEL] = { .type = NLA_U32 },
		[TCHAN_A_TRIGGER_MATCH ... TCHAN_A_TRIGGER_WHERE] = { .type = NLA_STRING },
		[TCHAN_A_TRIGGER_ACTION] = { .type = NLA_U32 },
		[TCHAN_A_TRIGGER_AFTER] = { .type = NLA_U64 },
		[TCHAN_A_TRIGGER_ID] = { .type = NLA_U32 },
		[TCHAN_A_TRIGGER_ORIGIN] = { .type = NLA_STRING },
		[TCHAN_A_TRIGGER_FIRED ... TCHAN_A_TRIGGER_RESTING] = { .type = NLA_U64 },
		[TCHAN_A_TRIGGER_UNMET] = { .type = NLA_STRING },
	};

	triggers->count = 0;
	return netlink_try_with(policy, netlink_request(TCHAN_CMD_TRIGGER_GET, true), take_trigger,
				triggers);
}

struct triggers triggers_of_kernel(void)
{
	struct triggers triggers;
	const int err = triggers_try_kernel(&triggers);

	/* An older module has no triggers. */
	if (err && err != -EOPNOTSUPP)
		kernel_fail(err, "list the triggers");
	return triggers;
}

void triggers_free(struct triggers *triggers)
{
	for (struct trigger *at = triggers->items; at < triggers->items + triggers->count; at++) {
		for (size_t i = 0; i < at->nr_conditions; i++)
			free((char *)at->where[i]);
		free((char *)at->pattern);
		free((char *)at->groups);
		free((char *)at->match);
		free((char *)at->path);
		free((char *)at->unmet);
	}
}

bool trigger_put(struct nl_msg *request, const struct trigger *trigger)
{
	struct nlattr *nest = nla_nest_start(request, TCHAN_A_APPLY_TRIGGER | NLA_F_NESTED);

	if (!nest)
		return false;
	for (size_t i = 0; i < trigger->nr_conditions; i++)
		if (nla_put_string(request, TCHAN_A_TRIGGER_WHERE, trigger->where[i]))
			return false;
	return !(nla_put_string(request, TCHAN_A_TRIGGER_PATTERN, trigger->pattern) ||
		 (trigger->groups &&
		  nla_put_string(request, TCHAN_A_TRIGGER_GROUPS, trigger->groups)) ||
		 (trigger->level && nla_put_u32(request, TCHAN_A_TRIGGER_LEVEL, trigger->level)) ||
		 (trigger->match &&
		  nla_put_string(request, TCHAN_A_TRIGGER_MATCH, trigger->match)) ||
		 nla_put_u32(request, TCHAN_A_TRIGGER_ACTION, trigger->action) ||
		 nla_put_u64(request, TCHAN_A_TRIGGER_AFTER, trigger->after_ns) ||
		 nla_nest_end(request, nest));
}

void kernel_remove_trigger(u32 id)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_TRIGGER_DEL, false);

	if (id)
		netlink_put_u32(request, TCHAN_A_TRIGGER_ID, id);
	netlink_call(request, NULL, NULL, "delete the trigger");
}
