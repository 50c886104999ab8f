/* SPDX-License-Identifier: GPL-2.0 */
/* How netlink carries choices, and lists them and their candidates. */
#ifndef _TCHAN_NETLINK_CHOICE_H
#define _TCHAN_NETLINK_CHOICE_H

#include <net/genetlink.h>

#include "settings/choice.h"

/* The strings of the result lie in @nest, which has passed its policy. */
struct tchan_choice tchan_netlink_choice(const struct nlattr *nest);

/* Each makes a snapshot: see netlink_snapshot.h. */
int tchan_netlink_choice_start(struct netlink_callback *cb);
int tchan_netlink_candidate_start(struct netlink_callback *cb);

#endif /* _TCHAN_NETLINK_CHOICE_H */
