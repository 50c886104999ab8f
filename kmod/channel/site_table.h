/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The call sites and the channels that each module defines, whether or not any has been used.
 *
 * The list of tables changes under both tchan_choices_lock and tchan_channels_lock, so either is
 * enough to walk it. No module is pinned: its table is removed before it goes.
 */
#ifndef _TCHAN_SITE_TABLE_H
#define _TCHAN_SITE_TABLE_H

#include <linux/module.h>
#include <linux/tracechan/port.h>

#include "core.h"

/**
 * struct tchan_site_table - what has been found in a module
 * @link: in tchan_site_tables
 * @module: the module
 * @sites: the first of a chain
 * @channels: the first of a chain of its variables
 * @port: the channel of its ported sites, or NULL
 */
struct tchan_site_table {
	struct list_head link;
	const struct module *module;
	struct tchan_site *sites;
	struct tchan_channel *channels;
	struct tchan_channel *port;
};

extern struct list_head tchan_site_tables;

#define tchan_for_each_table(table)	list_for_each_entry(table, &tchan_site_tables, link)
#define tchan_for_each_site(site, table) for (site = (table)->sites; site; site = (site)->next)

typedef void (*tchan_site_fn)(struct tchan_site *site, void *data);

/* Each of these returns NULL for a site that has no switch of that kind. */
static inline struct __tchan_port *tchan_port_of(const struct tchan_site *site)
{
	return site->control && site->control->kind == __TCHAN_PORTED ?
	       container_of(site->control, struct __tchan_port, control) : NULL;
}

static inline struct __tchan_gate *tchan_gate_of(const struct tchan_site *site)
{
	return site->control && site->control->kind != __TCHAN_PORTED ?
	       container_of(site->control, struct __tchan_gate, control) : NULL;
}

static inline struct __tchan_limit *tchan_limit_of(const struct tchan_site *site)
{
	struct __tchan_gate *gate = tchan_gate_of(site);

	return gate && gate->control.kind >= __TCHAN_ONCE ?
	       container_of(gate, struct __tchan_limit, gate) : NULL;
}

/* Whether a user has switched the site on, whatever its channel's settings are. Any context. */
static inline bool tchan_site_is_forced(const struct tchan_site *site)
{
	return site->control && READ_ONCE(site->control->state) == __TCHAN_ALWAYS;
}

/* Whether the site's groups are the same at every call. */
static inline bool tchan_site_has_fixed_groups(const struct tchan_site *site)
{
	return site->first || site->mask;
}

/*
 * Fills in a zeroed @table from a module whose code has not run yet. That can be done only once.
 * Returns whether anything was found.
 */
bool tchan_site_table_fill(struct tchan_site_table *table, const struct module *module);

/* Returns NULL if no module that has a table has this @address. */
struct tchan_site_table *tchan_site_table_at(const void *address);

void tchan_site_tables_visit(tchan_site_fn visit, void *data);

/* Whether @site, which has a gate, may be called with @core. Under tchan_channels_lock. */
bool tchan_site_is_for(const struct tchan_site_table *table, const struct tchan_site *site,
		       const struct tchan_core *core);

/* For each of the TCHAN_MAX_GROUPS groups, sets a bit for each level that it has a site of. */
void tchan_site_levels(const struct tchan_core *core, u16 *levels);

#endif /* _TCHAN_SITE_TABLE_H */
