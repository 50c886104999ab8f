// SPDX-License-Identifier: GPL-2.0
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>

#include "netlink.h"

int netlink_request(int command, const void *attrs, size_t size)
{
	const bool is_dump = command == TCHAN_CMD_CHANNEL_GET || command == TCHAN_CMD_READ ||
			     command == TCHAN_CMD_PENDING_GET || command == TCHAN_CMD_CHOICE_GET ||
			     command == TCHAN_CMD_CANDIDATE_GET || command == TCHAN_CMD_TRIGGER_GET;
	struct nl_msg *request = nlmsg_alloc_size(size + 4096);
	struct nl_sock *sock = nl_socket_alloc();
	int family, err;

	family = genl_connect(sock) ?: genl_ctrl_resolve(sock, TCHAN_FAMILY_NAME);
	genlmsg_put(request, NL_AUTO_PORT, NL_AUTO_SEQ, family, 0, is_dump ? NLM_F_DUMP : 0,
		    command,
		    TCHAN_FAMILY_VERSION);
	if (size)
		nlmsg_append(request, (void *)attrs, size, NLMSG_ALIGNTO);
	err = family < 0 ? family : nl_send_auto(sock, request);
	if (err >= 0)
		err = nl_recvmsgs_default(sock);
	nlmsg_free(request);
	nl_socket_free(sock);
	return -err;
}
