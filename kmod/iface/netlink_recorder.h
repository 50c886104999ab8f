/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink commands for the recorder as a whole. */
#ifndef _TCHAN_NETLINK_RECORDER_H
#define _TCHAN_NETLINK_RECORDER_H

#include <net/genetlink.h>

int tchan_netlink_recorder_get(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_recorder_set(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_freeze(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_thaw(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_mark(struct sk_buff *skb, struct genl_info *info);

#endif /* _TCHAN_NETLINK_RECORDER_H */
