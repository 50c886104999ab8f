// SPDX-License-Identifier: GPL-2.0
/* Listing the settings that wait for a channel: the pending ones, and those of enable=. */
#include "channel/enable.h"
#include "channel/pending.h"
#include "netlink.h"

static int put_setting(struct sk_buff *skb, enum tchan_setting setting, const char *text)
{
	const int type = tchan_netlink_setting_attrs[setting];
	struct tchan_text why = {};
	enum tchan_on_check action;
	enum tchan_level level;

	if (setting == TCHAN_SETTING_ON_CHECK)
		return tchan_parse_on_check(text, &action, &why) ?: nla_put_u32(skb, type, action);
	if (tchan_setting_is_level(setting))
		return tchan_parse_level(text, &level, &why) ?:
		       tchan_netlink_put_level(skb, type, level);
	return nla_put_string(skb, type, text);
}

static int put_entry(struct sk_buff *skb, const struct tchan_pending *entry)
{
	const struct tchan_settings *settings = &entry->settings;
	int err = nla_put_string(skb, TCHAN_A_PATTERN, entry->pattern);
	unsigned int setting;

	for (setting = 0; setting < TCHAN_NR_SETTINGS && !err; setting++)
		if (settings->texts[setting])
			err = put_setting(skb, setting, settings->texts[setting]);
	return err ?: settings->size ? tchan_netlink_put_u64(skb, TCHAN_A_SIZE, settings->size) : 0;
}

/* Ends the message at @header, or takes it back if there was an error. */
static int finish(struct sk_buff *skb, void *header, int err)
{
	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return err;
}

static int put_waiting(struct sk_buff *skb, struct netlink_callback *cb)
{
	const char *pattern, *value;
	long *offset = &cb->args[1];
	size_t next;

	while ((next = tchan_enable_next_waiting(*offset, &pattern, &value))) {
		void *header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_PENDING_GET);

		if (!header || finish(skb, header, nla_put_string(skb, TCHAN_A_PATTERN, pattern) ?:
					     nla_put_string(skb, TCHAN_A_ENABLE, value)))
			return -EMSGSIZE;
		*offset = next;
	}
	return 0;
}

static int put_pending(struct sk_buff *skb, struct netlink_callback *cb)
{
	long *last_number = &cb->args[0];
	const struct tchan_pending *entry;

	list_for_each_entry(entry, &tchan_pending_list, link) {
		void *header;

		if (entry->number <= *last_number)
			continue;
		header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_PENDING_GET);
		if (!header || finish(skb, header, put_entry(skb, entry)))
			return -EMSGSIZE;
		*last_number = entry->number;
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
	int err;

	mutex_lock(&tchan_channels_lock);
	err = put_waiting(skb, cb) ?: put_pending(skb, cb);
	mutex_unlock(&tchan_channels_lock);
	return skb->len ?: err;
}
