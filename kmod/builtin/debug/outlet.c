// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>

#include "base/defer.h"
#include "channel/sizing.h"
#include "channel/storage.h"
#include "lifecycle/register.h"
#include "settings/choice.h"
#include "outlet.h"

/* So many channels are opened before their first message, and have the usual size. */
#define FEW		32
#define USUAL_SIZE	SZ_64K
#define SMALL_SIZE	SZ_16K

/* Half of the channels, and a quarter of max_mem, are left to drivers and tracepoints. */
#define MOST		(TCHAN_MAX_CHANNELS / 2)
#define SHARE_LEFT	4

struct own_channel {
	struct tchan_channel chan;
	char name[TCHAN_NAME_SIZE];
};

static TCHAN_DEFINE(shared, "debug",
	.groups = {
		[TCHAN_GROUP_DYNAMIC] = "dynamic",
		[TCHAN_GROUP_DRM] = "drm_core", "drm_driver", "drm_kms", "drm_prime", "drm_atomic",
		"drm_vbl", "drm_state", "drm_lease", "drm_dp", "drm_res",
	},
	.mask = BIT_ULL(TCHAN_GROUP_DRM + TCHAN_NR_DRM_GROUPS) - 1,
	.level = TCHAN_DEBUG,
	.size = USUAL_SIZE,
	.flags = TCHAN_NO_ECHO | TCHAN_NO_ERRORS);

static LIST_HEAD(outlets);
static unsigned int nr_open;

struct tchan_outlet *tchan_outlet_get(const char *module)
{
	struct tchan_outlet *outlet;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(outlet, &outlets, link)
		if (!strncmp(outlet->module, module, sizeof(outlet->module) - 1))
			goto found;

	outlet = kzalloc(sizeof(*outlet), GFP_KERNEL);
	if (!outlet)
		return NULL;
	strscpy(outlet->module, module, sizeof(outlet->module));
	list_add(&outlet->link, &outlets);
found:
	outlet->users++;
	return outlet;
}

static void close_outlet(struct tchan_outlet *outlet)
{
	if (outlet->own) {
		tchan_unregister(outlet->own);
		kfree(container_of(outlet->own, struct own_channel, chan));
		nr_open--;
	}
	outlet->own = NULL;
	outlet->wanted = false;
	outlet->refused = false;
	outlet->chosen = false;
}

void tchan_outlet_put(struct tchan_outlet *outlet)
{
	lockdep_assert_held(&tchan_choices_lock);
	if (--outlet->users)
		return;
	close_outlet(outlet);
	list_del(&outlet->link);
	kfree(outlet);
}

/* A channel that comes back has its rings already. */
static bool has_room(const struct tchan_channel *chan)
{
	const struct tchan_core *core;
	u64 bytes = chan->size;
	bool fits;

	mutex_lock(&tchan_channels_lock);
	if (shared.core && shared.core->size_chosen)
		bytes = tchan_own_size(shared.core);
	core = tchan_core_find(chan->name);
	down_read(&tchan_rings_lock);
	fits = (core && core->nr_blocks) ||
	       (u64)tchan_pool_room(false) * TCHAN_BLOCK_SIZE >=
	       bytes * cpumask_weight(&tchan_cpus) + tchan_pool_limit() / SHARE_LEFT;
	up_read(&tchan_rings_lock);
	mutex_unlock(&tchan_channels_lock);
	return fits && nr_open < MOST;
}

static struct tchan_channel *new_channel(const char *module)
{
	struct own_channel *own = kzalloc(sizeof(*own), GFP_KERNEL);

	if (!own)
		return NULL;
	snprintf(own->name, sizeof(own->name), "%s.%s", shared.name, module);
	own->chan.name = own->name;
	memcpy(own->chan.groups, shared.groups, sizeof(shared.groups));
	own->chan.mask = shared.mask;
	own->chan.level = shared.level;
	own->chan.flags = shared.flags;
	own->chan.size = nr_open < FEW ? USUAL_SIZE : SMALL_SIZE;
	if (has_room(&own->chan) && !tchan_channel_register(&own->chan, &shared))
		return &own->chan;
	kfree(own);
	return NULL;
}

/* Without a channel of its own the module loses nothing, so that is no trouble. */
static void open_outlet(struct tchan_outlet *outlet)
{
	struct tchan_channel *chan;

	lockdep_assert_held(&tchan_choices_lock);
	if (outlet->own)
		return;
	chan = new_channel(outlet->module);
	nr_open += !!chan;
	outlet->refused = !chan;
	/* The channel before its use. Pairs with tchan_outlet_channel(). */
	smp_store_release(&outlet->own, chan);
}

static void open_wanted(struct work_struct *work)
{
	struct tchan_outlet *outlet;

	mutex_lock(&tchan_choices_lock);
	list_for_each_entry(outlet, &outlets, link)
		if (READ_ONCE(outlet->wanted) && !outlet->refused)
			open_outlet(outlet);
	mutex_unlock(&tchan_choices_lock);
}

static TCHAN_DEFERRAL(opening, open_wanted);

const struct tchan_channel *tchan_outlet_ask(struct tchan_outlet *outlet)
{
	if (!READ_ONCE(outlet->wanted)) {
		WRITE_ONCE(outlet->wanted, true);
		if (!tchan_defer(&opening))
			WRITE_ONCE(outlet->wanted, false);
	}
	return &shared;
}

void tchan_outlets_open_few(void)
{
	struct tchan_outlet *outlet;
	unsigned int count = 0;

	list_for_each_entry(outlet, &outlets, link)
		count += outlet->chosen && !outlet->own;
	list_for_each_entry(outlet, &outlets, link) {
		if (outlet->chosen && count <= FEW)
			open_outlet(outlet);
		/* The next choice is judged by the modules that it adds. */
		outlet->chosen = false;
	}
}

void tchan_outlets_start(void)
{
	if (!shared.core)
		tchan_register(&shared);
}

void tchan_outlets_stop(void)
{
	struct tchan_outlet *outlet;

	list_for_each_entry(outlet, &outlets, link)
		close_outlet(outlet);
	tchan_unregister(&shared);
}

void tchan_outlets_exit(void)
{
	tchan_defer_cancel(&opening);
}
