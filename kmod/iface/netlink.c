// SPDX-License-Identifier: GPL-2.0
/* The generic netlink family, and its commands for the recorder as a whole. */
#include <linux/module.h>

#include "base/trouble.h"
#include "builtin/sources.h"
#include "channel/claim.h"
#include "history/incident.h"
#include "memory/archive.h"
#include "memory/pool.h"
#include "memory/region.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "netlink.h"

#define PATTERN_MAX	255

struct tchan_selection *tchan_netlink_selection(const struct genl_info *info)
{
	struct tchan_selection *selection;
	const struct nlattr *attr;
	unsigned int count = 0;
	const char **patterns;
	size_t bytes = 0;
	char *end;
	int left;

	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left) {
		if (nla_type(attr) != TCHAN_A_PATTERN)
			continue;
		bytes += nla_len(attr);
		count++;
	}
	if (count > TCHAN_MAX_PATTERNS) {
		GENL_SET_ERR_MSG(info, "more than 256 channel patterns");
		return ERR_PTR(-E2BIG);
	}

	selection = kvzalloc(sizeof(*selection) + count * sizeof(*patterns) + bytes,
			     GFP_KERNEL_ACCOUNT);
	if (!selection)
		return ERR_PTR(-ENOMEM);
	patterns = (const char **)(selection + 1);
	selection->patterns = patterns;
	end = (char *)(patterns + count);
	nlmsg_for_each_attr(attr, info->nlhdr, GENL_HDRLEN, left) {
		if (nla_type(attr) != TCHAN_A_PATTERN)
			continue;
		patterns[selection->count++] = memcpy(end, nla_data(attr), nla_len(attr));
		end += nla_len(attr);
	}
	return selection;
}

void *tchan_netlink_put_part(struct sk_buff *skb, const struct netlink_callback *cb, u8 command)
{
	return genlmsg_put(skb, NETLINK_CB(cb->skb).portid, cb->nlh->nlmsg_seq, &tchan_family,
			   NLM_F_MULTI, command);
}

static int put_saved(struct sk_buff *skb, int type, enum tchan_source source)
{
	struct tchan_saved_run *saved = tchan_archive_get(source);
	int err = saved ? nla_put_u32(skb, type, saved->bank.header.run.ending) : 0;

	if (saved && source == TCHAN_SOURCE_KEPT)
		err = err ?: nla_put_u32(skb, TCHAN_A_INCIDENT, saved->serial) ?:
		      nla_put_u32(skb, TCHAN_A_UNSAVED, tchan_archive_nr_unsaved());
	tchan_saved_put(saved);
	return err;
}

static int put_incidents(struct sk_buff *skb)
{
	char saved_as[TCHAN_SAVED_AS_MAX + 1];
	const enum tchan_lead_up lead_up = tchan_incident_lead_up(saved_as);

	return put_saved(skb, TCHAN_A_PREVIOUS, TCHAN_SOURCE_PREVIOUS) ?:
	       put_saved(skb, TCHAN_A_KEPT, TCHAN_SOURCE_KEPT) ?:
	       (lead_up ? nla_put_u32(skb, TCHAN_A_LEAD_UP, lead_up) : 0) ?:
	       (*saved_as ? nla_put_string(skb, TCHAN_A_SAVED_AS, saved_as) : 0);
}

static int put_troubles(struct sk_buff *skb)
{
	const char *fault = tchan_region.fault;
	int err = *fault ? nla_put_string(skb, TCHAN_A_REGION_FAULT, fault) : 0;
	unsigned int i;

	for (i = 0; !err && tchan_trouble_line(i); i++)
		err = nla_put_string(skb, TCHAN_A_TROUBLE, tchan_trouble_line(i));
	return err;
}

static int put_region(struct sk_buff *skb)
{
	if (!tchan_live_bank.base)
		return 0;
	return tchan_netlink_put_u64(skb, TCHAN_A_REGION_ADDRESS, tchan_region.address) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_REGION_SIZE, tchan_region.size) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_REGION_FREE,
				     tchan_pool_room(true) * TCHAN_BLOCK_SIZE);
}

static int put_recorder(struct sk_buff *skb)
{
	struct tchan_run run;
	int err;

	tchan_run_describe(&run);
	down_read(&tchan_rings_lock);
	err = nla_put_u32(skb, TCHAN_A_FROZEN, run.frozen) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_MEMORY, tchan_pool_used()) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_MAX_MEMORY, tchan_pool_limit()) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_DICTIONARY_USED, atomic_read(&tchan_sites.used)) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_DICTIONARY_SIZE, tchan_sites.size) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_DICTIONARY_MISSES, run.dictionary_misses) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_EVICTED, run.evicted_channels) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_STACKS_USED, atomic_read(&tchan_stacks.used)) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_STACKS_SIZE,
				    tchan_stacks.size - tchan_stacks.reserve) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_LOCK_MIN_WAIT,
				    READ_ONCE(tchan_locks_min_wait_ns)) ?:
	      tchan_netlink_put_u64(skb, TCHAN_A_UNCLAIMED_LOCK_MIN_WAIT, tchan_own_min_wait()) ?:
	      nla_put_u32(skb, TCHAN_A_UNTRACED, run.untraced_channels) ?:
	      put_region(skb);
	up_read(&tchan_rings_lock);
	return err ?: put_incidents(skb) ?: put_troubles(skb);
}

