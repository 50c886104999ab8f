// SPDX-License-Identifier: GPL-2.0
/* The life of a channel: registered, left by its driver, taken up again or evicted. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <linux/percpu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "memory/pool.h"
#include "memory/run.h"
#include "ring/ring_change.h"
#include "channel.h"
#include "control.h"
#include "definition.h"
#include "pending.h"
#include "sizing.h"
#include "storage.h"

#define DEFAULT_SIZE	SZ_64K

/* Bounds what hot-plugged devices leave behind, long before max_mem would. */
#define MAX_DRIVERLESS	128

LIST_HEAD(tchan_channels);
DEFINE_MUTEX(tchan_channels_lock);	/* see channel.h */
DECLARE_RWSEM(tchan_rings_lock);
BLOCKING_NOTIFIER_HEAD(tchan_channel_notifier);

static u32 last_id;
static u64 last_departure;

/* False if the recorder could not start. Drivers then load all the same. */
static bool started;

static void release_state(struct kref *kref)
{
	struct tchan_state *state = container_of(kref, struct tchan_state, kref);

	free_percpu(state->writers);
	kfree(state->definition);
	kfree(state);
}

void tchan_channel_put(struct tchan_state *state)
{
	kref_put(&state->kref, release_state);
}

static int show(struct tchan_state *state)
{
	return notifier_to_errno(blocking_notifier_call_chain_robust(&tchan_channel_notifier,
								     TCHAN_CHANNEL_SHOW,
								     TCHAN_CHANNEL_HIDE, state));
}

static void retire(struct tchan_state *state)
{
	if (!state->retired)
		blocking_notifier_call_chain(&tchan_channel_notifier, TCHAN_CHANNEL_HIDE, state);
	state->retired = true;
}

/* Returns the number of records that went with it. */
static u64 remove_state(struct tchan_state *state)
{
	u64 records;

	retire(state);
	cond_synchronize_rcu(state->grace_period);

	down_write(&tchan_rings_lock);
	records = tchan_storage_release(state);
	list_del(&state->link);
	state->evicted = true;
	up_write(&tchan_rings_lock);
	tchan_channel_put(state);
	return records;
}

void tchan_channel_evict(struct tchan_state *state)
{
	if (state->unnamed)
		tchan_run_count_unnamed(-1);
	tchan_run_count_eviction(remove_state(state));
}

static void complete_rings(struct work_struct *work)
{
	struct tchan_state *state;

	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(state)
		if (state->driver && state->nr_blocks)
			tchan_size_provide(state, tchan_own_size(state));
	mutex_unlock(&tchan_channels_lock);
}

static DECLARE_WORK(new_cpu_work, complete_rings);

struct tchan_state *tchan_channel_find(const char *name)
{
	struct tchan_state *state;

	tchan_for_each_channel(state)
		if (!state->retired && !strcmp(state->name, name))
			return state;
	return NULL;
}

static int make_room_in_list(void)
{
	const struct tchan_evictable found = tchan_find_evictable();
	const struct tchan_state *state;
	unsigned int count = 0;

	tchan_for_each_channel(state)
		count++;
	if (count < TCHAN_MAX_CHANNELS && found.count < MAX_DRIVERLESS)
		return 0;
	if (!found.oldest)
		return -ENOSPC;
	tchan_channel_evict(found.oldest);
	return 0;
}

static struct tchan_state *new_state(const struct tchan_channel *chan)
{
	struct tchan_state *state = kzalloc(sizeof(*state), GFP_KERNEL);
	unsigned int cpu;

	if (!state)
		return NULL;
	kref_init(&state->kref);
	state->id = ++last_id;
	state->builtin = within_module((unsigned long)chan, THIS_MODULE);
	state->vital = state->builtin && chan->flags & TCHAN_IGNORE_FREEZE;
	state->writers = alloc_percpu(struct tchan_writer);
	if (!state->writers || tchan_definition_create(state, chan)) {
		tchan_channel_put(state);
		return NULL;
	}
	for_each_possible_cpu(cpu)
		tchan_writer_init(per_cpu_ptr(state->writers, cpu), state->id, tchan_run_number());
	return state;
}

/* @predecessor, if any, has the same name and other groups. Its records need those. */
static struct tchan_state *add_state(const struct tchan_channel *chan,
				     struct tchan_state *predecessor, u64 *bytes)
{
	struct tchan_state *state = new_state(chan);
	int err;

	if (!state)
		return ERR_PTR(-ENOMEM);
	if (predecessor) {
		retire(predecessor);
		tchan_control_inherit(state, predecessor);
		state->size_chosen = predecessor->size_chosen;
		if (state->size_chosen)
			*bytes = tchan_own_size(predecessor);
	}

	err = make_room_in_list() ?: show(state);
	if (err) {
		tchan_channel_put(state);
		return ERR_PTR(err);
	}

	down_write(&tchan_rings_lock);
	/* A panic may stop this CPU here, and walk the list. */
	list_add_tail_rcu(&state->link, &tchan_channels);
	up_write(&tchan_rings_lock);
	return state;
}

static int register_locked(struct tchan_channel *chan, const struct tchan_channel *base_chan)
{
	const struct tchan_state *base = base_chan ? base_chan->state : NULL;
	struct tchan_state *state = tchan_channel_find(chan->name);
	u64 bytes = base && base->size_chosen ? tchan_own_size(base) : chan->size ?: DEFAULT_SIZE;
	const bool known = state;

	if (chan->state || (state && state->driver)) {
		pr_err("%s: already registered\n", chan->name);
		return -EEXIST;
	}
	if (!state || !tchan_definition_same_groups(state, chan))
		state = add_state(chan, state, &bytes);
	if (IS_ERR(state))
		return PTR_ERR(state);

	if (state->size_chosen && state->nr_blocks)
		bytes = tchan_own_size(state);
	tchan_size_provide(state, bytes);
	state->origin = base ? base->origin : base_chan ?: chan;
	tchan_control_attach(state, chan, base);
	if (!known)
		tchan_pending_apply(state, base);
	return 0;
}

int tchan_channel_register(struct tchan_channel *chan, const struct tchan_channel *base)
{
	int err;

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

static void leave(struct tchan_state *state)
{
	tchan_control_detach(state);
	state->departure = ++last_departure;
	state->grace_period = start_poll_synchronize_rcu();
}

void tchan_unregister(struct tchan_channel *chan)
{
	if (IS_ERR_OR_NULL(chan))
		return;
	mutex_lock(&tchan_channels_lock);
	if (chan->state)
		leave(chan->state);
	mutex_unlock(&tchan_channels_lock);
}
EXPORT_SYMBOL_GPL(tchan_unregister);

/* Otherwise the next change of mask would write into the freed module. */
static int catch_leaks(struct notifier_block *block, unsigned long event, void *data)
{
	const struct module *module = data;
	struct tchan_state *state;

	if (event != MODULE_STATE_GOING)
		return NOTIFY_DONE;

	mutex_lock(&tchan_channels_lock);
	tchan_for_each_channel(state) {
		if (state->driver && within_module((unsigned long)state->origin, module)) {
			pr_warn("%s: %s left without tchan_unregister()\n", state->name,
				module->name);
			leave(state);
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
	struct tchan_state *state, *next;

	unregister_module_notifier(&leak_notifier);
	tchan_pool_preserve();
	mutex_lock(&tchan_channels_lock);
	started = false;
	list_for_each_entry_safe(state, next, &tchan_channels, link)
		remove_state(state);
	tchan_pending_clear();
	mutex_unlock(&tchan_channels_lock);
	tchan_storage_exit();
}
