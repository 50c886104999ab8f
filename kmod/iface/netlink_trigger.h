/* SPDX-License-Identifier: GPL-2.0 */
/* How netlink carries triggers, lists them and removes them. */
#ifndef _TCHAN_NETLINK_TRIGGER_H
#define _TCHAN_NETLINK_TRIGGER_H

#include <net/genetlink.h>

#include "settings/trigger.h"

/* As tchan_trigger_new(), for a @nest that has passed its policy. @file may be NULL. */
struct tchan_trigger *tchan_netlink_trigger(const struct nlattr *nest, const char *file,
					    struct tchan_text *why);

/* This makes a snapshot: see netlink_snapshot.h. */
int tchan_netlink_trigger_start(struct netlink_callback *cb);

int tchan_netlink_trigger_del(struct sk_buff *skb, struct genl_info *info);

#endif /* _TCHAN_NETLINK_TRIGGER_H */
