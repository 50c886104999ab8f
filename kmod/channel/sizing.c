// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "memory/pool.h"
#include "ring/ring.h"
#include "sizing.h"
#include "storage.h"

static bool may_give_way(const struct tchan_core *core, const struct tchan_core *needy,
			 bool only_reserved)
{
	return !core->driver && !core->spared && core != needy &&
	       (core->reserved || !only_reserved);
}

static struct tchan_evictable find_evictable(const struct tchan_core *needy, bool only_reserved)
{
	struct tchan_evictable found = {};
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

struct tchan_evictable tchan_find_evictable(void)
{
	return find_evictable(NULL, false);
}

static size_t evictable_blocks(const struct tchan_core *needy, bool only_reserved)
{
	const struct tchan_core *core;
	size_t blocks = 0;

	tchan_for_each_channel(core)
		if (may_give_way(core, needy, only_reserved))
			blocks += tchan_storage_blocks(core);
	return blocks;
}

/* Evicts nothing unless that gives @core enough. */
static bool make_room(const struct tchan_core *core, u32 nr_blocks, bool reserved)
{
	size_t missing;

	while ((missing = tchan_storage_missing(core, nr_blocks, reserved))) {
		if (evictable_blocks(core, reserved) < missing)
			return false;
		tchan_channel_evict(find_evictable(core, reserved).oldest);
	}
	return true;
}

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

static bool spared_fit(u64 bytes, bool shrunk, bool reserved)
{
	const struct tchan_core *core;
	long needed = 0;

	tchan_for_each_channel(core) {
		long growth;

		if (!core->spared || (reserved && !core->reserved))
			continue;
		growth = (long)max(tchan_size_blocks(bytes), core->claimed.blocks) *
			 cpumask_weight(&tchan_cpus) - tchan_storage_blocks(core);
		needed += shrunk ? growth : max(growth, 0L);
	}
	down_read(&tchan_rings_lock);
	needed -= tchan_pool_room(reserved);
	up_read(&tchan_rings_lock);
	return needed <= (long)evictable_blocks(NULL, reserved);
}

int tchan_size_check_spared(u64 bytes, bool shrunk)
{
	if (is_too_large(bytes))
		return -ERANGE;
	if (!spared_fit(bytes, shrunk, true))
		return -EDQUOT;
	return spared_fit(bytes, shrunk, false) ? 0 : -ENOSPC;
}

int tchan_size_set(struct tchan_core *core, u64 bytes)
{
	bool reserved = core->reserved;
	u32 nr_blocks;
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	if (is_too_large(bytes))
		return -ERANGE;
	nr_blocks = max(tchan_size_blocks(bytes), core->claimed.blocks);

	/* Where a channel is kept is settled with its first rings. */
	if (!core->nr_blocks)
		reserved = make_room(core, nr_blocks, true);
	if (!make_room(core, nr_blocks, reserved)) {
		/* A late CPU may go elsewhere. A resize must not quietly cost a crash's history. */
		if (!reserved || nr_blocks != core->nr_blocks ||
		    !make_room(core, nr_blocks, false))
			return reserved ? -EDQUOT : -ENOSPC;
		reserved = false;
	}
	err = tchan_storage_resize(core, nr_blocks, reserved);
	if (!err)
		core->own_blocks = tchan_size_blocks(bytes);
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

	if (!err)
		return;
	tchan_storage_make_do(core);
	if (!core->vital)
		pr_warn_ratelimited("%s: %s; a CPU without a ring counts its records as lost\n",
				    core->name, tchan_size_error(err));
}

void tchan_size_claim(struct tchan_core *core, u32 blocks)
{
	const u32 old = core->claimed.blocks;

	if (blocks == old || !core->own_blocks || core->evicted ||
	    (blocks > old && tchan_storage_missing(core, blocks, core->reserved)))
		return;
	core->claimed.blocks = blocks;
	if (tchan_size_set(core, tchan_own_size(core)) && blocks > old)
		core->claimed.blocks = old;
}
