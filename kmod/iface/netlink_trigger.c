// SPDX-License-Identifier: GPL-2.0
#include <linux/stringify.h>

#include "driver/unmet.h"
#include "history/incident.h"
#include "settings/choice.h"
#include "settings/trigger_list.h"
#include "netlink_message.h"
#include "netlink_snapshot.h"
#include "netlink_trigger.h"

struct tchan_trigger *tchan_netlink_trigger(const struct nlattr *nest, const char *file,
					    struct tchan_text *why)
{
	const struct nlattr *attr = nla_find_nested(nest, TCHAN_A_TRIGGER_AFTER);
	struct tchan_trigger_spec spec = {
		.origin = file,
		.pattern = tchan_netlink_string_in(nest, TCHAN_A_TRIGGER_PATTERN),
		.groups = tchan_netlink_string_in(nest, TCHAN_A_TRIGGER_GROUPS),
		.level = tchan_netlink_number_in(nest, TCHAN_A_TRIGGER_LEVEL),
		.match = tchan_netlink_string_in(nest, TCHAN_A_TRIGGER_MATCH),
		.action = tchan_netlink_number_in(nest, TCHAN_A_TRIGGER_ACTION),
		.after_ns = attr ? nla_get_u64(attr) : 0,
	};
	int left;

	nla_for_each_nested(attr, nest, left) {
		if (nla_type(attr) != TCHAN_A_TRIGGER_WHERE)
			continue;
		if (spec.nr_conditions == TCHAN_MAX_CONDITIONS) {
			tchan_text_string(why, "a trigger has at most "
					  __stringify(TCHAN_MAX_CONDITIONS) " conditions");
			return ERR_PTR(-E2BIG);
		}
		spec.where[spec.nr_conditions++] = nla_data(attr);
	}
	return tchan_trigger_new(&spec, why);
}

static int put_string(struct sk_buff *skb, int type, const char *string)
{
	return string ? nla_put_string(skb, type, string) : 0;
}

static int put_u64(struct sk_buff *skb, int type, u64 number)
{
	return nla_put_u64_64bit(skb, type, number, TCHAN_A_TRIGGER_PAD);
}

static int put_spec(struct sk_buff *skb, const struct tchan_trigger_spec *spec)
{
	unsigned int i;

	for (i = 0; i < spec->nr_conditions; i++)
		if (nla_put_string(skb, TCHAN_A_TRIGGER_WHERE, spec->where[i]))
			return -EMSGSIZE;
	return put_string(skb, TCHAN_A_TRIGGER_ORIGIN, spec->origin) ?:
	       put_string(skb, TCHAN_A_TRIGGER_PATTERN, spec->pattern) ?:
	       put_string(skb, TCHAN_A_TRIGGER_GROUPS, spec->groups) ?:
	       tchan_netlink_put_nonzero(skb, TCHAN_A_TRIGGER_LEVEL, spec->level) ?:
	       put_string(skb, TCHAN_A_TRIGGER_MATCH, spec->match) ?:
	       nla_put_u32(skb, TCHAN_A_TRIGGER_ACTION, spec->action) ?:
	       put_u64(skb, TCHAN_A_TRIGGER_AFTER, spec->after_ns);
}

static int put_obstacle(struct sk_buff *skb, const struct tchan_trigger *trigger)
{
	if (tchan_trigger_is_waiting(trigger))
		return nla_put_flag(skb, TCHAN_A_TRIGGER_WAITING);
	return put_string(skb, TCHAN_A_TRIGGER_UNMET, tchan_unmet_condition(trigger));
}

static int put_trigger(struct sk_buff *skb, const void *item)
{
	const struct tchan_trigger *trigger = item;
	const s64 rest = max_t(s64, trigger->due - get_jiffies_64(), 1);

	return nla_put_u32(skb, TCHAN_A_TRIGGER_ID, trigger->id) ?:
	       put_spec(skb, &trigger->spec) ?:
	       put_u64(skb, TCHAN_A_TRIGGER_FIRED, atomic64_read(&trigger->fired)) ?:
	       put_u64(skb, TCHAN_A_TRIGGER_MISSED, atomic64_read(&trigger->missed)) ?:
	       (trigger->resting ?
		put_u64(skb, TCHAN_A_TRIGGER_RESTING, jiffies64_to_nsecs(rest)) : 0) ?:
	       put_obstacle(skb, trigger);
}

int tchan_netlink_trigger_start(struct netlink_callback *cb)
{
	const struct tchan_trigger *trigger;
	int err;

	tchan_incident_settle();
	err = mutex_lock_killable(&tchan_choices_lock);
	if (err)
		return err;
	mutex_lock(&tchan_channels_lock);
	list_for_each_entry(trigger, &tchan_triggers, link)
		err = err ?: tchan_netlink_snapshot_add(cb, put_trigger, trigger);
	mutex_unlock(&tchan_channels_lock);
	mutex_unlock(&tchan_choices_lock);
	if (err)
		tchan_netlink_snapshot_done(cb);
	return err;
}

int tchan_netlink_trigger_del(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *id = info->attrs[TCHAN_A_TRIGGER_ID];
	const int err = tchan_triggers_remove(id ? nla_get_u32(id) : 0);

	if (err)
		NL_SET_ERR_MSG_ATTR(info->extack, id, "there is no such trigger");
	return err;
}
