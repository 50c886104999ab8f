/* SPDX-License-Identifier: GPL-2.0 */
/* What the netlink commands share, to take requests apart and to build messages. */
#ifndef _TCHAN_NETLINK_MESSAGE_H
#define _TCHAN_NETLINK_MESSAGE_H

#include <net/genetlink.h>
#include <uapi/linux/tracechan_netlink.h>

#include "lib/text/selection.h"

/* netlink.c gives it its commands, and registers it. */
extern struct genl_family tchan_family;

/* Returns a request's patterns in one allocation for kvfree(), or an error. */
struct tchan_selection *tchan_netlink_selection(const struct genl_info *info);

static inline const char *tchan_netlink_string_in(const struct nlattr *nest, int type)
{
	const struct nlattr *attr = nla_find_nested(nest, type);

	return attr ? nla_data(attr) : NULL;
}

/* Returns 0 if @nest has no such u32. */
static inline u32 tchan_netlink_number_in(const struct nlattr *nest, int type)
{
	const struct nlattr *attr = nla_find_nested(nest, type);

	return attr ? nla_get_u32(attr) : 0;
}

static inline int tchan_netlink_put_nonzero(struct sk_buff *skb, int type, u32 number)
{
	return number ? nla_put_u32(skb, type, number) : 0;
}

static inline int tchan_netlink_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, TCHAN_A_PAD);
}

/* Starts a message of a dump. Returns its header, or NULL if @skb is full. */
void *tchan_netlink_put_part(struct sk_buff *skb, const struct netlink_callback *cb, u8 command);

/* Ends the message at @header, or takes it back if there was an error. Returns @err. */
int tchan_netlink_end_part(struct sk_buff *skb, void *header, int err);

/* Returns a message with no attributes, for the kernel to send unasked; or NULL. */
struct sk_buff *tchan_netlink_signal(u8 command);

#endif /* _TCHAN_NETLINK_MESSAGE_H */
