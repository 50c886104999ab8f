// SPDX-License-Identifier: GPL-2.0
/* Requests to the module, over the process's one generic netlink socket. */
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <sys/socket.h>
#include <unistd.h>

#include "util/container.h"
#include "util/output.h"
#include "connection.h"
#include "module.h"
#include "netlink.h"

/* The kernel fills messages of up to 32 KiB for a receiver that offers as much. */
#define MESSAGE_SIZE		(64 * 1024)
#define SOCKET_BUFFER_SIZE	(4 * MESSAGE_SIZE)

static const struct nla_policy usual_policy[TCHAN_A_MAX + 1] = {
	[TCHAN_A_NAME]		= { .type = NLA_STRING },
	[TCHAN_A_PATTERN]	= { .type = NLA_STRING },
	[TCHAN_A_MASK_TEXT]	= { .type = NLA_STRING },
	[TCHAN_A_STACK_MASK_TEXT] = { .type = NLA_STRING },
	[TCHAN_A_MASK]		= { .type = NLA_U64 },
	[TCHAN_A_LEVEL]		= { .type = NLA_U32 },
	[TCHAN_A_SIZE]		= { .type = NLA_U64 },
	[TCHAN_A_WRITTEN]	= { .type = NLA_U64 },
	[TCHAN_A_OVERWRITTEN]	= { .type = NLA_U64 },
	[TCHAN_A_REFUSED]	= { .type = NLA_U64 },
	[TCHAN_A_FROZEN]	= { .type = NLA_U32 },
	[TCHAN_A_MEMORY]	= { .type = NLA_U64 },
	[TCHAN_A_MAX_MEMORY]	= { .type = NLA_U64 },
	[TCHAN_A_DICTIONARY_MISSES] = { .type = NLA_U64 },
	[TCHAN_A_STACKS_USED]	= { .type = NLA_U64 },
	[TCHAN_A_STACKS_SIZE]	= { .type = NLA_U64 },
	[TCHAN_A_PREVIOUS]	= { .type = NLA_U32 },
	[TCHAN_A_KEPT]		= { .type = NLA_U32 },
	[TCHAN_A_REGION_ADDRESS] = { .type = NLA_U64 },
	[TCHAN_A_REGION_SIZE]	= { .type = NLA_U64 },
	[TCHAN_A_REGION_FREE]	= { .type = NLA_U64 },
	[TCHAN_A_STACK_MASK]	= { .type = NLA_U64 },
	[TCHAN_A_ECHO_LEVEL]	= { .type = NLA_U32 },
	[TCHAN_A_ON_CHECK]	= { .type = NLA_U32 },
	[TCHAN_A_UNCLAIMED_LOCK_MIN_WAIT] = { .type = NLA_U64 },
	[TCHAN_A_INCIDENT]	= { .type = NLA_U32 },
	[TCHAN_A_UNSAVED]	= { .type = NLA_U32 },
	[TCHAN_A_UNTRACED]	= { .type = NLA_U32 },
	[TCHAN_A_LEAD_UP]	= { .type = NLA_U32 },
	[TCHAN_A_SAVED_AS]	= { .type = NLA_STRING },
	[TCHAN_A_REGION_FAULT]	= { .type = NLA_STRING },
	[TCHAN_A_TROUBLE]	= { .type = NLA_STRING },
	[TCHAN_A_ENABLE]	= { .type = NLA_STRING },
};

static struct nl_sock *sock;
static int family;
/* The kernel's own words on the last request (its extended acknowledgment), or empty. */
static char reason[256];
/* An alarm arrived during the last reply. Alarms are all that the kernel sends unasked. */
static bool alarmed;

struct nl_sock *netlink_new_socket(void)
{
	struct nl_sock *new = need(nl_socket_alloc());
	const int err = genl_connect(new);

	if (err)
		fail("cannot open a generic netlink socket: %s", nl_geterror(err));
	return new;
}

