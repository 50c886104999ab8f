// SPDX-License-Identifier: GPL-2.0
/*
 * A CPU gets its rings before it first runs, and keeps them when it goes down.
 *
 * A CPU cannot start while tchan_rings_lock is held, so nothing here needs the
 * CPU hotplug lock.
 */
#include <linux/cpuhotplug.h>
#include <linux/delay.h>
#include <linux/slab.h>
#include <linux/smp.h>

#include "memory/bank.h"
#include "memory/place.h"
#include "memory/pool.h"
#include "memory/run.h"
#include "ring/ring_change.h"
#include "ring/ring_read.h"
#include "pin.h"
#include "storage.h"

#define CHANGE_TIMEOUT	(5 * HZ)

struct cpumask tchan_cpus;

/* Unlike cpu_online_mask, these include a CPU that is on its way up or down. */
static struct cpumask running_cpus;
static enum cpuhp_state hotplug_state;
static struct work_struct *new_cpu_work;

/* What to do to one CPU's ring: replace it with @ring, or without one clear it. */
struct change {
	struct tchan_percpu *pcpu;
	struct tchan_ring *ring;
	struct tchan_ring *replaced;
	bool done;
};

static void try_change(void *data)
{
	struct change *change = data;

	if (change->ring) {
		change->done = tchan_ring_replace(change->pcpu, change->ring);
	} else {
		tchan_ring_clear(change->pcpu);
		change->done = true;
	}
}

static int make_change(unsigned int cpu, struct change *change)
{
	const unsigned long deadline = jiffies + CHANGE_TIMEOUT;

	lockdep_assert_held_write(&tchan_rings_lock);
	do {
		if (cpumask_test_cpu(cpu, &running_cpus)) {
			smp_call_function_single(cpu, try_change, change, true);
		} else {
			/* Its last writes before ours. Pairs with cpu_dead(). */
			smp_rmb();
			try_change(change);
		}
		if (change->done)
			return 0;
		usleep_range(20, 200);
	} while (time_before(jiffies, deadline));
	return -EBUSY;
}

static u32 ring_blocks(const struct tchan_percpu *pcpu)
{
	return pcpu->ring ? pcpu->ring->nr_blocks : 0;
}

size_t tchan_storage_blocks(const struct tchan_core *core)
{
	unsigned int cpu;
	size_t blocks = 0;

	lockdep_assert_held(&tchan_channels_lock);
	down_read(&tchan_rings_lock);
	for_each_cpu(cpu, &tchan_cpus)
		blocks += ring_blocks(per_cpu_ptr(core->percpu, cpu));
	up_read(&tchan_rings_lock);
	return blocks;
}

size_t tchan_storage_missing(const struct tchan_core *core, u32 nr_blocks, bool reserved)
{
	size_t needed = 0, missing;
	unsigned int cpu;

	down_read(&tchan_rings_lock);
	for_each_cpu(cpu, &tchan_cpus)
		needed += nr_blocks - min(nr_blocks, ring_blocks(per_cpu_ptr(core->percpu, cpu)));
	missing = needed - min(needed, tchan_pool_room(reserved));
	/* A refuge does not count towards max_mem, but has to survive if its rings do. */
	if (reserved && core->has_errors) {
		needed += tchan_refuge_missing(&core->refuge);
		missing = max(missing, needed - min(needed, tchan_pool_spare_pages()));
	}
	up_read(&tchan_rings_lock);
	return missing;
}

static int prepare_changes(struct tchan_core *core, struct change *changes, u32 nr_blocks,
			   bool reserved)
{
	unsigned int cpu;

	for_each_cpu(cpu, &tchan_cpus) {
		struct tchan_percpu *pcpu = per_cpu_ptr(core->percpu, cpu);

		if (ring_blocks(pcpu) == nr_blocks)
			continue;
		changes[cpu].pcpu = pcpu;
		changes[cpu].ring = tchan_ring_new(pcpu, cpu, nr_blocks, pcpu->ring ?
						   pcpu->ring->reserved : reserved);
		if (!changes[cpu].ring)
			return -ENOMEM;
	}
	return 0;
}

static int swap_rings(struct change *changes)
{
	bool any_replaced = false;
	unsigned int cpu;
	int err = 0;

	for_each_cpu(cpu, &tchan_cpus) {
		struct change *change = &changes[cpu];

		if (!change->ring)
			continue;
		change->replaced = change->pcpu->ring;
		if (!change->replaced) {
			tchan_ring_install(change->pcpu, change->ring);
			change->done = true;
			continue;
		}
		err = make_change(cpu, change);
		if (err)
			break;
		any_replaced = true;
	}
	if (any_replaced)
		synchronize_rcu();
	return err;
}

bool tchan_storage_is_reserved(const struct tchan_core *core)
{
	unsigned int cpu;

	if (core->dormant)
		return (size_t)core->own_blocks * cpumask_weight(&tchan_cpus) <=
		       tchan_pool_room(true);
	for_each_cpu(cpu, &tchan_cpus) {
		const struct tchan_ring *ring = per_cpu_ptr(core->percpu, cpu)->ring;

		if (ring && !ring->reserved)
			return false;
	}
	return core->reserved;
}

