// SPDX-License-Identifier: GPL-2.0
#include "ring/ring_read.h"
#include "pin.h"
#include "storage.h"
#include "stored.h"

static int walk_ring(const struct tchan_percpu *pcpu, struct tchan_block *page,
		     tchan_block_visitor *visit, void *data)
{
	struct tchan_ring *ring = pcpu->ring;
	struct tchan_progress progress;
	u64 sequence;
	int err = 0;

	tchan_ring_progress(pcpu, &progress);
	for (sequence = progress.oldest; sequence <= progress.head && !err; sequence++) {
		const u64 commit = tchan_ring_peek(ring, sequence);

		if (commit && tchan_ring_copy(ring, sequence, commit, 0, page, page + 1))
			err = visit(page, ring->reserved, data);
		cond_resched();
	}
	return err;
}

int tchan_stored_walk(const struct tchan_core *core, struct tchan_block *page,
		      tchan_block_visitor *visit, void *data)
{
	unsigned int cpu, pin;
	int err = 0;

	lockdep_assert_held(&tchan_rings_lock);
	might_sleep();
	for_each_cpu(cpu, &tchan_cpus)
		err = err ?: walk_ring(per_cpu_ptr(core->percpu, cpu), page, visit, data);

	/* Last, since a block is pinned before its ring overwrites it. */
	for (pin = 0; pin < TCHAN_NR_PINS && !err; pin++) {
		const struct tchan_block *pinned = tchan_pin_get(pin);

		if (pinned && READ_ONCE(pinned->channel) == core->id &&
		    tchan_pin_copy(pinned, page))
			err = visit(page, true, data);
	}
	return err;
}
