// SPDX-License-Identifier: GPL-2.0
#include <linux/nospec.h>

#include "memory/archive.h"
#include "settings/claim.h"
#include "netlink.h"
#include "netlink_access.h"
#include "netlink_apply.h"
#include "netlink_channel.h"
#include "netlink_choice.h"
#include "netlink_message.h"
#include "netlink_pending.h"
#include "netlink_read.h"
#include "netlink_recorder.h"
#include "netlink_setting.h"
#include "netlink_snapshot.h"
#include "netlink_trigger.h"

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

static const struct nla_policy rule_policy[] = {
	[TCHAN_A_RULE_LINE] = { .type = NLA_U32 },
	[TCHAN_A_RULE_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_RULE_NAME] = { .type = NLA_NUL_STRING, .len = TCHAN_SETTING_MAX },
	[TCHAN_A_RULE_VALUE] = { .type = NLA_NUL_STRING, .len = TCHAN_SETTING_MAX },
};

#define CRITERION_POLICY	{ .type = NLA_NUL_STRING, .len = TCHAN_CRITERION_MAX }

static const struct nla_policy choice_policy[] = {
	[TCHAN_A_CHOICE_KIND] = NLA_POLICY_MAX(NLA_U32, TCHAN_CHOOSE_SITES),
	[TCHAN_A_CHOICE_SWITCH] = NLA_POLICY_MAX(NLA_U32, TCHAN_SWITCH_RESET),
	[TCHAN_A_CHOICE_EITHER ... TCHAN_A_CHOICE_FORMAT] = CRITERION_POLICY,
	[TCHAN_A_CHOICE_FIRST_LINE] = { .type = NLA_U32 },
	[TCHAN_A_CHOICE_LAST_LINE] = { .type = NLA_U32 },
	[TCHAN_A_CHOICE_FILTER] = { .type = NLA_NUL_STRING, .len = TCHAN_FILTER_MAX },
	[TCHAN_A_CHOICE_STACK] = { .type = NLA_FLAG },
	[TCHAN_A_CHOICE_OPTIONAL] = { .type = NLA_FLAG },
};

static const struct nla_policy candidate_policy[] = {
	[TCHAN_A_CANDIDATE_CHOICE] = NLA_POLICY_NESTED(choice_policy),
};

#define TRIGGER_TEXT_POLICY	{ .type = NLA_NUL_STRING, .len = TCHAN_TRIGGER_TEXT_MAX }

static const struct nla_policy trigger_policy[] = {
	[TCHAN_A_TRIGGER_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_TRIGGER_GROUPS] = TRIGGER_TEXT_POLICY,
	[TCHAN_A_TRIGGER_LEVEL] = NLA_POLICY_RANGE(NLA_U32, TCHAN_ERR, TCHAN_VERBOSE),
	[TCHAN_A_TRIGGER_MATCH] = TRIGGER_TEXT_POLICY,
	[TCHAN_A_TRIGGER_WHERE] = TRIGGER_TEXT_POLICY,
	[TCHAN_A_TRIGGER_ACTION] = NLA_POLICY_MAX(NLA_U32, TCHAN_ACTION_PANIC),
	[TCHAN_A_TRIGGER_AFTER] = { .type = NLA_U64 },
};

static const struct nla_policy trigger_del_policy[] = {
	[TCHAN_A_TRIGGER_ID] = NLA_POLICY_MIN(NLA_U32, 1),
};

static const struct nla_policy apply_policy[] = {
	[TCHAN_A_APPLY_FILE] = { .type = NLA_NUL_STRING, .len = PATH_MAX - 1 },
	[TCHAN_A_APPLY_RULE] = NLA_POLICY_NESTED(rule_policy),
	[TCHAN_A_APPLY_CHECK] = { .type = NLA_FLAG },
	[TCHAN_A_APPLY_CHOICE] = NLA_POLICY_NESTED(choice_policy),
	[TCHAN_A_APPLY_TRIGGER] = NLA_POLICY_NESTED(trigger_policy),
};

