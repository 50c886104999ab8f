// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/slab.h>

#include "channel/definition.h"
#include "channel/evict.h"
#include "channel/gate.h"
#include "channel/sizing.h"
#include "channel/storage.h"
#include "memory/run.h"
#include "ring/ring_change.h"
#include "settings/pending.h"
#include "settings/rule.h"
#include "settings/settings.h"
#include "settings/trigger_list.h"
#include "register.h"

#define DEFAULT_SIZE	SZ_64K

BLOCKING_NOTIFIER_HEAD(tchan_leave_notifier);

static u32 last_id;
static u64 last_departure;

/* False if the recorder could not start. Drivers then load all the same. */
static bool started;

/* A CPU has come online for the first time. Its rings may need room that has to be made. */
static void complete_rings(struct work_struct *work)
{
	struct tchan_core *core;

	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (core->driver && core->nr_blocks)
			tchan_size_provide(core, tchan_own_size(core));
	mutex_unlock(&tchan_channels_lock);
}

static DECLARE_WORK(new_cpu_work, complete_rings);

static struct tchan_core *new_core(const struct tchan_channel *chan)
{
	struct tchan_core *core = kzalloc(sizeof(*core), GFP_KERNEL);
	unsigned int cpu;

	if (!core)
		return NULL;
	kref_init(&core->kref);
	core->id = ++last_id;
	core->builtin = within_module((unsigned long)chan, THIS_MODULE);
	core->vital = core->builtin && chan->flags & TCHAN_IGNORE_FREEZE;
	core->has_errors = !(chan->flags & TCHAN_NO_ERRORS);
	/* Such a channel writes only from hooks, and wakes before it attaches the first. */
	core->dormant = core->builtin && chan->changed;
	core->percpu = alloc_percpu(struct tchan_percpu);
	if (!core->percpu || tchan_definition_create(core, chan)) {
		tchan_core_put(core);
		return NULL;
	}
	for_each_possible_cpu(cpu)
		tchan_percpu_init(per_cpu_ptr(core->percpu, cpu), core->id, tchan_run_number());
	return core;
}

/* @predecessor, if any, has the same name and other groups. It stays for its records. */
static struct tchan_core *add_core(const struct tchan_channel *chan,
				   struct tchan_core *predecessor, u64 *bytes)
{
	struct tchan_core *core = new_core(chan);
	int err;

	if (!core)
		return ERR_PTR(-ENOMEM);
	if (predecessor) {
		tchan_core_retire(predecessor);
		tchan_settings_inherit(core, predecessor);
		core->size_chosen = predecessor->size_chosen;
		if (core->size_chosen)
			*bytes = tchan_own_size(predecessor);
	}

	err = tchan_evict_for_new_channel() ?: tchan_core_add(core);
	if (err) {
		tchan_core_put(core);
		return ERR_PTR(err);
	}
	return core;
}

static int register_locked(struct tchan_channel *chan, const struct tchan_channel *base_chan)
{
	const struct tchan_core *base = base_chan ? base_chan->core : NULL;
	struct tchan_core *core = tchan_core_find(chan->name);
	u64 bytes = base && base->size_chosen ? tchan_own_size(base) : chan->size ?: DEFAULT_SIZE;
	u64 defaults[TCHAN_NR_SWITCHES];
	const bool known = core;

	lockdep_assert_held(&tchan_channels_lock);
	if (chan->core || (core && core->driver)) {
		pr_err("%s: already registered\n", chan->name);
		return -EEXIST;
	}
	if (!core || !tchan_definition_same_groups(core, chan->groups))
		core = add_core(chan, core, &bytes);
	if (IS_ERR(core))
		return PTR_ERR(core);

	if (core->size_chosen && core->nr_blocks)
		bytes = tchan_own_size(core);
	tchan_rules_provide(core, base, bytes);
	core->origin = base ? base->origin : base_chan ?: chan;
	tchan_settings_of_driver(core, chan, defaults);
	tchan_pending_edit_defaults(core, defaults);
	tchan_settings_reset(core, defaults, base);
	tchan_rules_switch(core, base, chan);
	tchan_triggers_welcome(core);
	tchan_gates_attach(core, chan);
	if (!known)
		tchan_pending_choose(core, base);
	return 0;
}

int tchan_channel_register(struct tchan_channel *chan, const struct tchan_channel *base)
{
	int err;

	might_sleep();
	if (IS_ERR_OR_NULL(chan) || !tchan_definition_valid(chan))
		return -EINVAL;
	mutex_lock(&tchan_channels_lock);
	err = started ? register_locked(chan, base) : -ENODEV;
	mutex_unlock(&tchan_channels_lock);
	return err;
}

static const char *why_untraced(int err)
{
	switch (err) {
	case -ENOSPC:
		return "there are " __stringify(TCHAN_MAX_CHANNELS) " channels already";
	case -ENODEV:
		return "the recorder could not start";
	case -EEXIST:
		return "its name is in use";
	case -ENAMETOOLONG:
		return "its name is too long";
	case -EINVAL:
		return "its definition is not valid";
	default:
		return "memory is short";
	}
}

void tchan_channel_untraced(const char *name, int err)
{
	tchan_run_count_untraced();
	pr_warn_ratelimited("%s stays untraced: %s\n", name, why_untraced(err));
}

int tchan_register(struct tchan_channel *chan)
{
	const int err = tchan_channel_register(chan, NULL);

	/* Only the driver's own mistakes are its business. */
	if (!err || err == -EINVAL || err == -EEXIST)
		return err;
	tchan_channel_untraced(chan->name, err);
	return 0;
}
EXPORT_SYMBOL_GPL(tchan_register);

static void leave(struct tchan_core *core)
{
	blocking_notifier_call_chain(&tchan_leave_notifier, 0, core);
	tchan_gates_detach(core);
	core->departure = ++last_departure;
	core->grace_period = start_poll_synchronize_rcu();
}

void tchan_unregister(struct tchan_channel *chan)
{
	if (IS_ERR_OR_NULL(chan))
		return;
	might_sleep();
	mutex_lock(&tchan_channels_lock);
	if (chan->core)
		leave(chan->core);
	mutex_unlock(&tchan_channels_lock);
}
EXPORT_SYMBOL_GPL(tchan_unregister);

/* Unregisters what a module has forgotten. Else the next change of mask would write into it. */
static int catch_leaks(struct notifier_block *block, unsigned long event, void *data)
{
	const struct module *module = data;
	struct tchan_core *core;

	if (event != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(core) {
		if (core->driver && within_module((unsigned long)core->origin, module)) {
			pr_warn("%s: %s left without tchan_unregister()\n", core->name,
				module->name);
			leave(core);
		}
	}
	mutex_unlock(&tchan_channels_lock);
	return NOTIFY_OK;
}

static struct notifier_block leak_notifier = { .notifier_call = catch_leaks };

int tchan_channel_init(void)
{
	const int err = tchan_storage_init(&new_cpu_work);

	if (err)
		return err;
	register_module_notifier(&leak_notifier);
	started = true;
	return 0;
}

void tchan_channel_exit(void)
{
	unregister_module_notifier(&leak_notifier);
	tchan_pool_preserve();
	mutex_lock(&tchan_channels_lock);
	started = false;
	tchan_remove_all_channels();
	mutex_unlock(&tchan_channels_lock);
	tchan_storage_exit();
}
