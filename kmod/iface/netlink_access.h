/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The rules of base/privilege.h, for a request. Generic netlink's own flags know only
 * CAP_NET_ADMIN. Each function returns 0, or an error with its cause in @extack.
 */
#ifndef _TCHAN_NETLINK_ACCESS_H
#define _TCHAN_NETLINK_ACCESS_H

#include <linux/netlink.h>

int tchan_netlink_check_change(const struct sk_buff *request, struct netlink_ext_ack *extack);
int tchan_netlink_check_read(const struct sk_buff *request, struct netlink_ext_ack *extack);

/* For each further part of a dump, which may have begun before the lockdown. */
int tchan_netlink_check_lockdown(struct netlink_ext_ack *extack);

#endif /* _TCHAN_NETLINK_ACCESS_H */
