/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_PRIVILEGE_H
#define _TCHAN_PRIVILEGE_H

#include <linux/capability.h>
#include <linux/nsproxy.h>
#include <linux/sched.h>
#include <net/net_namespace.h>

/*
 * File modes alone would let in a container's root, if that is uid 0 and can see
 * the files. This asks of them what the netlink family asks.
 */
static inline bool tchan_privileged(void)
{
	return net_eq(current->nsproxy->net_ns, &init_net) && capable(CAP_NET_ADMIN);
}

#endif /* _TCHAN_PRIVILEGE_H */
