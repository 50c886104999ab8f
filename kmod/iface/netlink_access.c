// SPDX-License-Identifier: GPL-2.0
#include "base/privilege.h"
#include "netlink_access.h"

int tchan_netlink_check_change(const struct sk_buff *request, struct netlink_ext_ack *extack)
{
	if (netlink_capable(request, CAP_SYS_ADMIN))
		return 0;
	NL_SET_ERR_MSG(extack, "it takes CAP_SYS_ADMIN");
	return -EPERM;
}

int tchan_netlink_check_read(const struct sk_buff *request, struct netlink_ext_ack *extack)
{
	if ((netlink_capable(request, CAP_PERFMON) && netlink_capable(request, CAP_SYSLOG)) ||
	    netlink_capable(request, CAP_SYS_ADMIN))
		return tchan_netlink_check_lockdown(extack);
	NL_SET_ERR_MSG(extack, "it takes CAP_SYS_ADMIN, or CAP_PERFMON with CAP_SYSLOG");
	return -EPERM;
}

/* The error is not EPERM, since Linux 6.1 drops the cause when it refuses a dump. */
int tchan_netlink_check_lockdown(struct netlink_ext_ack *extack)
{
	if (!tchan_locked_down())
		return 0;
	NL_SET_ERR_MSG(extack, "the kernel is locked down for confidentiality");
	return -EACCES;
}
