// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/xarray.h>

#include "channel/gate.h"
#include "channel/sizing.h"
#include "claim.h"

struct entry {
	struct tchan_core *core;
	struct tchan_claim claim;
};

/* The claims by port id. This changes under tchan_channels_lock. */
static DEFINE_XARRAY(entries);

static bool is_on_by_itself(const struct tchan_core *core)
{
	return tchan_own_setting(core, TCHAN_SETTING_MASK) &&
	       tchan_own_setting(core, TCHAN_SETTING_LEVEL) >= TCHAN_INFO;
}

/* The lowest that anybody wants is recorded. Each reader leaves out what is below its own. */
static u64 lowest_wanted(unsigned int index, u64 unclaimed)
{
	u64 lowest = TCHAN_NOT_CLAIMED;
	const struct entry *entry;
	unsigned long portid;

	xa_for_each(&entries, portid, entry) {
		if (entry->claim.most[index] == TCHAN_NOT_CLAIMED)
			continue;
		lowest = min(lowest, entry->claim.most[index]);
		if (is_on_by_itself(entry->core))
			lowest = min(lowest, unclaimed);
	}
	return lowest == TCHAN_NOT_CLAIMED ? unclaimed : lowest;
}

void tchan_claims_update_thresholds(void)
{
	struct tchan_recorder_setting *setting;
	unsigned int i;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_recorder_setting(i, setting)
		if (setting->unclaimed_attr)
			WRITE_ONCE(setting->value, lowest_wanted(i, setting->unclaimed));
}

static void update_channel(struct tchan_core *core)
{
	struct tchan_claimed all = {};
	const struct entry *entry;
	unsigned long portid;

	xa_for_each(&entries, portid, entry) {
		if (entry->core != core)
			continue;
		all.mask |= entry->claim.least.mask;
		all.level = max(all.level, entry->claim.least.level);
		all.blocks = max(all.blocks, entry->claim.least.blocks);
	}
	/* Rings and thresholds change before a group goes on, and after it has gone off. */
	if (all.blocks > core->claimed.blocks)
		tchan_size_claim(core, all.blocks);
	if (all.mask & ~core->claimed.mask)
		tchan_claims_update_thresholds();
	WRITE_ONCE(core->claimed.mask, all.mask);
	WRITE_ONCE(core->claimed.level, all.level);
	tchan_gates_update(core);
	tchan_claims_update_thresholds();
	tchan_size_claim(core, all.blocks);
}

/* @entry has left the array, or is NULL. */
static void forget(struct entry *entry)
{
	if (!entry)
		return;
	update_channel(entry->core);
	tchan_core_put(entry->core);
	kfree(entry);
}

static int add(u32 portid, struct tchan_core *core, const struct tchan_claim *claim)
{
	const struct tchan_channel_def *def = (const void *)(core->definition + 1);
	struct entry *entry = kmalloc(sizeof(*entry), GFP_KERNEL_ACCOUNT), *old;

	if (!entry)
		return -ENOMEM;
	*entry = (struct entry){ core, *claim };
	entry->claim.least.mask &= def->groups;
	old = xa_store(&entries, portid, entry, GFP_KERNEL);
	if (xa_is_err(old)) {
		kfree(entry);
		return xa_err(old);
	}
	kref_get(&core->kref);
	update_channel(core);
	forget(old);
	return 0;
}

int tchan_claim_make(u32 portid, const char *name, const struct tchan_claim *claim)
{
	struct tchan_core *core;
	int err;

	mutex_lock(&tchan_channels_lock);
	core = tchan_core_find(name);
	err = core ? add(portid, core, claim) : -ENOENT;
	mutex_unlock(&tchan_channels_lock);
	return err;
}

void tchan_claim_drop(u32 portid)
{
	/* Every generic netlink socket that closes comes here, and must not wait for the lock. */
	if (!xa_load(&entries, portid))
		return;
	mutex_lock(&tchan_channels_lock);
	forget(xa_erase(&entries, portid));
	mutex_unlock(&tchan_channels_lock);
}

void tchan_claims_exit(void)
{
	const struct entry *entry;
	unsigned long portid;

	xa_for_each(&entries, portid, entry)
		tchan_claim_drop(portid);
	xa_destroy(&entries);
}