u32 tchan_storage_flags(const struct tchan_core *core)
{
	lockdep_assert_held(&tchan_rings_lock);
	/* A dormant channel has no records that a reboot could lose. */
	if (core->dormant ? !!tchan_live_bank.base : tchan_storage_is_reserved(core))
		return 0;
	/* Fatal records are pinned in reserved RAM, wherever their ring is. */
	if (core->reserved || (core->vital && tchan_live_bank.base))
		return TCHAN_CHANNEL_VOLATILE | TCHAN_CHANNEL_PARTLY;
	return TCHAN_CHANNEL_VOLATILE;
}

static void write_definition(struct tchan_chunk *page, const struct tchan_core *core, u32 flags)
{
	memcpy((u64 *)page + 1, (const u64 *)core->definition + 1,
	       core->definition->size - sizeof(u64));
	((struct tchan_channel_def *)(page + 1))->flags = flags;
	tchan_chunk_publish(page);
}

/* A recovery needs the channel's name and groups, and to know if it has all its rings. */
static void update_definition_page(struct tchan_core *core)
{
	const u32 flags = tchan_storage_flags(core);
	struct tchan_chunk *old = core->definition_page, *copy;

	if (old && core->page_flags == flags)
		return;
	copy = tchan_pool_get_page(tchan_live_bank.base);
	if (!old && core->unnamed != !copy) {
		core->unnamed = !copy;
		tchan_run_count_unnamed(copy ? -1 : 1);
	}
	/* Without a spare page, a reset right now would lose the name. A wrong flag is worse. */
	if (!copy && old) {
		tchan_pool_put_page(old);
		old = NULL;
		core->definition_page = NULL;
		copy = tchan_pool_get_page(tchan_live_bank.base);
	}
	if (!copy)
		return;
	write_definition(copy, core, flags);
	core->definition_page = copy;
	core->page_flags = flags;
	tchan_pool_put_page(old);
}

static void provide_refuge(struct tchan_core *core)
{
	if (core->has_errors && (core->nr_blocks || core->vital))
		tchan_refuge_provide(&core->refuge, core->id, core->nr_blocks,
				     core->reserved || core->vital);
}

int tchan_storage_resize(struct tchan_core *core, u32 nr_blocks, bool reserved)
{
	struct change *changes = kvcalloc(nr_cpu_ids, sizeof(*changes), GFP_KERNEL);
	unsigned int cpu;
	int err;

	lockdep_assert_held(&tchan_channels_lock);
	if (!changes)
		return -ENOMEM;

	down_write(&tchan_rings_lock);
	err = prepare_changes(core, changes, nr_blocks, reserved) ?: swap_rings(changes);
	for_each_cpu(cpu, &tchan_cpus) {
		if (!changes[cpu].done)
			tchan_ring_free(changes[cpu].ring);
		else if (changes[cpu].replaced)
			tchan_ring_free_replaced(changes[cpu].replaced);
	}
	if (!err) {
		if (!core->nr_blocks)
			core->reserved = reserved;
		WRITE_ONCE(core->nr_blocks, nr_blocks);
	}
	provide_refuge(core);
	update_definition_page(core);
	up_write(&tchan_rings_lock);
	kvfree(changes);
	return err;
}

int tchan_storage_clear(struct tchan_core *core)
{
	unsigned int cpu;
	int err = 0;

	lockdep_assert_held(&tchan_channels_lock);
	down_write(&tchan_rings_lock);
	for_each_cpu(cpu, &tchan_cpus) {
		struct change change = { .pcpu = per_cpu_ptr(core->percpu, cpu) };

		err = make_change(cpu, &change) ?: err;
	}
	tchan_pin_clear(core->id);
	tchan_refuge_clear(&core->refuge);
	up_write(&tchan_rings_lock);
	return err;
}

static bool is_only_in_refuge(const struct tchan_core *core, const struct tchan_refugee *found)
{
	struct tchan_ring *ring;

	if (!tchan_refugee_intact(found) || found->entry.cpu >= nr_cpu_ids)
		return false;
	ring = per_cpu_ptr(core->percpu, found->entry.cpu)->ring;
	return !ring || found->entry.sequence < tchan_ring_oldest(ring);
}

/* The records that its rings have lost, and its refuge still has. */
static u64 count_rescued(const struct tchan_core *core)
{
	struct tchan_refugee found;
	unsigned int i;
	u64 count = 0;

	for (i = 0; i < TCHAN_REFUGE_PAGES; i++) {
		const void *page = tchan_refuge_page(&core->refuge, i, NULL);

		found.offset = 0;
		/* Writers go on meanwhile. The check tells. */
		while (page && data_race(tchan_refugee_next(page, &found)))
			/* The same. */
			count += data_race(is_only_in_refuge(core, &found));
	}
	return count;
}

