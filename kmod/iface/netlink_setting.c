// SPDX-License-Identifier: GPL-2.0
#include "netlink_message.h"
#include "netlink_setting.h"

static s16 highest_value(const struct tchan_setting *setting)
{
	s16 last = 0;

	if (setting->kind == TCHAN_KIND_LEVEL)
		return TCHAN_VERBOSE;
	if (setting->kind == TCHAN_KIND_ACTION)
		return TCHAN_CHECK_PANIC;
	while (setting->choices[last + 1])
		last++;
	return last;
}

void tchan_netlink_allow(struct nla_policy *policy, const struct tchan_setting *setting)
{
	if (!setting->attr)
		return;
	policy += setting->attr;
	if (setting->kind == TCHAN_KIND_MASK) {
		policy->type = NLA_NUL_STRING;
		policy->len = TCHAN_SETTING_MAX;
	} else if (tchan_setting_is_wide(setting)) {
		policy->type = NLA_U64;
	} else {
		policy->type = NLA_U32;
		policy->validation_type = NLA_VALIDATE_MAX;
		policy->max = highest_value(setting);
	}
}

int tchan_netlink_take_wish(struct genl_info *info, const struct tchan_setting *setting,
			    struct tchan_wish *wish)
{
	const struct nlattr *attr = setting->attr ? info->attrs[setting->attr] : NULL;

	*wish = (struct tchan_wish){ .given = attr };
	if (!attr)
		return 0;
	if (setting->kind == TCHAN_KIND_MASK)
		wish->text = nla_data(attr);
	else if (tchan_setting_is_wide(setting))
		wish->value = nla_get_u64(attr);
	else
		wish->value = nla_get_u32(attr);

	/* A size of 0 asks for the smallest ring. Clients would take it for no size at all. */
	if (setting->kind == TCHAN_KIND_SIZE && !wish->value)
		wish->value = 1;
	if (setting->kind == TCHAN_KIND_LEVEL && wish->value && wish->value < TCHAN_ERR) {
		NL_SET_ERR_MSG_ATTR(info->extack, attr, "a level is 0, or 3 to 8");
		return -EINVAL;
	}
	wish->value = tchan_setting_from_netlink(setting, wish->value);
	return 0;
}

int tchan_netlink_put_setting(struct sk_buff *skb, const struct tchan_setting *setting, u64 value)
{
	const int type = setting->reply_attr ?: setting->attr;

	if (!type)
		return 0;
	if (tchan_setting_is_wide(setting))
		return tchan_netlink_put_u64(skb, type, value);
	return nla_put_u32(skb, type, tchan_setting_to_netlink(setting, value));
}

int tchan_netlink_put_wish(struct sk_buff *skb, const struct tchan_setting *setting,
			   const struct tchan_wish *wish)
{
	if (!wish->given)
		return 0;
	if (wish->text)
		return nla_put_string(skb, setting->attr, wish->text);
	return tchan_netlink_put_setting(skb, setting, wish->value);
}
