/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Who may do what. Records show what perf and the kernel log would, so reading takes the
 * capabilities of both. A setting can panic the machine, so changing takes CAP_SYS_ADMIN.
 */
#ifndef _TCHAN_PRIVILEGE_H
#define _TCHAN_PRIVILEGE_H

#include <linux/capability.h>
#include <linux/nsproxy.h>
#include <linux/sched.h>
#include <linux/security.h>
#include <net/net_namespace.h>

/*
 * Whether no record may leave the kernel, as under lockdown=confidentiality. That can begin at
 * any time, so ask at each read. The kernel logs a refusal, so ask only where printk() is safe.
 */
static inline bool tchan_locked_down(void)
{
	return security_locked_down(LOCKDOWN_TRACEFS);
}

/*
 * File modes alone would let in a container's root, if that is uid 0 and can see the files.
 * The next two ask of the current task what the netlink family asks of a request.
 */
static inline bool tchan_may_change(void)
{
	return net_eq(current->nsproxy->net_ns, &init_net) && capable(CAP_SYS_ADMIN);
}

static inline bool tchan_may_read(void)
{
	return net_eq(current->nsproxy->net_ns, &init_net) &&
	       ((capable(CAP_PERFMON) && capable(CAP_SYSLOG)) || capable(CAP_SYS_ADMIN)) &&
	       !tchan_locked_down();
}

#endif /* _TCHAN_PRIVILEGE_H */
