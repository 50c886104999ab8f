/* SPDX-License-Identifier: GPL-2.0 */
/* How netlink carries a row of the table of settings. */
#ifndef _TCHAN_NETLINK_SETTING_H
#define _TCHAN_NETLINK_SETTING_H

#include <net/genetlink.h>

#include "lib/text/setting_table.h"

/* Lets a command with this @policy take the setting, if netlink has it. */
void tchan_netlink_allow(struct nla_policy *policy, const struct tchan_setting *setting);

/* Reads what a request wants of the setting, if anything. Returns 0, or -EINVAL with a message. */
int tchan_netlink_take_wish(struct genl_info *info, const struct tchan_setting *setting,
			    struct tchan_wish *wish);

/* Adds @wish as a request would have it, if it is given. */
int tchan_netlink_put_wish(struct sk_buff *skb, const struct tchan_setting *setting,
			   const struct tchan_wish *wish);

/* Adds the setting's @value as a reply has it, if netlink has the setting. */
int tchan_netlink_put_setting(struct sk_buff *skb, const struct tchan_setting *setting, u64 value);

#endif /* _TCHAN_NETLINK_SETTING_H */
