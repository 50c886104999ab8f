// SPDX-License-Identifier: GPL-2.0
#include "settings/pending.h"
#include "settings/rule.h"
#include "netlink_message.h"
#include "netlink_pending.h"
#include "netlink_setting.h"

static int put_entry(struct sk_buff *skb, const struct tchan_pending *entry)
{
	int err = nla_put_string(skb, TCHAN_A_PATTERN, entry->pattern);
	unsigned int id;

	if (entry->enable)
		return err ?: nla_put_string(skb, TCHAN_A_ENABLE, entry->enable);
	for (id = 0; id < TCHAN_NR_SETTINGS && !err; id++)
		err = tchan_netlink_put_wish(skb, &tchan_settings[id], &entry->wishes.of[id]);
	return err;
}

static int put_rule(struct sk_buff *skb, const struct tchan_rule *rule)
{
	return nla_put_string(skb, TCHAN_A_PATTERN, rule->pattern) ?:
	       tchan_netlink_put_wish(skb, &tchan_settings[rule->id], &rule->wish);
}

static int dump_rules(struct sk_buff *skb, struct netlink_callback *cb)
{
	long *last_number = &cb->args[1];
	const struct tchan_rule *rule;

	list_for_each_entry(rule, &tchan_rules, link) {
		void *header;

		if (rule->number <= *last_number || !tchan_rule_is_waiting(rule))
			continue;
		header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_PENDING_GET);
		if (tchan_netlink_end_part(skb, header, header ? put_rule(skb, rule) : -EMSGSIZE))
			return -EMSGSIZE;
		*last_number = rule->number;
	}
	return 0;
}

int tchan_netlink_pending_start(struct netlink_callback *cb)
{
	/* An entry may hold two masks of the greatest length. */
	cb->min_dump_alloc = 3 * TCHAN_SETTING_MAX;
	return 0;
}

int tchan_netlink_pending_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	long *last_number = &cb->args[0];
	const struct tchan_pending *entry;
	int err = 0;

	mutex_lock(&tchan_channels_lock);
	list_for_each_entry(entry, &tchan_pending_list, link) {
		void *header;

		if (entry->number <= *last_number || entry->matched)
			continue;
		header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_PENDING_GET);
		err = tchan_netlink_end_part(skb, header,
					     header ? put_entry(skb, entry) : -EMSGSIZE);
		if (err)
			break;
		*last_number = entry->number;
	}
	err = err ?: dump_rules(skb, cb);
	mutex_unlock(&tchan_channels_lock);
	return skb->len ?: err;
}
