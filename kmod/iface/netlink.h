/* SPDX-License-Identifier: GPL-2.0 */
#ifndef _TCHAN_NETLINK_H
#define _TCHAN_NETLINK_H

#include <net/genetlink.h>
#include <uapi/linux/tracechan_netlink.h>

#include "channel/core.h"
#include "read/reader.h"

extern struct genl_family tchan_family;

/* A request's patterns, in one allocation for kvfree(). */
struct tchan_selection *tchan_netlink_selection(const struct genl_info *info);

static inline int tchan_netlink_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, TCHAN_A_PAD);
}

static inline int tchan_netlink_put_level(struct sk_buff *skb, int type, enum tchan_level level)
{
	return nla_put_u32(skb, type, level == TCHAN_OFF ? 0 : level);
}

static inline bool tchan_setting_is_level(enum tchan_setting setting)
{
	return setting == TCHAN_SETTING_LEVEL || setting == TCHAN_SETTING_ECHO_LEVEL;
}

/* Starts a message of a dump. */
void *tchan_netlink_put_part(struct sk_buff *skb, const struct netlink_callback *cb, u8 command);

/* A message with no attributes, for the kernel to send unasked; or NULL. */
struct sk_buff *tchan_netlink_signal(u8 command);

/* netlink_channel.c */
extern const u16 tchan_netlink_setting_attrs[TCHAN_NR_SETTINGS];
int tchan_netlink_channel_get(struct sk_buff *skb, struct netlink_callback *cb);
int tchan_netlink_channel_set(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_claim(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_clear(struct sk_buff *skb, struct genl_info *info);

/* netlink_pending.c */
int tchan_netlink_pending_start(struct netlink_callback *cb);
int tchan_netlink_pending_get(struct sk_buff *skb, struct netlink_callback *cb);

/* netlink_read.c */
int tchan_netlink_open(struct sk_buff *skb, struct genl_info *info);
int tchan_netlink_read_start(struct netlink_callback *cb);
int tchan_netlink_read(struct sk_buff *skb, struct netlink_callback *cb);
int tchan_netlink_read_done(struct netlink_callback *cb);
void tchan_netlink_close_reader(u32 portid);
void tchan_netlink_read_init(void);
void tchan_netlink_read_exit(void);

int tchan_netlink_init(void);
void tchan_netlink_exit(void);

#endif /* _TCHAN_NETLINK_H */
