// SPDX-License-Identifier: GPL-2.0
/*
 * Reading over netlink. Multicast would drop what a slow listener misses, so each
 * socket has a reader, and asks for what is new with a dump, which it paces.
 *
 * Only a dump in progress pins the module. The readers go when it is unloaded.
 */
#include <linux/netlink.h>
#include <linux/slab.h>

#include "base/compat.h"
#include "driver/limit.h"
#include "history/incident.h"
#include "memory/archive.h"
#include "ram/region.h"
#include "read/reader.h"
#include "ring/ring_alarm.h"
#include "netlink_message.h"
#include "netlink_read.h"

struct client {
	struct list_head link;
	struct kref kref;
	u32 portid;
	bool wants_alarm;		/* under clients_lock */
	struct tchan_selection *selection;
	struct tchan_reader *reader;	/* netlink runs one dump a socket at a time */
};

static LIST_HEAD(clients);
static DEFINE_SPINLOCK(clients_lock);

static void free_client(struct kref *kref)
{
	struct client *client = container_of(kref, struct client, kref);

	tchan_reader_free(client->reader);
	kvfree(client->selection);
	kfree(client);
}

static struct client *find_client(u32 portid)
{
	struct client *client;

	lockdep_assert_held(&clients_lock);
	list_for_each_entry(client, &clients, link)
		if (client->portid == portid)
			return client;
	return NULL;
}

/* @client may be NULL. */
static void replace_client(u32 portid, struct client *client)
{
	struct client *old;

	spin_lock(&clients_lock);
	old = find_client(portid);
	if (old)
		list_del(&old->link);
	if (client)
		list_add(&client->link, &clients);
	spin_unlock(&clients_lock);
	if (old)
		kref_put(&old->kref, free_client);
}

void tchan_netlink_close_reader(u32 portid)
{
	replace_client(portid, NULL);
}

static struct tchan_saved_run *find_saved(struct genl_info *info, enum tchan_source source)
{
	const struct nlattr *incident = info->attrs[TCHAN_A_INCIDENT];
	struct tchan_saved_run *saved = tchan_archive_get(source);

	if (saved && (!incident || nla_get_u32(incident) == saved->serial))
		return saved;
	tchan_saved_put(saved);
	if (incident)
		GENL_SET_ERR_MSG(info, "that incident is no longer the kept one");
	else if (source == TCHAN_SOURCE_KEPT)
		GENL_SET_ERR_MSG(info, "no kept log: there is no unsaved incident");
	else if (*tchan_region.fault)
		GENL_SET_ERR_MSG(info,
				 "no previous log: reserved RAM is not in use, and tracectl status says why");
	else if (!tchan_region.base)
		GENL_SET_ERR_MSG(info, "no previous log without reserved RAM: run tracectl setup");
	else
		GENL_SET_ERR_MSG(info, "no previous log");
	return ERR_PTR(-ENOENT);
}

static struct tchan_reader *open_reader(struct genl_info *info,
					const struct tchan_selection *selection)
{
	const struct nlattr *attr = info->attrs[TCHAN_A_SOURCE];
	const enum tchan_source source = attr ? nla_get_u32(attr) : TCHAN_SOURCE_LIVE;
	struct tchan_saved_run *saved;
	struct tchan_reader *reader;

	tchan_incident_settle();
	if (source == TCHAN_SOURCE_LIVE && info->attrs[TCHAN_A_HISTORY])
		tchan_limits_report(false);
	saved = source == TCHAN_SOURCE_LIVE ? NULL : find_saved(info, source);
	if (IS_ERR(saved))
		return ERR_CAST(saved);
	reader = tchan_reader_new(selection, saved, nla_get_flag(info->attrs[TCHAN_A_HISTORY]));
	tchan_saved_put(saved);
	return reader ?: ERR_PTR(-ENOMEM);
}

int tchan_netlink_open(struct sk_buff *skb, struct genl_info *info)
{
	struct tchan_selection *selection = tchan_netlink_selection(info);
	struct tchan_reader *reader;
	struct client *client;

	if (IS_ERR(selection))
		return PTR_ERR(selection);
	client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	reader = client ? open_reader(info, selection) : ERR_PTR(-ENOMEM);
	if (IS_ERR(reader)) {
		kfree(client);
		kvfree(selection);
		return PTR_ERR(reader);
	}

	kref_init(&client->kref);
	client->portid = info->snd_portid;
	client->selection = selection;
	client->reader = reader;
	replace_client(client->portid, client);
	return 0;
}

/* A read in progress. */
struct dump {
	struct client *client;
	bool one_batch;
	bool wants_alarm;
};

static struct dump *dump_of(struct netlink_callback *cb)
{
	BUILD_BUG_ON(sizeof(struct dump) > sizeof(cb->ctx));
	return (struct dump *)cb->ctx;
}

