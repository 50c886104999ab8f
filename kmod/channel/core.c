// SPDX-License-Identifier: GPL-2.0
#include <linux/percpu.h>
#include <linux/rculist.h>
#include <linux/slab.h>

#include "core.h"

LIST_HEAD(tchan_channels);
DEFINE_MUTEX(tchan_channels_lock);	/* see core.h */
BLOCKING_NOTIFIER_HEAD(tchan_channel_notifier);

u64 tchan_setting_in_force(const struct tchan_core *core, enum tchan_setting_id id)
{
	switch (id) {
	case TCHAN_SETTING_MASK:
		return tchan_own_setting(core, id) | READ_ONCE(core->claimed.mask);
	case TCHAN_SETTING_LEVEL:
		return max_t(u64, tchan_own_setting(core, id), READ_ONCE(core->claimed.level));
	case TCHAN_SETTING_SIZE:
		if (READ_ONCE(core->dormant))
			return (u64)READ_ONCE(core->own_blocks) * TCHAN_BLOCK_SIZE;
		return (u64)READ_ONCE(core->nr_blocks) * TCHAN_BLOCK_SIZE;
	default:
		return tchan_own_setting(core, id);
	}
}

struct tchan_core *tchan_core_find(const char *name)
{
	struct tchan_core *core;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (!core->retired && !strcmp(core->name, name))
			return core;
	return NULL;
}

int tchan_core_add(struct tchan_core *core)
{
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	err = notifier_to_errno(blocking_notifier_call_chain_robust(&tchan_channel_notifier,
								    TCHAN_CHANNEL_SHOW,
								    TCHAN_CHANNEL_HIDE, core));
	if (err)
		return err;
	down_write(&tchan_rings_lock);
	/* A panic may stop this CPU here, and walk the list. */
	list_add_tail_rcu(&core->link, &tchan_channels);
	up_write(&tchan_rings_lock);
	return 0;
}

void tchan_core_retire(struct tchan_core *core)
{
	lockdep_assert_held(&tchan_channels_lock);
	if (!core->retired)
		blocking_notifier_call_chain(&tchan_channel_notifier, TCHAN_CHANNEL_HIDE, core);
	core->retired = true;
}

static void release_core(struct kref *kref)
{
	struct tchan_core *core = container_of(kref, struct tchan_core, kref);

	free_percpu(core->percpu);
	kfree(core->definition);
	kfree(core);
}

void tchan_core_put(struct tchan_core *core)
{
	kref_put(&core->kref, release_core);
}