static void connect_to_module(void)
{
	const int on = 1;
	int err;

	sock = netlink_new_socket();
	err = nl_socket_set_buffer_size(sock, SOCKET_BUFFER_SIZE, SOCKET_BUFFER_SIZE);
	if (err)
		fail("cannot open a generic netlink socket: %s", nl_geterror(err));
	if (setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_EXT_ACK, &on, sizeof(on)) ||
	    setsockopt(nl_socket_get_fd(sock), SOL_NETLINK, NETLINK_CAP_ACK, &on, sizeof(on)))
		fail("cannot ask for netlink's extended errors: %m");
	nl_socket_disable_msg_peek(sock);
	nl_socket_set_msg_buf_size(sock, MESSAGE_SIZE);

	family = genl_ctrl_resolve(sock, TCHAN_FAMILY_NAME);
	if (family == -NLE_OBJ_NOTFOUND) {
		module_load();
		family = genl_ctrl_resolve(sock, TCHAN_FAMILY_NAME);
	}
	if (family == -NLE_OBJ_NOTFOUND)
		fail("the tracechan module is loaded but out of reach; %s",
		     "run tracectl in the host's network namespace");
	if (family < 0)
		fail("cannot find the tracechan netlink family: %s", nl_geterror(family));
	nl_socket_disable_auto_ack(sock);
}

void kernel_disconnect(void)
{
	nl_socket_free(sock);
	sock = NULL;
}

struct nl_msg *netlink_request(u8 command, bool dump)
{
	struct nl_msg *request;

	if (!sock)
		connect_to_module();
	request = need(dump ? nlmsg_alloc() : nlmsg_alloc_size(MESSAGE_SIZE));
	need(genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0,
			 dump ? NLM_F_DUMP : NLM_F_ACK, command, TCHAN_FAMILY_VERSION));
	return request;
}

struct nl_msg *netlink_large_request(u8 command, bool dump)
{
	struct nl_msg *request = netlink_request(command, dump);

	if (nlmsg_expand(request, LARGE_REQUEST_SIZE))
		fail("out of memory");
	return request;
}

static void put_attribute(struct nl_msg *request, int type, const void *data, size_t size)
{
	if (size >= MESSAGE_SIZE || nla_put(request, type, (int)size, data))
		fail_usage("the arguments are too long");
}

void netlink_put_flag(struct nl_msg *request, int type, bool is_set)
{
	if (is_set)
		put_attribute(request, type, NULL, 0);
}

void netlink_put_u32(struct nl_msg *request, int type, u32 number)
{
	put_attribute(request, type, &number, sizeof(number));
}

void netlink_put_u64(struct nl_msg *request, int type, u64 number)
{
	put_attribute(request, type, &number, sizeof(number));
}

void netlink_put_string(struct nl_msg *request, int type, const char *string)
{
	if (string)
		put_attribute(request, type, string, strlen(string) + 1);
}

void netlink_put_patterns(struct nl_msg *request, const struct words *patterns)
{
	if (patterns->count > TCHAN_MAX_PATTERNS)
		fail_usage("at most %d channels can be named; use a glob", TCHAN_MAX_PATTERNS);
	for (size_t i = 0; i < patterns->count; i++)
		netlink_put_string(request, TCHAN_A_PATTERN, patterns->items[i]);
}

/* Returns the status in an acknowledgment or at the end of a dump. libnl ignores the second. */
static int take_status(struct nlmsghdr *message)
{
	int header_size = message->nlmsg_type == NLMSG_DONE ? sizeof(int) : sizeof(struct nlmsgerr);
	struct nlattr *text = NULL;

	if (!nlmsg_valid_hdr(message, header_size))
		return -EBADMSG;
	if (message->nlmsg_flags & NLM_F_ACK_TLVS)
		text = nlmsg_find_attr(message, header_size, NLMSGERR_ATTR_MSG);
	if (text)
		nla_strlcpy(reason, text, sizeof(reason));
	return *(const int *)nlmsg_data(message);
}