static int advance(const struct dump *dump, bool restart)
{
	struct client *client = dump->client;
	const int err = tchan_reader_advance(client->reader, restart);
	const bool wants_alarm = dump->wants_alarm && !tchan_reader_is_behind(client->reader);

	spin_lock(&clients_lock);
	client->wants_alarm = wants_alarm;
	spin_unlock(&clients_lock);
	if (wants_alarm)
		tchan_reader_set_alarms(client->reader);
	return err;
}

/* A message grows beyond a block only for a chunk that needs it, since buffers may be small. */
static void make_room(struct netlink_callback *cb, const struct tchan_chunk *next)
{
	const size_t size = max_t(size_t, next ? next->size : 0, TCHAN_BLOCK_SIZE);

	cb->min_dump_alloc = nlmsg_total_size(GENL_HDRLEN + nla_total_size(size) +
					      nla_total_size(0));
}

int tchan_netlink_read_start(struct netlink_callback *cb)
{
	struct nlattr *const *attrs = tchan_compat_dump_attrs(cb);
	struct dump *dump = dump_of(cb);
	int err;

	spin_lock(&clients_lock);
	dump->client = find_client(NETLINK_CB(cb->skb).portid);
	if (dump->client)
		kref_get(&dump->client->kref);
	spin_unlock(&clients_lock);
	if (!dump->client) {
		NL_SET_ERR_MSG(cb->extack, "this socket has no reader: send open first");
		return -EBADF;
	}

	dump->one_batch = attrs && attrs[TCHAN_A_BATCH];
	dump->wants_alarm = attrs && attrs[TCHAN_A_ALARM];
	err = advance(dump, attrs && attrs[TCHAN_A_RESTART]);
	if (err)
		kref_put(&dump->client->kref, free_client);
	else
		make_room(cb, tchan_reader_peek(dump->client->reader));
	return err;
}

/* NULL at the end of the dump. Within one pass, a reader needs no more memory and cannot fail. */
static const struct tchan_chunk *next_chunk(const struct dump *dump)
{
	struct tchan_reader *reader = dump->client->reader;

	while (!tchan_reader_peek(reader) && !dump->one_batch && tchan_reader_is_behind(reader))
		advance(dump, false);
	return tchan_reader_peek(reader);
}

int tchan_netlink_read(struct sk_buff *skb, struct netlink_callback *cb)
{
	const struct dump *dump = dump_of(cb);
	struct tchan_reader *reader = dump->client->reader;
	const struct tchan_chunk *chunk = next_chunk(dump);
	const bool more = dump->one_batch && tchan_reader_is_behind(reader);
	struct nlattr *chunks;
	void *header;

	if (!chunk && !more)
		return 0;
	header = tchan_netlink_put_part(skb, cb, TCHAN_CMD_READ);
	if (!header || (more && nla_put_flag(skb, TCHAN_A_MORE)))
		return -EMSGSIZE;
	chunks = nla_reserve(skb, TCHAN_A_CHUNKS, 0);
	if (!chunks)
		return -EMSGSIZE;

	while (chunk && chunks->nla_len + chunk->size <= U16_MAX &&
	       !nla_append(skb, chunk->size, chunk)) {
		chunks->nla_len += chunk->size;
		tchan_reader_pop(reader);
		chunk = next_chunk(dump);
	}
	genlmsg_end(skb, header);
	make_room(cb, chunk);
	/* With 0, the end of the dump goes in the same datagram. */
	return chunk ? skb->len : 0;
}

int tchan_netlink_read_done(struct netlink_callback *cb)
{
	kref_put(&dump_of(cb)->client->kref, free_client);
	return 0;
}

/* Returns the port of a client that wants an alarm, which then no longer does; or 0. */
static u32 next_to_alarm(void)
{
	struct client *client;
	u32 portid = 0;

	spin_lock(&clients_lock);
	list_for_each_entry(client, &clients, link) {
		if (client->wants_alarm) {
			client->wants_alarm = false;
			portid = client->portid;
			list_move_tail(&client->link, &clients);
			break;
		}
	}
	spin_unlock(&clients_lock);
	return portid;
}

static int alarm_rang(struct notifier_block *block, unsigned long event, void *unused)
{
	struct client *client;
	unsigned int left = 0;
	u32 portid;

	/* A client may ask again at once, and must not keep this going. */
	spin_lock(&clients_lock);
	list_for_each_entry(client, &clients, link)
		left += client->wants_alarm;
	spin_unlock(&clients_lock);

	while (left-- && (portid = next_to_alarm())) {
		struct sk_buff *skb = tchan_netlink_signal(TCHAN_CMD_ALARM);

		if (skb)
			genlmsg_unicast(&init_net, skb, portid);
	}
	return NOTIFY_OK;
}

static struct notifier_block alarm_notifier = { .notifier_call = alarm_rang };

void tchan_netlink_read_init(void)
{
	blocking_notifier_chain_register(&tchan_alarm_notifier, &alarm_notifier);
}

void tchan_netlink_read_exit(void)
{
	struct client *client, *next;

	blocking_notifier_chain_unregister(&tchan_alarm_notifier, &alarm_notifier);
	list_for_each_entry_safe(client, next, &clients, link)
		kref_put(&client->kref, free_client);
}
