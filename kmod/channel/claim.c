// SPDX-License-Identifier: GPL-2.0
#include <linux/slab.h>
#include <linux/xarray.h>

#include "builtin/sources.h"
#include "claim.h"
#include "settings.h"
#include "sizing.h"

struct entry {
	struct tchan_core *core;
	struct tchan_claim claim;
};

/* By port id. Like the minimum wait, it changes under tchan_channels_lock. */
static DEFINE_XARRAY(entries);
static u64 own_min_wait_ns;

static bool is_on_by_itself(const struct tchan_core *core)
{
	return tchan_settings_get(core, TCHAN_SETTING_MASK) &&
	       tchan_settings_get(core, TCHAN_SETTING_LEVEL) >= TCHAN_INFO;
}

/* The shortest that anybody wants. Each reader leaves out what is too short for itself. */
void tchan_claims_update_min_wait(void)
{
	u64 shortest = TCHAN_NO_MIN_WAIT;
	const struct entry *entry;
	unsigned long portid;

	lockdep_assert_held(&tchan_channels_lock);
	xa_for_each(&entries, portid, entry) {
		if (entry->claim.min_wait_ns == TCHAN_NO_MIN_WAIT)
			continue;
		shortest = min(shortest, entry->claim.min_wait_ns);
		if (is_on_by_itself(entry->core))
			shortest = min(shortest, own_min_wait_ns);
	}
	WRITE_ONCE(tchan_locks_min_wait_ns,
		   shortest == TCHAN_NO_MIN_WAIT ? own_min_wait_ns : shortest);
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
	/* Neither records that nobody wants nor too small a ring, in between. */
	if (all.blocks > core->claimed.blocks)
		tchan_size_claim(core, all.blocks);
	if (all.mask & ~core->claimed.mask)
		tchan_claims_update_min_wait();
	tchan_settings_claim(core, all.mask, all.level);
	tchan_claims_update_min_wait();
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

u64 tchan_own_min_wait(void)
{
	return READ_ONCE(own_min_wait_ns);
}

void tchan_own_min_wait_set(u64 ns)
{
	mutex_lock(&tchan_channels_lock);
	WRITE_ONCE(own_min_wait_ns, ns);
	tchan_claims_update_min_wait();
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
