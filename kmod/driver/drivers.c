// SPDX-License-Identifier: GPL-2.0
/* Such a module depends on ours, so it cannot have loaded before us. */
#include <linux/slab.h>

#include "base/trouble.h"
#include "drivers.h"
#include "limit.h"
#include "names.h"
#include "port_channel.h"
#include "switch.h"

static void add_module(const struct module *module)
{
	struct tchan_site_table *table = kzalloc(sizeof(*table), GFP_KERNEL);

	lockdep_assert_held(&tchan_choices_lock);
	if (!table)
		tchan_trouble("memory is short, so any call sites of %s have no switch",
			      module->name);
	if (!table || !tchan_site_table_fill(table, module)) {
		kfree(table);
		return;
	}
	tchan_names_expand(table);
	tchan_limits_adopt(table);
	mutex_lock(&tchan_channels_lock);
	list_add_tail(&table->link, &tchan_site_tables);
	mutex_unlock(&tchan_channels_lock);
	tchan_port_open(table);
	tchan_switches_follow(table);
}

/* Another module may have taken one of this one's channels for its own by the name alone. */
static void forget_channels(struct tchan_site *site, void *module)
{
	struct __tchan_gate *gate = tchan_gate_of(site);

	if (gate && within_module((unsigned long)gate->origin, module))
		gate->origin = NULL;
}

static void remove_table(struct tchan_site_table *table)
{
	lockdep_assert_held(&tchan_choices_lock);
	tchan_port_close(table);
	mutex_lock(&tchan_channels_lock);
	list_del(&table->link);
	tchan_site_tables_visit(forget_channels, (void *)table->module);
	mutex_unlock(&tchan_channels_lock);
	tchan_names_free(table);
	kfree(table);
}

/* Taking the lock when a module is live keeps its init text while a key in it is switched. */
static int module_changed(struct notifier_block *block, unsigned long event, void *module)
{
	struct tchan_site_table *table;

	mutex_lock(&tchan_choices_lock);
	/* A struct module lies in its module's data. */
	table = tchan_site_table_at(module);
	if (event == MODULE_STATE_COMING)
		add_module(module);
	else if (event == MODULE_STATE_GOING && table)
		remove_table(table);
	mutex_unlock(&tchan_choices_lock);
	return NOTIFY_OK;
}

/* It runs after the notifier that readies a module's static keys, and before builtin/debug's. */
static struct notifier_block module_notifier = { .notifier_call = module_changed };

static int walk(tchan_candidate_fn visit, void *data)
{
	const struct tchan_site_table *table;
	int result = 0;

	tchan_for_each_table(table)
		result = result ?: tchan_switches_walk(table, visit, data);
	return result;
}

static void follow(void)
{
	const struct tchan_site_table *table;

	tchan_for_each_table(table)
		tchan_switches_follow(table);
}

static struct tchan_chooser chooser = {
	.kind = TCHAN_CHOOSE_SITES,
	.walk = walk,
	.follow = follow,
};

int tchan_drivers_init(void)
{
	mutex_lock(&tchan_choices_lock);
	add_module(THIS_MODULE);
	mutex_unlock(&tchan_choices_lock);
	tchan_chooser_add(&chooser);
	return register_module_notifier(&module_notifier);
}

void tchan_drivers_exit(void)
{
	struct tchan_site_table *table, *next;

	unregister_module_notifier(&module_notifier);
	tchan_chooser_remove(&chooser);
	mutex_lock(&tchan_choices_lock);
	list_for_each_entry_safe(table, next, &tchan_site_tables, link)
		remove_table(table);
	tchan_ports_forget(NULL);
	mutex_unlock(&tchan_choices_lock);
}
