/* SPDX-License-Identifier: GPL-2.0 */
/* Requests to the module, over the process's one generic netlink socket. */
#ifndef TRACECTL_KERNEL_H
#define TRACECTL_KERNEL_H

#include <linux/tracechan_netlink.h>
#include <netlink/attr.h>
#include <netlink/msg.h>

#include "util/command.h"
#include "util/message.h"

/**
 * struct reply - a message from the module
 * @message: for attributes that repeat
 * @attrs: by TCHAN_A_*, with their types checked; NULL where absent
 */
struct reply {
	struct nlmsghdr *message;
	struct nlattr *attrs[TCHAN_A_MAX + 1];
};

typedef void reply_fn(const struct reply *reply, void *context);

/* Starts a request. The first one connects, and loads the module if need be. */
struct nl_msg *kernel_request(u8 command, bool dump);

void kernel_put(struct nl_msg *request, int type, const void *data, size_t size);
void kernel_put_string(struct nl_msg *request, int type, const char *string);
void kernel_put_patterns(struct nl_msg *request, const struct words *patterns);

/* Sends and frees @request, and gives each reply to @take. Returns 0 or -errno. */
int kernel_try(struct nl_msg *request, reply_fn *take, void *context);

/* Sleeps as output_idle() does, but only until the alarm that the last request asked for. */
void kernel_await_alarm(int milliseconds);

/* Fails with "cannot @action" and the kernel's reason for the last request's @err. */
_Noreturn void kernel_fail(int err, const char *action);

/* kernel_try(), and kernel_fail() if it fails. Shows any warning from the kernel. */
void kernel_call(struct nl_msg *request, reply_fn *take, void *context, const char *action);

/* A u32 or u64 attribute, or 0 if it is absent. */
u64 reply_number(const struct reply *reply, int type);

/* The members are named after their attributes, and are 0 where those are absent. */
struct recorder {
	enum tchan_frozen frozen;
	u64 region_address;
	u64 region_size;
	u64 region_free;
	enum tchan_ending previous;
	enum tchan_ending kept;
	u64 memory;
	u64 max_memory;
	u64 dictionary_misses;
	u64 stacks_used;
	u64 stacks_size;
	u64 unclaimed_lock_min_wait;
	u32 incident;
	u32 unsaved;
	u32 untraced;
	enum tchan_lead_up lead_up;
	char saved_as[TCHAN_SAVED_AS_MAX + 1];
	char region_fault[256];
};

/* The first returns 0 or -errno, and the second fails. */
int kernel_try_recorder(struct recorder *recorder);
struct recorder kernel_recorder(void);

/* Closes the socket. The next request connects anew. */
void kernel_disconnect(void);

#endif /* TRACECTL_KERNEL_H */
