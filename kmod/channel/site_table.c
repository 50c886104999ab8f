// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>

#include "base/compat.h"
#include "site_table.h"

LIST_HEAD(tchan_site_tables);

/* <linux/tracechan/shared.h> says what a mark is. The chains end up in the order of the data. */
static void find_marks(struct tchan_site_table *table)
{
	unsigned long *const start = tchan_compat_data(table->module);
	size_t index = tchan_compat_data_size(table->module) / sizeof(*start);

	while (index--) {
		/* The search goes through the gaps that KASAN keeps between variables. */
		const unsigned long number = READ_ONCE_NOCHECK(start[index]) -
					     (unsigned long)&start[index];
		struct tchan_channel *chan = (void *)&start[index];
		struct tchan_site *site = (void *)&start[index];

		if (number == __TCHAN_SITE_MARK) {
			site->next = table->sites;
			table->sites = site;
		} else if (number == __TCHAN_CHANNEL_MARK) {
			chan->next = table->channels;
			table->channels = chan;
		}
	}
}

/* Whether an @argument such as "(&nic_trace)" is the address of @variable. */
static bool is_address_of(const char *argument, const char *variable)
{
	static const char around[] = "() ";

	argument += strspn(argument, around);
	if (*argument++ != '&')
		return false;
	argument += strspn(argument, around);
	if (!str_has_prefix(argument, variable))
		return false;
	argument += strlen(variable);
	return !argument[strspn(argument, around)];
}

/* Returns the one channel of @table that @argument names, or NULL. Two files may use one name. */
static const struct tchan_channel *named_in(const struct tchan_site_table *table,
					    const char *argument)
{
	const struct tchan_channel *chan, *found = NULL;

	for (chan = table->channels; chan; chan = chan->next) {
		if (!is_address_of(argument, chan->variable))
			continue;
		if (found)
			return NULL;
		found = chan;
	}
	return found;
}

/* A pointer is taken for the module's channel or an instance of it, if it has only one. */
static const struct tchan_channel *origin_of(const struct tchan_site_table *table,
					     const char *argument)
{
	const struct tchan_channel *found = named_in(table, argument);
	const struct tchan_site_table *other;

	tchan_for_each_table(other)
		if (other->module != THIS_MODULE)
			found = found ?: named_in(other, argument);
	if (!found && table->channels && !table->channels->next)
		return table->channels;
	return found;
}

bool tchan_site_table_fill(struct tchan_site_table *table, const struct module *module)
{
	struct tchan_site *site;

	table->module = module;
	find_marks(table);
	tchan_for_each_site(site, table) {
		struct __tchan_gate *gate = tchan_gate_of(site);

		if (gate)
			gate->origin = origin_of(table, gate->channel);
	}
	return table->sites || table->channels;
}

struct tchan_site_table *tchan_site_table_at(const void *address)
{
	struct tchan_site_table *table;

	tchan_for_each_table(table)
		if (within_module((unsigned long)address, table->module))
			return table;
	return NULL;
}

void tchan_site_tables_visit(tchan_site_fn visit, void *data)
{
	const struct tchan_site_table *table;
	struct tchan_site *site;

	tchan_for_each_table(table)
		tchan_for_each_site(site, table)
			visit(site, data);
}

bool tchan_site_is_for(const struct tchan_site_table *table, const struct tchan_site *site,
		       const struct tchan_core *core)
{
	const struct tchan_channel *origin = tchan_gate_of(site)->origin;

	lockdep_assert_held(&tchan_channels_lock);
	if (!core->driver)
		return false;
	return origin ? origin == core->origin :
			within_module((unsigned long)core->origin, table->module);
}

void tchan_site_levels(const struct tchan_core *core, u16 *levels)
{
	const struct tchan_site_table *table;
	const struct tchan_site *site;
	unsigned int bit;

	memset(levels, 0, TCHAN_MAX_GROUPS * sizeof(*levels));
	tchan_for_each_table(table) {
		tchan_for_each_site(site, table) {
			u64 mask = tchan_site_has_fixed_groups(site) ? site->mask : U64_MAX;

			/* What a user has switched by itself, no level can hide. */
			if (site->level < TCHAN_ERR || site->level > TCHAN_VERBOSE ||
			    !tchan_gate_of(site) || READ_ONCE(site->control->state) ||
			    !tchan_site_is_for(table, site, core))
				continue;
			for (bit = 0; mask; bit++, mask >>= 1)
				levels[bit] |= (mask & 1) << site->level;
		}
	}
}
