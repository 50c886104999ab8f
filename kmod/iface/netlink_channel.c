// SPDX-License-Identifier: GPL-2.0
#include "channel/site_table.h"
#include "channel/sizing.h"
#include "channel/storage.h"
#include "history/incident.h"
#include "history/reclaim.h"
#include "memory/archive.h"
#include "settings/change.h"
#include "settings/choose.h"
#include "settings/claim.h"
#include "settings/pending.h"
#include "settings/rule.h"
#include "netlink_channel.h"
#include "netlink_message.h"
#include "netlink_setting.h"

static int put_groups(struct sk_buff *skb, const struct tchan_core *core)
{
	u16 levels[TCHAN_MAX_GROUPS];
	unsigned int bit;

	tchan_site_levels(core, levels);
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		struct nlattr *nest;

		if (!core->groups[bit])
			continue;
		nest = nla_nest_start(skb, TCHAN_A_GROUP);
		if (!nest || nla_put_u32(skb, TCHAN_A_GROUP_BIT, bit) ||
		    nla_put_string(skb, TCHAN_A_GROUP_NAME, core->groups[bit]) ||
		    nla_put_u32(skb, TCHAN_A_GROUP_LEVELS, levels[bit]))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	return 0;
}

static int put_settings(struct sk_buff *skb, const struct tchan_core *core)
{
	unsigned int id;
	int err = 0;

	for (id = 0; id < TCHAN_NR_SETTINGS && !err; id++)
		err = tchan_netlink_put_setting(skb, &tchan_settings[id],
						tchan_setting_in_force(core, id));
	return err;
}

static int put_channel(struct sk_buff *skb, const struct tchan_core *core)
{
	struct tchan_totals totals;

	tchan_storage_totals(core, &totals);
	return nla_put_string(skb, TCHAN_A_NAME, core->name) ?:
	       put_groups(skb, core) ?:
	       put_settings(skb, core) ?:
	       (core->claimed.mask ? nla_put_flag(skb, TCHAN_A_CLAIMED) : 0) ?:
	       (core->driver ? nla_put_flag(skb, TCHAN_A_REGISTERED) : 0) ?:
	       (tchan_storage_is_reserved(core) ? nla_put_flag(skb, TCHAN_A_PERSISTENT) : 0) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_WRITTEN, totals.written) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_OVERWRITTEN, totals.overwritten) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_REFUSED, totals.refused);
}

int tchan_netlink_channel_get(struct sk_buff *skb, struct netlink_callback *cb)
{
	long *last_id = &cb->args[0];
	const struct tchan_core *core;
	int err = 0;

	mutex_lock(&tchan_channels_lock);
	down_read(&tchan_rings_lock);
	tchan_for_each_channel(core) {
		void *header;

		if (core->id <= *last_id || core->retired)
			continue;
		header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_CHANNEL_GET);
		err = tchan_netlink_end_part(skb, header,
					     header ? put_channel(skb, core) : -EMSGSIZE);
		if (err)
			break;
		*last_id = core->id;
	}
	up_read(&tchan_rings_lock);
	mutex_unlock(&tchan_channels_lock);
	return skb->len ?: err;
}

static int take_wishes(struct genl_info *info, struct tchan_wishes *wishes)
{
	unsigned int id;
	int err = 0;

	for (id = 0; id < TCHAN_NR_SETTINGS && !err; id++)
		err = tchan_netlink_take_wish(info, &tchan_settings[id], &wishes->of[id]);
	return err;
}

int tchan_netlink_channel_set(struct sk_buff *skb, struct genl_info *info)
{
	char unused[1];
	struct tchan_change change = {
		.pending = info->attrs[TCHAN_A_PENDING],
		.why = TCHAN_TEXT(unused),
	};
	int err;

	if (GENL_REQ_ATTR_CHECK(info, TCHAN_A_PATTERN) || take_wishes(info, &change.wishes))
		return -EINVAL;
	change.selection = tchan_netlink_selection(info);
	if (IS_ERR(change.selection))
		return PTR_ERR(change.selection);
	/* Under one lock, so that a channel is either known now or registers later. */
	mutex_lock(&tchan_channels_lock);
	err = tchan_change_make(&change);
	mutex_unlock(&tchan_channels_lock);
	kvfree(change.selection);
	if (change.refusal) {
		info->extack->_msg = change.refusal;
		NL_SET_BAD_ATTR(info->extack,
				info->attrs[change.blame ? change.blame->attr : TCHAN_A_PATTERN]);
	}
	return err;
}

