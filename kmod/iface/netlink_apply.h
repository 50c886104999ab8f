/* SPDX-License-Identifier: GPL-2.0 */
/* The command that applies settings files. */
#ifndef _TCHAN_NETLINK_APPLY_H
#define _TCHAN_NETLINK_APPLY_H

#include <net/genetlink.h>

int tchan_netlink_apply(struct sk_buff *skb, struct genl_info *info);

#endif /* _TCHAN_NETLINK_APPLY_H */
