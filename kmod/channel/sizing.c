// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "base/trouble.h"
#include "memory/pool.h"
#include "ring/ring.h"
#include "evict.h"
#include "sizing.h"
#include "storage.h"

u32 tchan_size_blocks(u64 bytes)
{
	return max_t(u32, DIV_ROUND_UP(bytes, TCHAN_BLOCK_SIZE), TCHAN_RING_MIN_BLOCKS);
}

static bool is_too_large(u64 bytes)
{
	return bytes > TCHAN_RING_MAX_BLOCKS * TCHAN_BLOCK_SIZE;
}

int tchan_size_check(u64 bytes)
{
	if (is_too_large(bytes))
		return -ERANGE;
	return (u64)tchan_size_blocks(bytes) * cpumask_weight(&tchan_cpus) >
	       tchan_pool_limit() / TCHAN_BLOCK_SIZE ? -ENOSPC : 0;
}

/* A dormant channel is held to the room that it would need if it were switched on now. */
static bool needs_room(const struct tchan_core *core, bool reserved)
{
	if (!core->dormant)
		return !reserved || core->reserved;
	return tchan_size_blocks(core->wanted_size) > core->own_blocks &&
	       (!reserved || !tchan_storage_missing(core, core->own_blocks, true));
}

static bool spared_fit(bool shrunk, bool reserved)
{
	const struct tchan_core *core;
	long needed = 0;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core) {
		long growth;

		if (!core->spared || !core->wanted_size || !needs_room(core, reserved))
			continue;
		growth = (long)max(tchan_size_blocks(core->wanted_size), core->claimed.blocks) *
			 cpumask_weight(&tchan_cpus) - tchan_storage_blocks(core);
		needed += shrunk ? growth : max(growth, 0L);
	}
	down_read(&tchan_rings_lock);
	needed -= tchan_pool_room(reserved);
	up_read(&tchan_rings_lock);
	return needed <= (long)tchan_evictable_blocks(reserved);
}

int tchan_size_check_spared(bool shrunk)
{
	const struct tchan_core *core;

	tchan_for_each_channel(core)
		if (core->spared && is_too_large(core->wanted_size))
			return -ERANGE;
	if (!spared_fit(shrunk, true))
		return -EDQUOT;
	return spared_fit(shrunk, false) ? 0 : -ENOSPC;
}

static int resize(struct tchan_core *core, u64 bytes)
{
	const u32 nr_blocks = max(tchan_size_blocks(bytes), core->claimed.blocks);
	bool reserved = core->reserved;

	/* Whether a channel is in reserved RAM is settled when it gets its first rings. */
	if (!core->nr_blocks)
		reserved = tchan_evict_for_rings(core, nr_blocks, true);
	if (!tchan_evict_for_rings(core, nr_blocks, reserved)) {
		/*
		 * The ring of a CPU that came online late may go to ordinary memory. A resize
		 * may not, since the channel would then quietly stop surviving a crash.
		 */
		if (!reserved || nr_blocks != core->nr_blocks ||
		    !tchan_evict_for_rings(core, nr_blocks, false))
			return reserved ? -EDQUOT : -ENOSPC;
		reserved = false;
	}
	return tchan_storage_resize(core, nr_blocks, reserved);
}

int tchan_size_set(struct tchan_core *core, u64 bytes)
{
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	if (is_too_large(bytes))
		return -ERANGE;
	err = core->dormant ? 0 : resize(core, bytes);
	if (!err)
		WRITE_ONCE(core->own_blocks, tchan_size_blocks(bytes));
	return err;
}

const char *tchan_size_error(int err)
{
	switch (err) {
	case -ERANGE:
		return "a ring holds at most 64M";
	case -ENOSPC:
		return "rings of that size would exceed max_mem";
	case -EDQUOT:
		return "rings of that size would not fit in reserved RAM, or exceed max_mem";
	case -EBUSY:
		return "a CPU stayed in the middle of a record; try again";
	default:
		return "out of memory for the rings";
	}
}

void tchan_size_provide(struct tchan_core *core, u64 bytes)
{
	const int err = tchan_size_set(core, bytes);

	if (err || core->dormant)
		tchan_storage_make_do(core);
	if (err && !core->vital)
		pr_warn_ratelimited("%s: %s; a CPU without a ring counts its records as lost\n",
				    core->name, tchan_size_error(err));
}

/* Someone who switches a channel on to look into a driver must not lose that driver's history. */
static int take_free_rings(struct tchan_core *core, u32 blocks)
{
	const bool reserved = !tchan_storage_missing(core, blocks, true);
	int err = -ENOSPC;

	if (reserved || !tchan_storage_missing(core, blocks, false))
		err = tchan_storage_resize(core, blocks, reserved);
	if (!err)
		WRITE_ONCE(core->own_blocks, blocks);
	return err;
}

void tchan_size_wake(struct tchan_core *core)
{
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	if (!core->dormant)
		return;
	WRITE_ONCE(core->dormant, false);
	err = take_free_rings(core, core->own_blocks);
	if (!err)
		return;

	/* Other channels have had the room meanwhile, and that must not leave this one useless. */
	tchan_trouble("%s gets the smallest rings: %s", core->name, tchan_size_error(err));
	down_write(&tchan_rings_lock);
	tchan_pool_overdraw(TCHAN_RING_MIN_BLOCKS * cpumask_weight(&tchan_cpus));
	up_write(&tchan_rings_lock);
	if (take_free_rings(core, TCHAN_RING_MIN_BLOCKS))
		tchan_storage_make_do(core);
}

void tchan_size_claim(struct tchan_core *core, u32 blocks)
{
	const u32 old = core->claimed.blocks;

	lockdep_assert_held(&tchan_channels_lock);
	if (blocks)
		tchan_size_wake(core);
	if (blocks == old || !core->own_blocks || core->evicted ||
	    (blocks > old && tchan_storage_missing(core, blocks, core->reserved)))
		return;
	core->claimed.blocks = blocks;
	if (tchan_size_set(core, tchan_own_size(core)) && blocks > old)
		core->claimed.blocks = old;
}