/* What a command does. A dump always reads, and any other command changes unless it @reads. */
static const struct handler {
	bool reads;
	int (*doit)(struct sk_buff *skb, struct genl_info *info);
	int (*start)(struct netlink_callback *cb);
	int (*dumpit)(struct sk_buff *skb, struct netlink_callback *cb);
} handlers[TCHAN_CMD_MAX + 1] = {
	[TCHAN_CMD_CHANNEL_GET] = { .dumpit = tchan_netlink_channel_get },
	[TCHAN_CMD_CHANNEL_SET] = { .doit = tchan_netlink_channel_set },
	[TCHAN_CMD_CLAIM] = { .doit = tchan_netlink_claim },
	[TCHAN_CMD_APPLY] = { .doit = tchan_netlink_apply },
	[TCHAN_CMD_PENDING_GET] = { .start = tchan_netlink_pending_start,
				    .dumpit = tchan_netlink_pending_get },
	[TCHAN_CMD_CHOICE_GET] = { .start = tchan_netlink_choice_start,
				   .dumpit = tchan_netlink_snapshot_dump },
	[TCHAN_CMD_CANDIDATE_GET] = { .start = tchan_netlink_candidate_start,
				      .dumpit = tchan_netlink_snapshot_dump },
	[TCHAN_CMD_TRIGGER_GET] = { .start = tchan_netlink_trigger_start,
				    .dumpit = tchan_netlink_snapshot_dump },
	[TCHAN_CMD_TRIGGER_DEL] = { .doit = tchan_netlink_trigger_del },
	[TCHAN_CMD_RECORDER_GET] = { .doit = tchan_netlink_recorder_get, .reads = true },
	[TCHAN_CMD_RECORDER_SET] = { .doit = tchan_netlink_recorder_set },
	[TCHAN_CMD_FREEZE] = { .doit = tchan_netlink_freeze },
	[TCHAN_CMD_THAW] = { .doit = tchan_netlink_thaw },
	[TCHAN_CMD_CLEAR] = { .doit = tchan_netlink_clear },
	[TCHAN_CMD_MARK] = { .doit = tchan_netlink_mark },
	[TCHAN_CMD_OPEN] = { .doit = tchan_netlink_open, .reads = true },
	[TCHAN_CMD_READ] = { .start = tchan_netlink_read_start, .dumpit = tchan_netlink_read },
};

static const struct handler *handler_of(const struct nlmsghdr *request)
{
	const struct genlmsghdr *header = nlmsg_data(request);

	return &handlers[array_index_nospec(header->cmd, ARRAY_SIZE(handlers))];
}

/* Every request comes through the next three, so that none goes unchecked. */
static int guarded_doit(struct sk_buff *skb, struct genl_info *info)
{
	const struct handler *handler = handler_of(info->nlhdr);
	const int err = handler->reads ? tchan_netlink_check_read(skb, info->extack) :
					 tchan_netlink_check_change(skb, info->extack);

	return err ?: handler->doit(skb, info);
}

static int guarded_start(struct netlink_callback *cb)
{
	const struct handler *handler = handler_of(cb->nlh);
	const int err = tchan_netlink_check_read(cb->skb, cb->extack);

	return err || !handler->start ? err : handler->start(cb);
}

static int guarded_dumpit(struct sk_buff *skb, struct netlink_callback *cb)
{
	return tchan_netlink_check_lockdown(cb->extack) ?: handler_of(cb->nlh)->dumpit(skb, cb);
}

#define DO(name, ...)	{ .cmd = TCHAN_CMD_##name, .doit = guarded_doit, __VA_ARGS__ }
#define DUMP(name, ...) \
	{ .cmd = TCHAN_CMD_##name, .start = guarded_start, .dumpit = guarded_dumpit, __VA_ARGS__ }
#define POLICY(table)	.policy = table, .maxattr = ARRAY_SIZE(table) - 1

static const struct genl_ops commands[] = {
	DUMP(CHANNEL_GET),
	DO(CHANNEL_SET, POLICY(set_policy)),
	DO(CLAIM, POLICY(claim_policy)),
	DO(APPLY, POLICY(apply_policy)),
	DUMP(PENDING_GET),
	DUMP(CHOICE_GET, .done = tchan_netlink_snapshot_done),
	DUMP(CANDIDATE_GET, .done = tchan_netlink_snapshot_done, POLICY(candidate_policy)),
	DUMP(TRIGGER_GET, .done = tchan_netlink_snapshot_done),
	DO(TRIGGER_DEL, POLICY(trigger_del_policy)),
	DO(RECORDER_GET),
	DO(RECORDER_SET, POLICY(recorder_policy)),
	DO(FREEZE),
	DO(THAW),
	DO(CLEAR, POLICY(clear_policy)),
	DO(MARK, POLICY(mark_policy)),
	DO(OPEN, POLICY(open_policy)),
	DUMP(READ, .done = tchan_netlink_read_done, POLICY(read_policy)),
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
