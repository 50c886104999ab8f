// SPDX-License-Identifier: GPL-2.0
/* Calls that change the settings of channels, or list the changes that wait for a channel. */
#include "netlink.h"
#include "settings.h"

struct pending_taker {
	pending_fn *take;
	void *context;
};

static void put_wish(struct nl_msg *request, const struct tchan_setting *setting,
		     const struct tchan_wish *wish)
{
	if (!wish->given)
		return;
	if (setting->kind == TCHAN_KIND_MASK)
		netlink_put_string(request, setting->attr, wish->text);
	else if (tchan_setting_is_wide(setting))
		netlink_put_u64(request, setting->attr, wish->value);
	else
		netlink_put_u32(request, setting->attr,
				tchan_setting_to_netlink(setting, wish->value));
}

static struct tchan_wish reply_wish(const struct reply *reply, const struct tchan_setting *setting)
{
	struct tchan_wish wish = { .given = reply->attrs[setting->attr] };

	if (setting->kind == TCHAN_KIND_MASK)
		wish.text = reply_string(reply, setting->attr);
	else
		wish.value = tchan_setting_from_netlink(setting,
							reply_number(reply, setting->attr));
	return wish;
}

void kernel_set_channels(const struct settings *settings)
{
	struct nl_msg *request = netlink_request(TCHAN_CMD_CHANNEL_SET, false);

	netlink_put_string(request, TCHAN_A_PATTERN, settings->pattern);
	for (int id = 0; id < TCHAN_NR_SETTINGS; id++)
		put_wish(request, &tchan_settings[id], &settings->wishes.of[id]);
	netlink_put_flag(request, TCHAN_A_PENDING, settings->pending);
	netlink_call(request, NULL, NULL, "change the channel");
}

static void take_pending(const struct reply *reply, void *context)
{
	const struct pending_taker *taker = context;
	struct settings settings = {
		.pattern = reply_string(reply, TCHAN_A_PATTERN),
		.pending = true,
	};

	for (int id = 0; id < TCHAN_NR_SETTINGS; id++)
		settings.wishes.of[id] = reply_wish(reply, &tchan_settings[id]);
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
	}
	if (claim->level && claim->lock_min_wait_ns != U64_MAX)
		netlink_put_u64(request, TCHAN_A_LOCK_MIN_WAIT, claim->lock_min_wait_ns);
	netlink_call(request, NULL, NULL, action);
}
