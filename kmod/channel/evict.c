// SPDX-License-Identifier: GPL-2.0
#include <linux/rcupdate.h>

#include "memory/run.h"
#include "evict.h"
#include "storage.h"

/* Bounds what hot-plugged devices leave behind, long before max_mem would. */
#define MAX_DRIVERLESS	128

/* The channels that may give way. */
struct evictable {
	struct tchan_core *oldest;
	unsigned int count;
};

/* Returns the number of records that went with it. */
static u64 remove_core(struct tchan_core *core)
{
	u64 records;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_core_retire(core);
	cond_synchronize_rcu(core->grace_period);

	down_write(&tchan_rings_lock);
	records = tchan_storage_release(core);
	list_del(&core->link);
	core->evicted = true;
	up_write(&tchan_rings_lock);
	tchan_core_put(core);
	return records;
}

static void evict(struct tchan_core *core)
{
	if (core->unnamed)
		tchan_run_count_unnamed(-1);
	tchan_run_count_eviction(remove_core(core));
}

static bool may_give_way(const struct tchan_core *core, const struct tchan_core *needy,
			 bool only_reserved)
{
	return !core->driver && !core->spared && core != needy &&
	       (core->reserved || !only_reserved);
}

static struct evictable find_evictable(const struct tchan_core *needy, bool only_reserved)
{
	struct evictable found = {};
	struct tchan_core *core;

	tchan_for_each_channel(core) {
		if (!may_give_way(core, needy, only_reserved))
			continue;
		found.count++;
		if (!found.oldest || core->departure < found.oldest->departure)
			found.oldest = core;
	}
	return found;
}

static size_t evictable_blocks(const struct tchan_core *needy, bool only_reserved)
{
	const struct tchan_core *core;
	size_t blocks = 0;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (may_give_way(core, needy, only_reserved))
			blocks += tchan_storage_blocks(core);
	return blocks;
}

size_t tchan_evictable_blocks(bool only_reserved)
{
	return evictable_blocks(NULL, only_reserved);
}

bool tchan_evict_for_rings(const struct tchan_core *needy, u32 nr_blocks, bool reserved)
{
	size_t missing;

	while ((missing = tchan_storage_missing(needy, nr_blocks, reserved))) {
		if (evictable_blocks(needy, reserved) < missing)
			return false;
		evict(find_evictable(needy, reserved).oldest);
	}
	return true;
}

int tchan_evict_for_new_channel(void)
{
	const struct evictable found = find_evictable(NULL, false);
	const struct tchan_core *core;
	unsigned int count = 0;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core)
		count++;
	if (count < TCHAN_MAX_CHANNELS && found.count < MAX_DRIVERLESS)
		return 0;
	if (!found.oldest)
		return -ENOSPC;
	evict(found.oldest);
	return 0;
}

void tchan_remove_all_channels(void)
{
	struct tchan_core *core, *next;

	list_for_each_entry_safe(core, next, &tchan_channels, link)
		remove_core(core);
}
