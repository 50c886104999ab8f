/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds requests to the module and takes its replies apart. Only the files of this folder
 * include this header. The rest of tracectl uses their typed calls.
 */
#ifndef TRACECTL_NETLINK_H
#define TRACECTL_NETLINK_H

#include <netlink/genl/genl.h>

#include "util/message.h"
#include "util/words.h"

/**
 * struct reply - a message from the module
 * @message: the whole message, for reply_for_each()
 * @attrs: its attributes by TCHAN_A_*, with their types checked; NULL where one is absent
 */
struct reply {
	struct nlmsghdr *message;
	struct nlattr *attrs[TCHAN_A_MAX + 1];
};

typedef void reply_fn(const struct reply *reply, void *context);

/* Returns a connected socket, apart from the one that requests go over. */
struct nl_sock *netlink_new_socket(void);

/* Starts a request. The first request connects, and loads the module if that is needed. */
struct nl_msg *netlink_request(u8 command, bool dump);

/* The kernel takes this much in one message with its default limit on a socket's buffer. */
#define LARGE_REQUEST_SIZE	(200 * 1024)

struct nl_msg *netlink_large_request(u8 command, bool dump);

/* Each adds an attribute. A flag that is not set, or a string that is NULL, is left out. */
void netlink_put_flag(struct nl_msg *request, int type, bool is_set);
void netlink_put_u32(struct nl_msg *request, int type, u32 number);
void netlink_put_u64(struct nl_msg *request, int type, u64 number);
void netlink_put_string(struct nl_msg *request, int type, const char *string);
void netlink_put_patterns(struct nl_msg *request, const struct words *patterns);

/* Sends and frees @request, and gives each reply to @take. Returns 0 or -errno. */
int netlink_try(struct nl_msg *request, reply_fn *take, void *context);

/* As netlink_try(), for a command with attributes of its own. @policy has TCHAN_A_MAX + 1 rows. */
int netlink_try_with(const struct nla_policy *policy, struct nl_msg *request, reply_fn *take,
		     void *context);

/* As netlink_try(), but it fails with "cannot @action", and shows any warning of the kernel. */
void netlink_call(struct nl_msg *request, reply_fn *take, void *context, const char *action);

/* Returns a u32 or u64 attribute, or 0 if it is absent. */
u64 reply_number(const struct reply *reply, int type);

/* Returns a string attribute, or NULL if it is absent. It lasts only as long as @reply. */
const char *reply_string(const struct reply *reply, int type);

/* As reply_string(), but the caller frees the result. */
char *reply_copy(const struct reply *reply, int type);

/* Calls @take for each attribute of a @type that may occur more than once. */
void reply_for_each(const struct reply *reply, int type,
		    void (*take)(struct nlattr *attr, void *context), void *context);

#endif /* TRACECTL_NETLINK_H */
