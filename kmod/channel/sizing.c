// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include "memory/pool.h"
#include "ring/ring.h"
#include "sizing.h"
#include "storage.h"

static bool may_give_way(const struct tchan_state *state, const struct tchan_state *needy,
			 bool only_persistent)
{
	return !state->driver && !state->spared && state != needy &&
	       (state->persistent || !only_persistent);
}

static struct tchan_evictable find_evictable(const struct tchan_state *needy, bool only_persistent)
{
	struct tchan_evictable found = {};
	struct tchan_state *state;

	tchan_for_each_channel(state) {
		if (!may_give_way(state, needy, only_persistent))
			continue;
		found.count++;
		if (!found.oldest || state->departure < found.oldest->departure)
			found.oldest = state;
	}
	return found;
}

struct tchan_evictable tchan_find_evictable(void)
{
	return find_evictable(NULL, false);
}

static size_t evictable_blocks(const struct tchan_state *needy, bool only_persistent)
{
	const struct tchan_state *state;
	size_t blocks = 0;

	tchan_for_each_channel(state)
		if (may_give_way(state, needy, only_persistent))
			blocks += tchan_storage_blocks(state);
	return blocks;
}

/* Evicts nothing unless that gives @state enough. */
static bool make_room(const struct tchan_state *state, u32 nr_blocks, bool persistent)
{
	size_t missing;

	while ((missing = tchan_storage_missing(state, nr_blocks, persistent))) {
		if (evictable_blocks(state, persistent) < missing)
			return false;
		tchan_channel_evict(find_evictable(state, persistent).oldest);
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

static bool spared_fit(u64 bytes, bool shrunk, bool persistent)
{
	const struct tchan_state *state;
	long needed = 0;

	tchan_for_each_channel(state) {
		long growth;

		if (!state->spared || (persistent && !state->persistent))
			continue;
		growth = (long)max(tchan_size_blocks(bytes), state->claimed.blocks) *
			 cpumask_weight(&tchan_cpus) - tchan_storage_blocks(state);
		needed += shrunk ? growth : max(growth, 0L);
	}
	down_read(&tchan_rings_lock);
	needed -= tchan_pool_room(persistent);
	up_read(&tchan_rings_lock);
	return needed <= (long)evictable_blocks(NULL, persistent);
}

int tchan_size_check_spared(u64 bytes, bool shrunk)
{
	if (is_too_large(bytes))
		return -ERANGE;
	if (!spared_fit(bytes, shrunk, true))
		return -EDQUOT;
	return spared_fit(bytes, shrunk, false) ? 0 : -ENOSPC;
}

int tchan_size_set(struct tchan_state *state, u64 bytes)
{
	bool persistent = state->persistent;
	u32 nr_blocks;
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	if (is_too_large(bytes))
		return -ERANGE;
	nr_blocks = max(tchan_size_blocks(bytes), state->claimed.blocks);

	/* Where a channel is kept is settled with its first rings. */
	if (!state->nr_blocks)
		persistent = make_room(state, nr_blocks, true);
	if (!make_room(state, nr_blocks, persistent)) {
		/* A late CPU may go elsewhere. A resize must not quietly cost a crash's history. */
		if (!persistent || nr_blocks != state->nr_blocks ||
		    !make_room(state, nr_blocks, false))
			return persistent ? -EDQUOT : -ENOSPC;
		persistent = false;
	}
	err = tchan_storage_resize(state, nr_blocks, persistent);
	if (!err)
		state->own_blocks = tchan_size_blocks(bytes);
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

void tchan_size_provide(struct tchan_state *state, u64 bytes)
{
	const int err = tchan_size_set(state, bytes);

	if (!err)
		return;
	tchan_storage_make_do(state);
	if (!state->vital)
		pr_warn_ratelimited("%s: %s; a CPU without a ring counts its records as lost\n",
				    state->name, tchan_size_error(err));
}

void tchan_size_claim(struct tchan_state *state, u32 blocks)
{
	const u32 old = state->claimed.blocks;

	if (blocks == old || !state->own_blocks || state->evicted ||
	    (blocks > old && tchan_storage_missing(state, blocks, state->persistent)))
		return;
	state->claimed.blocks = blocks;
	if (tchan_size_set(state, tchan_own_size(state)) && blocks > old)
		state->claimed.blocks = old;
}
