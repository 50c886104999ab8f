/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink command that lists the settings which wait for a channel. */
#ifndef _TCHAN_NETLINK_PENDING_H
#define _TCHAN_NETLINK_PENDING_H

#include <net/genetlink.h>

int tchan_netlink_pending_start(struct netlink_callback *cb);
int tchan_netlink_pending_get(struct sk_buff *skb, struct netlink_callback *cb);

#endif /* _TCHAN_NETLINK_PENDING_H */
