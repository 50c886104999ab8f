/* SPDX-License-Identifier: GPL-2.0 */
/* The netlink commands that read records. netlink_read.c explains how. */
#ifndef _TCHAN_NETLINK_READ_H
#define _TCHAN_NETLINK_READ_H

#include <net/genetlink.h>

int tchan_netlink_open(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_read_start(struct netlink_callback *cb);
int tchan_netlink_read(struct sk_buff *skb, struct netlink_callback *cb);
int tchan_netlink_read_done(struct netlink_callback *cb);

/* Frees the reader of a socket that has closed, if it has one. */
void tchan_netlink_close_reader(u32 portid);

void tchan_netlink_read_init(void);
void tchan_netlink_read_exit(void);

#endif /* _TCHAN_NETLINK_READ_H */
