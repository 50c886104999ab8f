/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink commands that list, set, claim and clear channels. */
#ifndef _TCHAN_NETLINK_CHANNEL_H
#define _TCHAN_NETLINK_CHANNEL_H

#include <net/genetlink.h>

int tchan_netlink_channel_get(struct sk_buff *skb, struct netlink_callback *cb);
int tchan_netlink_channel_set(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_claim(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_clear(struct sk_buff *skb, struct genl_info *info);

#endif /* _TCHAN_NETLINK_CHANNEL_H */
