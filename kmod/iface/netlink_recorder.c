// SPDX-License-Identifier: GPL-2.0
#include "base/fast_path.h"
#include "base/trouble.h"
#include "builtin/messages.h"
#include "history/incident.h"
#include "memory/archive.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "ram/region.h"
#include "settings/change.h"
#include "netlink_message.h"
#include "netlink_recorder.h"
#include "netlink_setting.h"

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
				     tchan_pool_room(true) * TCHAN_BLOCK_SIZE) ?:
	       nla_put_u32(skb, TCHAN_A_RUN, tchan_live_bank.number) ?:
	       nla_put_u32(skb, TCHAN_A_EARLIER_RUN, tchan_live_bank.header.earlier_run) ?:
	       nla_put_u32(skb, TCHAN_A_EARLIER_DAMAGED,
			   !!(tchan_live_bank.header.flags & TCHAN_BANK_AFTER_DAMAGE));
}

static int put_settings(struct sk_buff *skb)
{
	const struct tchan_recorder_setting *setting;
	unsigned int i;

	tchan_for_each_recorder_setting(i, setting) {
		if (!setting->row.attr)
			continue;
		if (tchan_netlink_put_setting(skb, &setting->row,
					      tchan_recorder_setting_get(setting)))
			return -EMSGSIZE;
		if (setting->unclaimed_attr &&
		    tchan_netlink_put_u64(skb, setting->unclaimed_attr,
					  READ_ONCE(setting->unclaimed)))
			return -EMSGSIZE;
	}
	return 0;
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
	      nla_put_u32(skb, TCHAN_A_UNTRACED, run.untraced_channels) ?:
	      nla_put_u32(skb, TCHAN_A_WRITER, tchan_fast_path_verdict()) ?:
	      put_region(skb);
	up_read(&tchan_rings_lock);
	return err ?: put_settings(skb) ?: put_incidents(skb) ?: put_troubles(skb);
}

int tchan_netlink_recorder_get(struct sk_buff *request, struct genl_info *info)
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

int tchan_netlink_recorder_set(struct sk_buff *skb, struct genl_info *info)
{
	struct tchan_wish wishes[TCHAN_MAX_RECORDER_SETTINGS];
	struct tchan_recorder_setting *setting;
	unsigned int i;

	tchan_for_each_recorder_setting(i, setting)
		if (tchan_netlink_take_wish(info, &setting->row, &wishes[i]))
			return -EINVAL;
	tchan_for_each_recorder_setting(i, setting)
		if (wishes[i].given)
			tchan_change_recorder(setting, wishes[i].value);
	return 0;
}

int tchan_netlink_freeze(struct sk_buff *skb, struct genl_info *info)
{
	tchan_run_freeze(TCHAN_FROZEN_USER);
	return 0;
}

int tchan_netlink_thaw(struct sk_buff *skb, struct genl_info *info)
{
	/* What is being kept is to be complete first. */
	tchan_incident_settle();
	tchan_run_thaw();
	return 0;
}

int tchan_netlink_mark(struct sk_buff *skb, struct genl_info *info)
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
