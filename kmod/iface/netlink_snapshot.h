/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A dump whose messages are all made when it starts. It shows one moment, holds no lock while the
 * reader is slow, and need not find its place again in a long list.
 */
#ifndef _TCHAN_NETLINK_SNAPSHOT_H
#define _TCHAN_NETLINK_SNAPSHOT_H

#include <net/genetlink.h>

/* The attributes of one message take at most this many bytes. */
#define TCHAN_SNAPSHOT_MESSAGE_MAX	12288

/* Adds a message whose attributes @put writes. Returns 0 or an error. */
int tchan_netlink_snapshot_add(struct netlink_callback *cb,
			       int (*put)(struct sk_buff *skb, const void *item), const void *item);

int tchan_netlink_snapshot_dump(struct sk_buff *skb, struct netlink_callback *cb);

/* The kernel does not call this after a start that has failed. */
int tchan_netlink_snapshot_done(struct netlink_callback *cb);

#endif /* _TCHAN_NETLINK_SNAPSHOT_H */
