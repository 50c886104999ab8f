// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>

#include "ring/ring_read.h"
#include "pin.h"
#include "storage.h"
#include "stored.h"

#define LOCK_TIMEOUT	(2 * HZ)

static size_t size_of(const struct tchan_block *block)
{
	return sizeof(*block) + TCHAN_COMMIT_BYTES(block->commit);
}

static int walk_ring(const struct tchan_percpu *pcpu, struct tchan_block *page,
		     tchan_page_visitor *visit, void *data)
{
	struct tchan_ring *ring = pcpu->ring;
	struct tchan_progress progress;
	u64 sequence;
	int err = 0;

	tchan_ring_progress(pcpu, &progress);
	for (sequence = progress.oldest; sequence <= progress.head && !err; sequence++) {
		const u64 commit = tchan_ring_peek(ring, sequence);

		if (commit && tchan_ring_copy(ring, sequence, commit, 0, page, page + 1))
			err = visit(page, size_of(page), ring->reserved, data);
		cond_resched();
	}
	return err;
}

static int walk_refuge(const struct tchan_refuge *refuge, void *copy, tchan_page_visitor *visit,
		       void *data)
{
	unsigned int i;
	int err = 0;

	for (i = 0; i < TCHAN_REFUGE_PAGES && !err; i++) {
		bool reserved;
		const void *page = tchan_refuge_page(refuge, i, &reserved);

		if (page)
			/* An entry that changes meanwhile fails its check. */
			err = visit(data_race(memcpy(copy, page, TCHAN_BLOCK_SIZE)),
				    TCHAN_BLOCK_SIZE, reserved, data);
	}
	return err;
}

int tchan_stored_walk(const struct tchan_core *core, void *copy, tchan_page_visitor *visit,
		      void *data)
{
	unsigned int cpu, pin;
	int err = 0;

	lockdep_assert_held(&tchan_rings_lock);
	might_sleep();
	for_each_cpu(cpu, &tchan_cpus)
		err = err ?: walk_ring(per_cpu_ptr(core->percpu, cpu), copy, visit, data);

	/* These are last, since a record gets here before its ring overwrites it. */
	for (pin = 0; pin < TCHAN_NR_PINS && !err; pin++) {
		const struct tchan_block *pinned = tchan_pin_get(pin);

		if (pinned && READ_ONCE(pinned->channel) == core->id &&
		    tchan_pin_copy(pinned, copy))
			err = visit(copy, size_of(copy), true, data);
	}
	return err ?: walk_refuge(&core->refuge, copy, visit, data);
}

int tchan_stored_walk_all(void *copy, tchan_page_visitor *visit, void *data)
{
	const struct tchan_core *core;
	int err = 0;

	lockdep_assert_held(&tchan_rings_lock);
	tchan_for_each_channel(core) {
		const struct tchan_chunk *name = core->definition_page ?: core->definition;

		err = err ?: visit(name, name->size, core->definition_page, data) ?:
		      tchan_stored_walk(core, copy, visit, data);
	}
	return err;
}

bool tchan_stored_try_lock(void)
{
	const unsigned long deadline = jiffies + LOCK_TIMEOUT;

	while (!down_read_trylock(&tchan_rings_lock)) {
		if (time_after(jiffies, deadline))
			return false;
		usleep_range(1000, 2000);
	}
	return true;
}
