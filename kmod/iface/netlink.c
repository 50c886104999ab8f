// SPDX-License-Identifier: GPL-2.0
#include "memory/archive.h"
#include "settings/claim.h"
#include "netlink.h"
#include "netlink_channel.h"
#include "netlink_message.h"
#include "netlink_pending.h"
#include "netlink_read.h"
#include "netlink_recorder.h"
#include "netlink_setting.h"

#define PATTERN_MAX	255
#define PATTERN_POLICY	{ .type = NLA_NUL_STRING, .len = PATTERN_MAX }

/* allow_settings() adds the rows of the table of settings to these three. */
static struct nla_policy set_policy[TCHAN_A_MAX + 1] __ro_after_init = {
	[TCHAN_A_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_PENDING] = { .type = NLA_FLAG },
};

static struct nla_policy claim_policy[TCHAN_A_MAX + 1] __ro_after_init = {
	[TCHAN_A_NAME] = { .type = NLA_NUL_STRING, .len = TCHAN_NAME_SIZE - 1 },
	[TCHAN_A_MASK] = { .type = NLA_U64 },
};

static struct nla_policy recorder_policy[TCHAN_A_MAX + 1] __ro_after_init;

static const struct nla_policy clear_policy[] = {
	[TCHAN_A_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_SOURCE] = NLA_POLICY_MAX(NLA_U32, TCHAN_SOURCE_KEPT),
	[TCHAN_A_STACKS] = { .type = NLA_FLAG },
	[TCHAN_A_PENDING] = { .type = NLA_FLAG },
	[TCHAN_A_INCIDENT] = { .type = NLA_U32 },
	[TCHAN_A_SAVED_AS] = { .type = NLA_NUL_STRING, .len = TCHAN_SAVED_AS_MAX },
};

static const struct nla_policy mark_policy[] = {
	[TCHAN_A_TEXT] = { .type = NLA_NUL_STRING, .len = TCHAN_MARK_MAX },
};

static const struct nla_policy open_policy[] = {
	[TCHAN_A_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_SOURCE] = NLA_POLICY_MAX(NLA_U32, TCHAN_SOURCE_KEPT),
	[TCHAN_A_HISTORY] = { .type = NLA_FLAG },
	[TCHAN_A_INCIDENT] = { .type = NLA_U32 },
};

static const struct nla_policy read_policy[] = {
	[TCHAN_A_RESTART] = { .type = NLA_FLAG },
	[TCHAN_A_ALARM] = { .type = NLA_FLAG },
	[TCHAN_A_BATCH] = { .type = NLA_FLAG },
};

#define COMMAND(name, ...)	{ .cmd = TCHAN_CMD_##name, .flags = GENL_ADMIN_PERM, __VA_ARGS__ }
#define POLICY(table)		.policy = table, .maxattr = ARRAY_SIZE(table) - 1

static const struct genl_ops commands[] = {
	COMMAND(CHANNEL_GET, .dumpit = tchan_netlink_channel_get),
	COMMAND(CHANNEL_SET, .doit = tchan_netlink_channel_set, POLICY(set_policy)),
	COMMAND(CLAIM, .doit = tchan_netlink_claim, POLICY(claim_policy)),
	COMMAND(PENDING_GET, .start = tchan_netlink_pending_start,
		.dumpit = tchan_netlink_pending_get),
	COMMAND(RECORDER_GET, .doit = tchan_netlink_recorder_get),
	COMMAND(RECORDER_SET, .doit = tchan_netlink_recorder_set, POLICY(recorder_policy)),
	COMMAND(FREEZE, .doit = tchan_netlink_freeze),
	COMMAND(THAW, .doit = tchan_netlink_thaw),
	COMMAND(CLEAR, .doit = tchan_netlink_clear, POLICY(clear_policy)),
	COMMAND(MARK, .doit = tchan_netlink_mark, POLICY(mark_policy)),
	COMMAND(OPEN, .doit = tchan_netlink_open, POLICY(open_policy)),
	COMMAND(READ, .start = tchan_netlink_read_start, .dumpit = tchan_netlink_read,
		.done = tchan_netlink_read_done, POLICY(read_policy)),
};

static int archive_changed(struct notifier_block *block, unsigned long event, void *data)
{
	struct sk_buff *skb = tchan_netlink_signal(TCHAN_CMD_INCIDENT);

	if (skb)
		genlmsg_multicast(&tchan_family, skb, 0, 0, GFP_KERNEL);
	return NOTIFY_OK;
}

static struct notifier_block archive_notifier = { .notifier_call = archive_changed };

static int socket_closed(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *closed = data;

	if (event == NETLINK_URELEASE && closed->protocol == NETLINK_GENERIC &&
	    net_eq(closed->net, &init_net)) {
		tchan_netlink_close_reader(closed->portid);
		tchan_claim_drop(closed->portid);
	}
	return NOTIFY_DONE;
}

static struct notifier_block socket_notifier = { .notifier_call = socket_closed };

static void allow_settings(void)
{
	const struct tchan_recorder_setting *setting;
	unsigned int i;

	for (i = 0; i < TCHAN_NR_SETTINGS; i++)
		tchan_netlink_allow(set_policy, &tchan_settings[i]);
	tchan_netlink_allow(claim_policy, &tchan_settings[TCHAN_SETTING_LEVEL]);
	tchan_netlink_allow(claim_policy, &tchan_settings[TCHAN_SETTING_SIZE]);
	tchan_for_each_recorder_setting(i, setting) {
		tchan_netlink_allow(recorder_policy, &setting->row);
		if (setting->unclaimed_attr)
			tchan_netlink_allow(claim_policy, &setting->row);
	}
}

int tchan_netlink_init(void)
{
	int err;

	allow_settings();
	tchan_family.ops = commands;
	tchan_family.n_ops = ARRAY_SIZE(commands);
	netlink_register_notifier(&socket_notifier);
	err = genl_register_family(&tchan_family);
	if (err) {
		netlink_unregister_notifier(&socket_notifier);
		return err;
	}
	tchan_netlink_read_init();
	return blocking_notifier_chain_register(&tchan_archive_notifier, &archive_notifier);
}

void tchan_netlink_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_archive_notifier, &archive_notifier);
	genl_unregister_family(&tchan_family);
	netlink_unregister_notifier(&socket_notifier);
	tchan_netlink_read_exit();
	tchan_claims_exit();
}