static int recorder_get(struct sk_buff *request, struct genl_info *info)
{
	struct sk_buff *skb = genlmsg_new(2 * GENLMSG_DEFAULT_SIZE, GFP_KERNEL);
	void *header;

	if (!skb)
		return -ENOMEM;
	tchan_incident_settle();
	header = genlmsg_put_reply(skb, info, &tchan_family, 0, TCHAN_CMD_RECORDER_GET);
	if (!header || put_recorder(skb)) {
		nlmsg_free(skb);
		return -EMSGSIZE;
	}
	genlmsg_end(skb, header);
	return genlmsg_reply(skb, info);
}

static int recorder_set(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *min_wait = info->attrs[TCHAN_A_LOCK_MIN_WAIT];

	if (min_wait)
		tchan_own_min_wait_set(nla_get_u64(min_wait));
	return 0;
}

static int freeze(struct sk_buff *skb, struct genl_info *info)
{
	tchan_run_freeze(TCHAN_FROZEN_USER);
	return 0;
}

static int thaw(struct sk_buff *skb, struct genl_info *info)
{
	/* What is being kept is to be complete first. */
	tchan_incident_settle();
	tchan_run_thaw();
	return 0;
}

static int add_mark(struct sk_buff *skb, struct genl_info *info)
{
	if (GENL_REQ_ATTR_CHECK(info, TCHAN_A_TEXT))
		return -EINVAL;
	tchan_incident_settle();
	if (!tchan_messages_mark(nla_data(info->attrs[TCHAN_A_TEXT])))
		GENL_SET_ERR_MSG(info, "the mark was not recorded: its channel's level hides it");
	else if (tchan_run_frozen())
		GENL_SET_ERR_MSG(info, "the mark was not recorded: the recorder is frozen");
	return 0;
}

#define PATTERN_POLICY	{ .type = NLA_NUL_STRING, .len = PATTERN_MAX }

static const struct nla_policy set_policy[] = {
	[TCHAN_A_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_LEVEL] = NLA_POLICY_MAX(NLA_U32, TCHAN_VERBOSE),
	[TCHAN_A_SIZE] = { .type = NLA_U64 },
	[TCHAN_A_MASK_TEXT] = { .type = NLA_NUL_STRING, .len = TCHAN_SETTING_MAX },
	[TCHAN_A_STACK_MASK_TEXT] = { .type = NLA_NUL_STRING, .len = TCHAN_SETTING_MAX },
	[TCHAN_A_ECHO_LEVEL] = NLA_POLICY_MAX(NLA_U32, TCHAN_VERBOSE),
	[TCHAN_A_ON_CHECK] = NLA_POLICY_MAX(NLA_U32, TCHAN_CHECK_PANIC),
	[TCHAN_A_PENDING] = { .type = NLA_FLAG },
};

static const struct nla_policy clear_policy[] = {
	[TCHAN_A_PATTERN] = PATTERN_POLICY,
	[TCHAN_A_SOURCE] = NLA_POLICY_MAX(NLA_U32, TCHAN_SOURCE_KEPT),
	[TCHAN_A_STACKS] = { .type = NLA_FLAG },
	[TCHAN_A_PENDING] = { .type = NLA_FLAG },
	[TCHAN_A_INCIDENT] = { .type = NLA_U32 },
	[TCHAN_A_SAVED_AS] = { .type = NLA_NUL_STRING, .len = TCHAN_SAVED_AS_MAX },
};

static const struct nla_policy claim_policy[] = {
	[TCHAN_A_NAME] = { .type = NLA_NUL_STRING, .len = TCHAN_NAME_SIZE - 1 },
	[TCHAN_A_MASK] = { .type = NLA_U64 },
	[TCHAN_A_LEVEL] = NLA_POLICY_MAX(NLA_U32, TCHAN_VERBOSE),
	[TCHAN_A_SIZE] = { .type = NLA_U64 },
	[TCHAN_A_LOCK_MIN_WAIT] = { .type = NLA_U64 },
};

static const struct nla_policy recorder_policy[] = {
	[TCHAN_A_LOCK_MIN_WAIT] = { .type = NLA_U64 },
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
	COMMAND(RECORDER_GET, .doit = recorder_get),
	COMMAND(RECORDER_SET, .doit = recorder_set, POLICY(recorder_policy)),
	COMMAND(FREEZE, .doit = freeze),
	COMMAND(THAW, .doit = thaw),
	COMMAND(CLEAR, .doit = tchan_netlink_clear, POLICY(clear_policy)),
	COMMAND(MARK, .doit = add_mark, POLICY(mark_policy)),
	COMMAND(OPEN, .doit = tchan_netlink_open, POLICY(open_policy)),
	COMMAND(READ, .start = tchan_netlink_read_start, .dumpit = tchan_netlink_read,
		.done = tchan_netlink_read_done, POLICY(read_policy)),
};

/* The news says only that something has changed, so anybody may listen. */
static const struct genl_multicast_group groups[] = { { .name = TCHAN_MCGRP_INCIDENTS } };

/* Without netnsok, it exists in the initial network namespace only. */
struct genl_family tchan_family __ro_after_init = {
	.name = TCHAN_FAMILY_NAME,
	.version = TCHAN_FAMILY_VERSION,
	.module = THIS_MODULE,
	.parallel_ops = true,
	.ops = commands,
	.n_ops = ARRAY_SIZE(commands),
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

struct sk_buff *tchan_netlink_signal(u8 command)
{
	struct sk_buff *skb = genlmsg_new(0, GFP_KERNEL | __GFP_NOWARN);

	if (skb && genlmsg_put(skb, 0, 0, &tchan_family, 0, command))
		return skb;
	nlmsg_free(skb);
	return NULL;
}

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

int tchan_netlink_init(void)
{
	int err;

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
