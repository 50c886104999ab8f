// SPDX-License-Identifier: GPL-2.0
/* The reader's side of the protocol in ring.h. */
#include <linux/delay.h>
#include <linux/jiffies.h>
#include <linux/ktime.h>
#include <linux/string.h>

#include "memory/pool.h"
#include "ring_read.h"

/* A writer that takes longer has been stopped. Its record then shows as lost. */
#define WRITER_TIMEOUT	(HZ / 4)

/* An older draft is on a CPU that is stuck, and must not hold up the readers of the others. */
#define DRAFT_TIMEOUT_NS	(2 * NSEC_PER_SEC)

static u64 read_head(const struct tchan_ring *ring)
{
	const u64 head = local64_read(&ring->head);

	/* The head before its slot. Pairs with open_block(). */
	smp_rmb();
	return head;
}

static u64 read_state(const struct tchan_slot *slot)
{
	const u64 state = local64_read(&slot->state);

	/* BUSY before what its owner wrote. Pairs with tchan_slot_release(). */
	smp_rmb();
	return state;
}

void tchan_ring_progress(const struct tchan_percpu *pcpu, struct tchan_progress *progress)
{
	struct tchan_ring *ring = pcpu->ring;
	u64 state, first, refused_before;
	bool opening;

	lockdep_assert_held(&tchan_rings_lock);
	if (!ring) {
		*progress = (struct tchan_progress){ .oldest = 1, .settled = true };
		progress->count.stored = pcpu->final.stored;
		progress->count.refused = local64_read(&pcpu->refused);
		progress->trailing = progress->count.refused - pcpu->final.refused;
		return;
	}

	do {
		const struct tchan_slot *slot;

		progress->head = read_head(ring);
		slot = tchan_ring_slot(ring, progress->head);
		state = read_state(slot);
		first = READ_ONCE(slot->first);
		refused_before = READ_ONCE(slot->refused);
		progress->count.refused = local64_read(&pcpu->refused);
		/* The count before the claim of an opener that missed it. See open_block(). */
		smp_rmb();
		opening = read_state(tchan_ring_slot(ring, progress->head + 1)) & TCHAN_SLOT_BUSY;
	} while (read_head(ring) != progress->head);

	progress->oldest = progress->head - ring->nr_blocks + 1;
	progress->count.stored = first - refused_before + TCHAN_COMMIT_RECORDS(state);
	progress->trailing = progress->count.refused - refused_before;
	progress->settled = !opening && state & TCHAN_SLOT_CLOSED && !(state & TCHAN_SLOT_BUSY);
}

u64 tchan_ring_held(const struct tchan_percpu *pcpu)
{
	struct tchan_progress progress;
	u64 sequence, held = 0;

	tchan_ring_progress(pcpu, &progress);
	for (sequence = progress.oldest; sequence <= progress.head; sequence++)
		held += TCHAN_COMMIT_RECORDS(tchan_ring_peek(pcpu->ring, sequence));
	return held;
}

u64 tchan_ring_oldest(const struct tchan_ring *ring)
{
	return read_head(ring) - ring->nr_blocks + 1;
}

u64 tchan_ring_hold_back(const struct tchan_percpu *pcpu, u64 horizon_ns)
{
	const u64 draft_ns = READ_ONCE(pcpu->draft_ns);

	if (!draft_ns || draft_ns > horizon_ns || ktime_get_ns() - draft_ns > DRAFT_TIMEOUT_NS)
		return horizon_ns;
	return draft_ns - 1;
}

void tchan_ring_set_alarm(struct tchan_percpu *pcpu, u64 sequence)
{
	lockdep_assert_held(&tchan_rings_lock);
	if (pcpu->ring)
		tchan_alarm_set(&pcpu->alarm, sequence + pcpu->ring->nr_blocks / 4);
}

void tchan_ring_wait(struct tchan_ring *ring, u64 sequence)
{
	const struct tchan_slot *slot = tchan_ring_slot(ring, sequence);
	const unsigned long deadline = jiffies + WRITER_TIMEOUT;

	might_sleep();
	while (time_before(jiffies, deadline)) {
		const u64 state = read_state(slot);

		if (!(state & TCHAN_SLOT_BUSY) || !tchan_slot_holds(state, sequence))
			return;
		usleep_range(20, 100);
	}
}

u64 tchan_ring_peek(struct tchan_ring *ring, u64 sequence)
{
	const struct tchan_block *block = tchan_ring_slot(ring, sequence)->block;
	u64 commit;

	lockdep_assert_held(&tchan_rings_lock);
	/* The sequence before the commit. Pairs with write_block_header(). */
	if (smp_load_acquire(&block->sequence) != sequence)
		return 0;
	/* The commit before the records. Pairs with tchan_pen_commit(). */
	commit = smp_load_acquire(&block->commit);
	/* A stray write, or failing RAM, must not take a reader out of the block. */
	return TCHAN_COMMIT_BYTES(commit) <= TCHAN_BLOCK_DATA ? commit : 0;
}

bool tchan_ring_copy(struct tchan_ring *ring, u64 sequence, u64 commit, size_t offset,
		     struct tchan_block *header, void *records)
{
	const struct tchan_block *block = tchan_ring_slot(ring, sequence)->block;

	lockdep_assert_held(&tchan_rings_lock);
	/* The writer may be reusing the block. The second look at its sequence tells. */
	data_race(memcpy(header, block, sizeof(*header)));
	/* The same holds for its records. */
	data_race(memcpy(records, (const void *)(block + 1) + offset,
			 TCHAN_COMMIT_BYTES(commit) - offset));
	header->commit = commit;
	/* The copy before the second look. Pairs with write_block_header(). */
	smp_rmb();
	return READ_ONCE(block->sequence) == sequence;
}
