// SPDX-License-Identifier: GPL-2.0
#include "netlink_message.h"
#include "netlink_snapshot.h"

/* Each part holds whole messages. They are linked from the oldest on. */
struct snapshot {
	struct sk_buff *first;
	struct sk_buff *last;
};

static struct snapshot *snapshot_of(struct netlink_callback *cb)
{
	BUILD_BUG_ON(sizeof(struct snapshot) > sizeof(cb->ctx));
	return (struct snapshot *)cb->ctx;
}

static int add_part(struct snapshot *snapshot, size_t size)
{
	struct sk_buff *part = alloc_skb(size, GFP_KERNEL_ACCOUNT | __GFP_NOWARN);

	if (!part)
		return -ENOMEM;
	if (snapshot->last)
		snapshot->last->next = part;
	else
		snapshot->first = part;
	snapshot->last = part;
	return 0;
}

int tchan_netlink_snapshot_add(struct netlink_callback *cb,
			       int (*put)(struct sk_buff *skb, const void *item), const void *item)
{
	/* First comes the room that is left, then a page, and then what any message fits in. */
	const size_t sizes[] = { 0, NLMSG_GOODSIZE, genlmsg_total_size(TCHAN_SNAPSHOT_MESSAGE_MAX) +
						    NLMSG_HDRLEN };
	const struct genlmsghdr *request = nlmsg_data(cb->nlh);
	struct snapshot *snapshot = snapshot_of(cb);
	unsigned int i;

	for (i = !snapshot->last; i < ARRAY_SIZE(sizes); i++) {
		void *header;

		if (sizes[i] && add_part(snapshot, sizes[i]))
			return -ENOMEM;
		header = tchan_netlink_put_part(snapshot->last, cb, request->cmd);
		if (header && !tchan_netlink_end_part(snapshot->last, header,
						      put(snapshot->last, item))) {
			cb->min_dump_alloc = max_t(u32, cb->min_dump_alloc, snapshot->last->len);
			return 0;
		}
	}
	return -EMSGSIZE;
}

int tchan_netlink_snapshot_dump(struct sk_buff *skb, struct netlink_callback *cb)
{
	struct snapshot *snapshot = snapshot_of(cb);

	while (snapshot->first && snapshot->first->len <= skb_tailroom(skb)) {
		struct sk_buff *part = snapshot->first;

		skb_put_data(skb, part->data, part->len);
		snapshot->first = part->next;
		skb_mark_not_on_list(part);
		consume_skb(part);
	}
	return skb->len ?: snapshot->first ? -EMSGSIZE : 0;
}

int tchan_netlink_snapshot_done(struct netlink_callback *cb)
{
	kfree_skb_list(snapshot_of(cb)->first);
	return 0;
}
