// SPDX-License-Identifier: GPL-2.0
/* Calls that read records. */
#include "netlink.h"
#include "records.h"

int kernel_try_open(const struct open_request *open)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_OPEN, false);

	netlink_put_patterns(request, &open->patterns);
	netlink_put_u32(request, TCHAN_A_SOURCE, open->which_run);
	if (open->incident)
		netlink_put_u32(request, TCHAN_A_INCIDENT, open->incident);
	netlink_put_flag(request, TCHAN_A_HISTORY, open->history);
	return netlink_try(request, NULL, NULL);
}

static void append_chunks(struct nlattr *attr, void *buffer)
{
	buffer_append(buffer, nla_data(attr), nla_len(attr));
}

/* The module cannot be unloaded during a netlink dump, so this must not wait for the output. */
static void take_chunks(const struct reply *reply, void *context)
{
	struct batch *batch = context;

	batch->more |= !!reply->attrs[TCHAN_A_MORE];
	reply_for_each(reply, TCHAN_A_CHUNKS, append_chunks, batch->chunks);
}

int kernel_try_read(struct batch *batch)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_READ, true);

	netlink_put_flag(request, TCHAN_A_BATCH, true);
	netlink_put_flag(request, TCHAN_A_ALARM, batch->alarm);
	netlink_put_flag(request, TCHAN_A_RESTART, batch->restart);
	batch->more = false;
	return netlink_try(request, take_chunks, batch);
}
