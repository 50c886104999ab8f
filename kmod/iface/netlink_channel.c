// SPDX-License-Identifier: GPL-2.0
/* The netlink commands that list, set, claim and clear channels. */
#include "channel/change.h"
#include "channel/claim.h"
#include "channel/settings.h"
#include "channel/sizing.h"
#include "channel/storage.h"
#include "history/incident.h"
#include "history/reclaim.h"
#include "memory/archive.h"
#include "netlink.h"

static int put_groups(struct sk_buff *skb, const struct tchan_core *core)
{
	unsigned int bit;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		struct nlattr *nest;

		if (!core->groups[bit])
			continue;
		nest = nla_nest_start(skb, TCHAN_A_GROUP);
		if (!nest || nla_put_u32(skb, TCHAN_A_GROUP_BIT, bit) ||
		    nla_put_string(skb, TCHAN_A_GROUP_NAME, core->groups[bit]))
			return -EMSGSIZE;
		nla_nest_end(skb, nest);
	}
	return 0;
}

static int put_settings(struct sk_buff *skb, const struct tchan_core *core)
{
	u64 values[TCHAN_NR_SETTINGS];
	unsigned int i;

	for (i = 0; i < TCHAN_NR_SETTINGS; i++)
		values[i] = tchan_settings_in_force(core, i);
	return tchan_netlink_put_u64(skb, TCHAN_A_MASK, values[TCHAN_SETTING_MASK]) ?:
	       tchan_netlink_put_level(skb, TCHAN_A_LEVEL, values[TCHAN_SETTING_LEVEL]) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_STACK_MASK, values[TCHAN_SETTING_STACK_MASK]) ?:
	       tchan_netlink_put_level(skb, TCHAN_A_ECHO_LEVEL, values[TCHAN_SETTING_ECHO_LEVEL]) ?:
	       nla_put_u32(skb, TCHAN_A_ON_CHECK, values[TCHAN_SETTING_ON_CHECK]);
}

static int put_channel(struct sk_buff *skb, const struct tchan_core *core)
{
	struct tchan_totals totals;

	tchan_storage_totals(core, &totals);
	return nla_put_string(skb, TCHAN_A_NAME, core->name) ?:
	       put_groups(skb, core) ?:
	       put_settings(skb, core) ?:
	       tchan_netlink_put_u64(skb, TCHAN_A_SIZE, core->nr_blocks * TCHAN_BLOCK_SIZE) ?:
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
		err = header ? put_channel(skb, core) : -EMSGSIZE;
		if (err) {
			genlmsg_cancel(skb, header);
			break;
		}
		genlmsg_end(skb, header);
		*last_id = core->id;
	}
	up_read(&tchan_rings_lock);
	mutex_unlock(&tchan_channels_lock);
	return skb->len ?: err;
}

const u16 tchan_netlink_setting_attrs[TCHAN_NR_SETTINGS] = {
	[TCHAN_SETTING_MASK] = TCHAN_A_MASK_TEXT,
	[TCHAN_SETTING_LEVEL] = TCHAN_A_LEVEL,
	[TCHAN_SETTING_STACK_MASK] = TCHAN_A_STACK_MASK_TEXT,
	[TCHAN_SETTING_ECHO_LEVEL] = TCHAN_A_ECHO_LEVEL,
	[TCHAN_SETTING_ON_CHECK] = TCHAN_A_ON_CHECK,
};

static bool is_level(const struct nlattr *attr)
{
	return !nla_get_u32(attr) || nla_get_u32(attr) >= TCHAN_ERR;
}

static int refuse_level(struct genl_info *info, const struct nlattr *attr)
{
	NL_SET_ERR_MSG_ATTR(info->extack, attr, "a level is 0, or 3 to 8");
	return -EINVAL;
}

static int take_settings(struct genl_info *info, struct tchan_settings *settings)
{
	const struct nlattr *size = info->attrs[TCHAN_A_SIZE];
	unsigned int setting;

	settings->size = size ? nla_get_u64(size) ?: 1 : 0;
	for (setting = 0; setting < TCHAN_NR_SETTINGS; setting++) {
		const struct nlattr *attr = info->attrs[tchan_netlink_setting_attrs[setting]];

		if (!attr)
			continue;
		if (setting == TCHAN_SETTING_ON_CHECK)
			settings->texts[setting] = tchan_on_check_name(nla_get_u32(attr));
		else if (!tchan_setting_is_level(setting))
			settings->texts[setting] = nla_data(attr);
		else if (is_level(attr))
			settings->texts[setting] = tchan_level_name(nla_get_u32(attr));
		else
			return refuse_level(info, attr);
	}
	return 0;
}

static u16 attr_to_blame(unsigned int blame)
{
	if (blame < TCHAN_NR_SETTINGS)
		return tchan_netlink_setting_attrs[blame];
	return blame == TCHAN_BLAME_SIZE ? TCHAN_A_SIZE : TCHAN_A_PATTERN;
}

int tchan_netlink_channel_set(struct sk_buff *skb, struct genl_info *info)
{
	char unused[1];
	struct tchan_change change = {
		.pending = info->attrs[TCHAN_A_PENDING],
		.why = TCHAN_TEXT(unused),
	};
	int err;

	if (GENL_REQ_ATTR_CHECK(info, TCHAN_A_PATTERN) || take_settings(info, &change.settings))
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
		NL_SET_BAD_ATTR(info->extack, info->attrs[attr_to_blame(change.blame)]);
	}
	return err;
}

static u64 u64_or(const struct nlattr *attr, u64 absent)
{
	return attr ? nla_get_u64(attr) : absent;
}

int tchan_netlink_claim(struct sk_buff *skb, struct genl_info *info)
{
	const struct nlattr *level = info->attrs[TCHAN_A_LEVEL];
	const u64 size = u64_or(info->attrs[TCHAN_A_SIZE], 0);
	const struct tchan_claim claim = {
		.least.mask = u64_or(info->attrs[TCHAN_A_MASK], 0),
		.least.level = level ? nla_get_u32(level) : 0,
		.least.blocks = size && !tchan_size_check(size) ? tchan_size_blocks(size) : 0,
		.min_wait_ns = u64_or(info->attrs[TCHAN_A_LOCK_MIN_WAIT], TCHAN_NO_MIN_WAIT),
	};
	int err;

	if (GENL_REQ_ATTR_CHECK(info, TCHAN_A_NAME))
		return -EINVAL;
	if (level && !is_level(level))
		return refuse_level(info, level);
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
		tchan_pending_clear();
		mutex_unlock(&tchan_channels_lock);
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
