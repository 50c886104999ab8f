/* SPDX-License-Identifier: GPL-2.0 */
/* The generic netlink family: its commands, and what each of them accepts. */
#ifndef _TCHAN_NETLINK_H
#define _TCHAN_NETLINK_H

int tchan_netlink_init(void);
void tchan_netlink_exit(void);

#endif /* _TCHAN_NETLINK_H */
