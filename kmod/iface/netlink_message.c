// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

#include "netlink_message.h"

/*
 * A group cannot ask for a reader's two capabilities, so this one is for those who can save and
 * release an incident. The news has no content, so neither a lockdown nor a kernel that lacks the
 * flag gives a record away.
 */
static const struct genl_multicast_group groups[] = { {
	.name = TCHAN_MCGRP_INCIDENTS,
#ifdef GENL_MCAST_CAP_SYS_ADMIN
	.flags = GENL_MCAST_CAP_SYS_ADMIN,
#endif
} };

/* Without netnsok, it exists in the initial network namespace only. */
struct genl_family tchan_family __ro_after_init = {
	.name = TCHAN_FAMILY_NAME,
	.version = TCHAN_FAMILY_VERSION,
	.module = THIS_MODULE,
	.parallel_ops = true,
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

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

int tchan_netlink_end_part(struct sk_buff *skb, void *header, int err)
{
	if (err)
		genlmsg_cancel(skb, header);
	else
		genlmsg_end(skb, header);
	return err;
}

struct sk_buff *tchan_netlink_signal(u8 command)
{
	struct sk_buff *skb = genlmsg_new(0, GFP_KERNEL | __GFP_NOWARN);

	if (skb && genlmsg_put(skb, 0, 0, &tchan_family, 0, command))
		return skb;
	nlmsg_free(skb);
	return NULL;
}
