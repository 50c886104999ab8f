// SPDX-License-Identifier: GPL-2.0
/* Calls that change the settings of channels, or list the changes that wait for a channel. */
#include "netlink.h"
#include "settings.h"

struct pending_taker {
	pending_fn *take;
	void *context;
};

/* In netlink the level "off" is 0, and a level that is not to change is absent. */
static void put_level(struct nl_msg *request, int type, enum tchan_level level)
{
	if (level)
		netlink_put_u32(request, type, level == TCHAN_OFF ? 0 : level);
}

static enum tchan_level reply_level(const struct reply *reply, int type)
{
	return reply->attrs[type] ? reply_number(reply, type) ?: TCHAN_OFF : 0;
}

void kernel_set_channels(const struct settings *settings)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_CHANNEL_SET, false);

	netlink_put_string(request, TCHAN_A_PATTERN, settings->pattern);
	netlink_put_string(request, TCHAN_A_MASK_TEXT, settings->mask);
	netlink_put_string(request, TCHAN_A_STACK_MASK_TEXT, settings->stack_mask);
	put_level(request, TCHAN_A_LEVEL, settings->level);
	put_level(request, TCHAN_A_ECHO_LEVEL, settings->echo_level);
	if (settings->has_on_check)
		netlink_put_u32(request, TCHAN_A_ON_CHECK, settings->on_check);
	if (settings->has_size)
		netlink_put_u64(request, TCHAN_A_SIZE, settings->size);
	netlink_put_flag(request, TCHAN_A_PENDING, settings->pending);
	netlink_call(request, NULL, NULL, "change the channel");
}

static void take_pending(const struct reply *reply, void *context)
{
	const struct pending_taker *taker = context;
	const struct settings settings = {
		.pattern = reply_string(reply, TCHAN_A_PATTERN),
		.mask = reply_string(reply, TCHAN_A_MASK_TEXT),
		.stack_mask = reply_string(reply, TCHAN_A_STACK_MASK_TEXT),
		.level = reply_level(reply, TCHAN_A_LEVEL),
		.echo_level = reply_level(reply, TCHAN_A_ECHO_LEVEL),
		.has_size = reply->attrs[TCHAN_A_SIZE],
		.size = reply_number(reply, TCHAN_A_SIZE),
		.has_on_check = reply->attrs[TCHAN_A_ON_CHECK],
		.on_check = reply_number(reply, TCHAN_A_ON_CHECK),
		.pending = true,
	};

	taker->take(&settings, reply_string(reply, TCHAN_A_ENABLE), taker->context);
}

void kernel_list_pending(pending_fn *take, void *context)
{
	netlink_call(netlink_request(TCHAN_CMD_PENDING_GET, true), take_pending,
		     &(struct pending_taker){ take, context }, "list the pending settings");
}

void kernel_claim(const struct claim *claim, const char *action)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_CLAIM, false);

	netlink_put_string(request, TCHAN_A_NAME, claim->channel);
	netlink_put_u64(request, TCHAN_A_SIZE, claim->size);
	if (claim->level) {
		netlink_put_u64(request, TCHAN_A_MASK, claim->mask);
		netlink_put_u32(request, TCHAN_A_LEVEL, claim->level);
		netlink_put_u64(request, TCHAN_A_LOCK_MIN_WAIT, claim->lock_min_wait_ns);
	}
	netlink_call(request, NULL, NULL, action);
}
