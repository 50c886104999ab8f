// SPDX-License-Identifier: GPL-2.0
#include <linux/printk.h>
#include <linux/slab.h>

#include "lifecycle/register.h"
#include "port_channel.h"

/* For a module whose name a channel has already, as when it also uses our own calls. */
#define OTHER_NAME	"%.56s_printk"

struct port_channel {
	struct tchan_channel chan;
	struct list_head link;
	char module[MODULE_NAME_LEN];
	const struct tchan_site_table *table;
	enum tchan_level latest_level;
	char name[TCHAN_NAME_SIZE];
};

/*
 * A module's code may still run after its last notification, and nothing tells when that is over.
 * So a closed channel stays until a module of the same name comes. Under tchan_choices_lock.
 */
static LIST_HEAD(closed);

enum tchan_level *tchan_port_latest_level(const struct tchan_channel *chan)
{
	struct port_channel *port = (void *)container_of(chan, struct port_channel, chan);

	return &port->latest_level;
}

enum tchan_level tchan_level_of_printk(char digit)
{
	/* A sysctl changes the default without any lock. */
	const int level = digit ? digit - '0' : data_race(default_message_loglevel);

	return clamp_t(int, level, TCHAN_ERR, TCHAN_DEBUG);
}

enum tchan_level tchan_port_level(const struct __tchan_port *port)
{
	const int digit = port->level ? printk_get_level(port->level) : 'c';

	return digit == 'c' ? 0 : tchan_level_of_printk(digit);
}

void tchan_port_update(struct __tchan_port *port)
{
	lockdep_assert_held(&tchan_channels_lock);
	WRITE_ONCE(port->on, port->debug && tchan_port_is_on(port, TCHAN_DEBUG));
}

static void update_sites(const struct tchan_channel *chan)
{
	const struct port_channel *port = container_of(chan, struct port_channel, chan);
	const struct tchan_site *site;

	tchan_for_each_site(site, port->table)
		if (tchan_port_of(site))
			tchan_port_update(tchan_port_of(site));
}

static bool is_name_taken(const struct tchan_site_table *table, const char *name)
{
	const struct tchan_channel *chan;
	const struct tchan_core *core;
	bool taken;

	for (chan = table->channels; chan; chan = chan->next)
		if (chan->name && !strcmp(chan->name, name))
			return true;
	mutex_lock(&tchan_channels_lock);
	core = tchan_core_find(name);
	taken = core && core->driver;
	mutex_unlock(&tchan_channels_lock);
	return taken;
}

static void connect_sites(const struct tchan_site_table *table, const struct tchan_channel *chan)
{
	const struct tchan_site *site;

	tchan_for_each_site(site, table)
		if (tchan_port_of(site))
			WRITE_ONCE(tchan_port_of(site)->chan, chan);
}

static int open_channel(struct tchan_site_table *table, enum tchan_level level)
{
	struct port_channel *port = kzalloc(sizeof(*port), GFP_KERNEL);
	const char *name = table->module->name;
	int err;

	if (!port)
		return -ENOMEM;
	snprintf(port->name, sizeof(port->name), is_name_taken(table, name) ? OTHER_NAME : "%s",
		 name);
	strscpy(port->module, name, sizeof(port->module));
	port->table = table;
	port->latest_level = tchan_level_of_printk(0);
	port->chan.name = port->name;
	port->chan.level = level;
	port->chan.changed = update_sites;
	connect_sites(table, &port->chan);
	err = tchan_channel_register(&port->chan, NULL);
	if (err) {
		connect_sites(table, NULL);
		kfree(port);
		return err;
	}
	table->port = &port->chan;
	return 0;
}

void tchan_ports_forget(const char *module)
{
	struct port_channel *port, *next;

	list_for_each_entry_safe(port, next, &closed, link) {
		if (!module || !strcmp(port->module, module)) {
			list_del(&port->link);
			kfree(port);
		}
	}
}

void tchan_port_open(struct tchan_site_table *table)
{
	const struct tchan_site *site;
	enum tchan_level level = 0;
	int err;

	tchan_ports_forget(table->module->name);
	/* What a driver prints by default is recorded by default. */
	tchan_for_each_site(site, table)
		if (tchan_port_of(site) && level != TCHAN_DEBUG)
			level = tchan_port_of(site)->loud ? TCHAN_DEBUG : TCHAN_INFO;
	err = level ? open_channel(table, level) : 0;
	if (err)
		tchan_channel_untraced(table->module->name, err);
}

void tchan_port_close(struct tchan_site_table *table)
{
	if (!table->port)
		return;
	tchan_unregister(table->port);
	list_add(&container_of(table->port, struct port_channel, chan)->link, &closed);
	table->port = NULL;
}