u64 tchan_storage_release(struct tchan_core *core)
{
	u64 held = count_rescued(core);
	unsigned int cpu;

	lockdep_assert_held(&tchan_channels_lock);
	lockdep_assert_held_write(&tchan_rings_lock);
	for_each_cpu(cpu, &tchan_cpus) {
		held += tchan_ring_held(per_cpu_ptr(core->percpu, cpu));
		tchan_ring_remove(per_cpu_ptr(core->percpu, cpu));
	}
	tchan_refuge_release(&core->refuge);
	tchan_pool_put_page(core->definition_page);
	return held;
}

void tchan_storage_totals(const struct tchan_core *core, struct tchan_totals *totals)
{
	unsigned int cpu;

	lockdep_assert_held(&tchan_rings_lock);
	*totals = (struct tchan_totals){};
	for_each_cpu(cpu, &tchan_cpus) {
		const struct tchan_percpu *pcpu = per_cpu_ptr(core->percpu, cpu);
		struct tchan_progress progress;
		u64 written;

		tchan_ring_progress(pcpu, &progress);
		written = progress.count.stored - pcpu->cleared.stored;
		totals->written += written;
		totals->overwritten += written - min(written, tchan_ring_held(pcpu));
		totals->refused += progress.count.refused - pcpu->cleared.refused;
	}
	totals->overwritten -= min(totals->overwritten, count_rescued(core));
}

/* These three take no lock. A task that was stopped with it has left a list that can be walked. */
void tchan_storage_park(void)
{
	const struct tchan_core *core;
	unsigned int cpu;

	tchan_for_each_channel(core) {
		for_each_cpu(cpu, &tchan_cpus) {
			struct tchan_percpu *pcpu = per_cpu_ptr(core->percpu, cpu);

			if (pcpu->ring && pcpu->ring->reserved)
				tchan_ring_park(pcpu);
		}
	}
}

void tchan_storage_unpark(void)
{
	const struct tchan_core *core;
	unsigned int cpu;

	tchan_for_each_channel(core)
		for_each_cpu(cpu, &tchan_cpus)
			tchan_ring_unpark(per_cpu_ptr(core->percpu, cpu));
}

void tchan_storage_define_again(void)
{
	const struct tchan_core *core;

	tchan_for_each_channel(core) {
		if (core->definition_page)
			write_definition(core->definition_page, core, core->page_flags);
		tchan_refuge_define_again(&core->refuge);
	}
}

/* The smallest ring, in ordinary memory, is enough for a fatal record to be written and pinned. */
static void ensure_ring(struct tchan_core *core, unsigned int cpu)
{
	struct tchan_percpu *pcpu = per_cpu_ptr(core->percpu, cpu);
	struct tchan_ring *ring;

	if (pcpu->ring || !core->vital)
		return;
	tchan_pool_overdraw(TCHAN_RING_MIN_BLOCKS);
	ring = tchan_ring_new(pcpu, cpu, TCHAN_RING_MIN_BLOCKS, false);
	if (ring)
		tchan_ring_install(pcpu, ring);
}

void tchan_storage_make_do(struct tchan_core *core)
{
	unsigned int cpu;

	lockdep_assert_held(&tchan_channels_lock);
	down_write(&tchan_rings_lock);
	for_each_cpu(cpu, &tchan_cpus)
		ensure_ring(core, cpu);
	provide_refuge(core);
	update_definition_page(core);
	up_write(&tchan_rings_lock);
}

static void add_ring(struct tchan_core *core, unsigned int cpu)
{
	struct tchan_percpu *pcpu = per_cpu_ptr(core->percpu, cpu);
	struct tchan_ring *ring = NULL;

	if (!pcpu->ring && core->nr_blocks)
		ring = tchan_ring_new(pcpu, cpu, core->nr_blocks, core->reserved);
	if (ring)
		tchan_ring_install(pcpu, ring);
	ensure_ring(core, cpu);
}

/* Never fails: a CPU matters more than its history. */
static int cpu_prepare(unsigned int cpu)
{
	struct tchan_core *core;

	down_write(&tchan_rings_lock);
	tchan_for_each_channel(core)
		/* A channel that registers right now gets this ring from @new_cpu_work. */
		if (data_race(core->driver))
			add_ring(core, cpu);
	if (!cpumask_test_cpu(cpu, &tchan_cpus))
		schedule_work(new_cpu_work);
	cpumask_set_cpu(cpu, &tchan_cpus);
	cpumask_set_cpu(cpu, &running_cpus);
	up_write(&tchan_rings_lock);
	return 0;
}

/* Takes no lock, since make_change() waits for it with the lock held. */
static int cpu_dead(unsigned int cpu)
{
	/* Pairs with make_change(). */
	smp_mb__before_atomic();
	cpumask_clear_cpu(cpu, &running_cpus);
	return 0;
}

int tchan_storage_init(struct work_struct *after_new_cpu)
{
	int state;

	new_cpu_work = after_new_cpu;
	state = cpuhp_setup_state(CPUHP_BP_PREPARE_DYN, "tracechan:prepare", cpu_prepare, cpu_dead);
	if (state < 0)
		return state;
	hotplug_state = state;
	return 0;
}

void tchan_storage_exit(void)
{
	cpuhp_remove_state_nocalls(hotplug_state);
	cancel_work_sync(new_cpu_work);
}