static int take_replies(const struct nla_policy *policy, u32 sequence, reply_fn *take,
			void *context)
{
	bool done = false, malformed = false;
	int err = 0;

	while (!done) {
		struct sockaddr_nl sender;
		unsigned char *data;
		int left = nl_recv(sock, &sender, &data, NULL);

		if (left <= 0)
			fail("cannot receive from the kernel: %s", nl_geterror(left));
		for (struct nlmsghdr *message = (struct nlmsghdr *)data;
		     !done && nlmsg_ok(message, left); message = nlmsg_next(message, &left)) {
			struct reply reply = { .message = message };

			alarmed |= !sender.nl_pid && !message->nlmsg_seq;
			if (sender.nl_pid || message->nlmsg_seq != sequence)
				continue;
			done = message->nlmsg_type == NLMSG_DONE ||
			       message->nlmsg_type == NLMSG_ERROR;
			if (done)
				err = take_status(message);
			else if (genlmsg_parse(message, 0, reply.attrs, TCHAN_A_MAX, policy))
				malformed = true;
			else if (take)
				take(&reply, context);
		}
		free(data);
	}
	if (err < 0)
		return err;
	return malformed ? -EBADMSG : 0;
}

int netlink_try_with(const struct nla_policy *policy, struct nl_msg *request, reply_fn *take,
		     void *context)
{
	int sent = nl_send_auto(sock, request);
	u32 sequence = nlmsg_hdr(request)->nlmsg_seq;

	nlmsg_free(request);
	if (sent < 0)
		fail("cannot send to the kernel: %s", nl_geterror(sent));
	reason[0] = '\0';
	alarmed = false;
	return take_replies(policy, sequence, take, context);
}

int netlink_try(struct nl_msg *request, reply_fn *take, void *context)
{
	return netlink_try_with(usual_policy, request, take, context);
}

void kernel_await_alarm(int milliseconds)
{
	const int fd = nl_socket_get_fd(sock);

	/* The alarm is received now, so that it is not mistaken for the next request's alarm. */
	if (!alarmed && output_idle(fd, milliseconds))
		recv(fd, NULL, 0, MSG_DONTWAIT);
}

void kernel_fail(int err, const char *action)
{
	/* Only a read fails with EBADF, and Linux 6.1 sends no reason with it. */
	if (err == -EBADF)
		fail("cannot %s: the module has lost our reader, as after a reload; try again",
		     action);
	if (err == -EACCES)
		fail("cannot %s: lockdown=confidentiality forbids reading, even to root", action);
	/* Only a dump is refused without a reason, and every dump reads. */
	if (err == -EPERM) {
		container_require_host_user();
		fail("cannot %s: permission denied; %s%s", action,
		     *reason ? reason : "it takes CAP_SYS_ADMIN, or CAP_PERFMON with CAP_SYSLOG",
		     geteuid() ? "; use sudo" : "");
	}
	if (*reason)
		fail("cannot %s: %s", action, reason);
	fail("cannot %s: %s", action, strerror(-err));
}

void netlink_call(struct nl_msg *request, reply_fn *take, void *context, const char *action)
{
	int err = netlink_try(request, take, context);

	if (err)
		kernel_fail(err, action);
	if (*reason)
		note("warning: %s", reason);
}

u64 reply_number(const struct reply *reply, int type)
{
	const struct nlattr *attr = reply->attrs[type];

	if (!attr)
		return 0;
	return nla_len(attr) == sizeof(u32) ? nla_get_u32(attr) : nla_get_u64(attr);
}

const char *reply_string(const struct reply *reply, int type)
{
	return reply->attrs[type] ? nla_get_string(reply->attrs[type]) : NULL;
}

char *reply_copy(const struct reply *reply, int type)
{
	return reply->attrs[type] ? need(nla_strdup(reply->attrs[type])) : NULL;
}

void reply_for_each(const struct reply *reply, int type,
		    void (*take)(struct nlattr *attr, void *context), void *context)
{
	struct nlattr *attr;
	int left;

	nlmsg_for_each_attr(attr, reply->message, GENL_HDRLEN, left)
		if (nla_type(attr) == type)
			take(attr, context);
}