static int take_claim(struct genl_info *info, struct tchan_claim *claim)
{
	const struct nlattr *mask = info->attrs[TCHAN_A_MASK];
	const struct tchan_recorder_setting *setting;
	struct tchan_wish level, size, wish;
	unsigned int i;

	if (tchan_netlink_take_wish(info, &tchan_settings[TCHAN_SETTING_LEVEL], &level) ||
	    tchan_netlink_take_wish(info, &tchan_settings[TCHAN_SETTING_SIZE], &size))
		return -EINVAL;
	claim->least.mask = mask ? nla_get_u64(mask) : 0;
	claim->least.level = level.value;
	if (size.given && !tchan_size_check(size.value))
		claim->least.blocks = tchan_size_blocks(size.value);

	tchan_for_each_recorder_setting(i, setting) {
		if (tchan_netlink_take_wish(info, &setting->row, &wish))
			return -EINVAL;
		claim->most[i] = wish.given ? wish.value : TCHAN_NOT_CLAIMED;
	}
	return 0;
}

int tchan_netlink_claim(struct sk_buff *skb, struct genl_info *info)
{
	struct tchan_claim claim = {};
	int err;

	if (GENL_REQ_ATTR_CHECK(info, TCHAN_A_NAME) || take_claim(info, &claim))
		return -EINVAL;
	err = tchan_claim_make(info->snd_portid, nla_data(info->attrs[TCHAN_A_NAME]), &claim);
	if (err == -ENOENT)
		NL_SET_ERR_MSG_ATTR(info->extack, info->attrs[TCHAN_A_NAME], "no such channel");
	return err;
}

static int clear_channels(struct genl_info *info)
{
	struct tchan_selection *selection = tchan_netlink_selection(info);
	struct tchan_core *core;
	int err = -ENOENT;

	if (IS_ERR(selection))
		return PTR_ERR(selection);
	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if ((!err || err == -ENOENT) && tchan_selection_has(selection, core->name))
			err = tchan_storage_clear(core);
	mutex_unlock(&tchan_channels_lock);
	kvfree(selection);

	if (err == -ENOENT)
		NL_SET_ERR_MSG_ATTR(info->extack, info->attrs[TCHAN_A_PATTERN], "no such channel");
	else if (err)
		GENL_SET_ERR_MSG(info, "a CPU is stuck on its way up or down; try again");
	return err;
}

static int clear_kept(struct genl_info *info)
{
	const struct nlattr *incident = info->attrs[TCHAN_A_INCIDENT];
	const struct nlattr *saved_as = info->attrs[TCHAN_A_SAVED_AS];

	if (!incident) {
		tchan_archive_release_all();
	} else if (tchan_archive_release(nla_get_u32(incident),
					 saved_as ? nla_data(saved_as) : NULL)) {
		NL_SET_ERR_MSG_ATTR(info->extack, incident, "that incident is no longer kept");
		return -ENOENT;
	}
	return 0;
}

int tchan_netlink_clear(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *source = info->attrs[TCHAN_A_SOURCE];
	const bool stacks = info->attrs[TCHAN_A_STACKS], pending = info->attrs[TCHAN_A_PENDING];

	if ((stacks || pending) && (source || info->attrs[TCHAN_A_PATTERN] || stacks == pending)) {
		GENL_SET_ERR_MSG(info, "stacks, and pending settings, are cleared on their own");
		return -EINVAL;
	}
	/* What is being kept is to be complete first. */
	tchan_incident_settle();
	if (stacks)
		return tchan_reclaim_stacks();
	if (pending) {
		mutex_lock(&tchan_channels_lock);
		tchan_pending_clear(false);
		tchan_rules_clear(false);
		mutex_unlock(&tchan_channels_lock);
		tchan_choices_clear_waiting();
		return 0;
	}
	if (!source || nla_get_u32(source) == TCHAN_SOURCE_LIVE)
		return clear_channels(info);
	if (nla_get_u32(source) == TCHAN_SOURCE_KEPT && !info->attrs[TCHAN_A_PATTERN])
		return clear_kept(info);
	NL_SET_ERR_MSG_ATTR(info->extack, source,
			    "of the saved logs only the kept one is cleared, and as a whole");
	return -EINVAL;
}
