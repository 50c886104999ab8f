// SPDX-License-Identifier: GPL-2.0
/* Changing a ring under its writers, which lose nothing meanwhile. ring.h has the protocol. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "memory/pool.h"
#include "ring_change.h"

/* High enough that the sequence numbers of the blocks before it are positive. */
#define FIRST_HEAD	TCHAN_RING_MAX_BLOCKS

void tchan_percpu_init(struct tchan_percpu *pcpu, u32 channel, u32 run)
{
	pcpu->slot = &tchan_closed_slot;
	pcpu->alarm = TCHAN_NO_ALARM;
	pcpu->channel = channel;
	pcpu->run = run;
}

/* The blocks that a new ring brings wait after its slots, until it knows where they go. */
static struct tchan_block **spare_blocks(struct tchan_ring *ring)
{
	return (struct tchan_block **)&ring->slots[ring->nr_blocks];
}

struct tchan_ring *tchan_ring_new(const struct tchan_percpu *pcpu, unsigned int cpu,
				  u32 nr_blocks, bool reserved)
{
	const u32 inherited = pcpu->ring ? min(pcpu->ring->nr_blocks, nr_blocks) : 0;
	struct tchan_block **spare;
	struct tchan_ring *ring;
	u32 i;

	lockdep_assert_held_write(&tchan_rings_lock);
	ring = kvzalloc_node(struct_size(ring, slots, nr_blocks) + nr_blocks * sizeof(*spare),
			     GFP_KERNEL | __GFP_NOWARN, cpu_to_node(cpu));
	if (!ring)
		return NULL;
	ring->nr_blocks = nr_blocks;
	ring->reserved = reserved;

	spare = spare_blocks(ring);
	for (i = inherited; i < nr_blocks; i++) {
		spare[i] = tchan_pool_get(reserved, cpu_to_node(cpu));
		if (!spare[i]) {
			tchan_ring_free(ring);
			return NULL;
		}
		cond_resched();
	}
	return ring;
}

void tchan_ring_free(struct tchan_ring *ring)
{
	u32 i;

	if (!ring)
		return;
	for (i = 0; i < ring->nr_blocks; i++)
		tchan_pool_put(spare_blocks(ring)[i]);
	kvfree(ring);
}

/* Fills the slots backwards from @head: first from @old, then with the spare blocks. */
static void fill_slots(struct tchan_ring *ring, struct tchan_ring *old, u64 head)
{
	u32 age;

	for (age = 0; age < ring->nr_blocks; age++) {
		struct tchan_slot *slot = tchan_ring_slot(ring, head - age);

		if (old && age < old->nr_blocks) {
			*slot = *tchan_ring_slot(old, head - age);
		} else {
			*slot = tchan_closed_slot;
			slot->block = spare_blocks(ring)[age];
		}
	}
	local64_set(&ring->head, head);
}

/* Frees a ring whose head was @head, except its newest @given_away blocks. */
static void free_used(struct tchan_ring *ring, u64 head, u32 given_away)
{
	u32 age;

	for (age = given_away; age < ring->nr_blocks; age++)
		tchan_pool_put(tchan_ring_slot(ring, head - age)->block);
	kvfree(ring);
}

void tchan_ring_install(struct tchan_percpu *pcpu, struct tchan_ring *ring)
{
	lockdep_assert_held_write(&tchan_rings_lock);
	fill_slots(ring, NULL, FIRST_HEAD);
	/* The slots before the ring. Pairs with find_head(). */
	smp_store_release(&pcpu->ring, ring);
}

void tchan_ring_remove(struct tchan_percpu *pcpu)
{
	struct tchan_ring *ring = pcpu->ring;
	const struct tchan_slot *slot;
	u64 head;

	lockdep_assert_held_write(&tchan_rings_lock);
	if (!ring)
		return;
	head = local64_read(&ring->head);
	slot = tchan_ring_slot(ring, head);
	pcpu->final.stored = slot->first - slot->refused +
			     TCHAN_COMMIT_RECORDS(local64_read(&slot->state));
	pcpu->final.refused = slot->refused;
	pcpu->slot = &tchan_closed_slot;
	pcpu->ring = NULL;
	free_used(ring, head, 0);
}

bool tchan_ring_replace(struct tchan_percpu *pcpu, struct tchan_ring *ring)
{
	struct tchan_ring *old = pcpu->ring;
	u64 head, state;
	u32 i;

	/* A writer that this interrupted will go on with the slot that it holds. */
	for (i = 0; i < old->nr_blocks; i++)
		if (local64_read(&old->slots[i].state) & TCHAN_SLOT_BUSY)
			return false;

	/* From here an NMI can write only by moving the head, which the cmpxchg notices. */
	tchan_ring_close(pcpu, &head, &state);
	fill_slots(ring, old, head);
	old->successor = ring;
	old->last_head = head;
	WRITE_ONCE(pcpu->slot, &tchan_closed_slot);
	if (local64_cmpxchg(&old->head, head, TCHAN_RING_MOVED) != head)
		return false;

	WRITE_ONCE(pcpu->ring, ring);
	return true;
}

void tchan_ring_free_replaced(struct tchan_ring *old)
{
	free_used(old, old->last_head, old->successor->nr_blocks);
}

void tchan_ring_park(struct tchan_percpu *pcpu)
{
	struct tchan_ring *ring = pcpu->ring;
	struct tchan_slot *head;

	WRITE_ONCE(pcpu->parked, ring);
	/* The slow path first, since an NMI that takes it sets the fast path's slot. */
	WRITE_ONCE(pcpu->ring, NULL);
	WRITE_ONCE(pcpu->slot, &tchan_closed_slot);
	barrier();
	/* As after any refusal, the next record opens a block, which shows the gap. */
	head = tchan_ring_slot(ring, local64_read(&ring->head));
	local64_set(&head->state, local64_read(&head->state) | TCHAN_SLOT_CLOSED);
}

void tchan_ring_unpark(struct tchan_percpu *pcpu)
{
	if (pcpu->parked)
		WRITE_ONCE(pcpu->ring, pcpu->parked);
	WRITE_ONCE(pcpu->parked, NULL);
}

void tchan_ring_clear(struct tchan_percpu *pcpu)
{
	struct tchan_count count = {};
	struct tchan_ring *ring;
	u64 head, state;
	u32 i;

	do {
		ring = tchan_ring_close(pcpu, &head, &state);
		count.refused = local64_read(&pcpu->refused);
		if (ring) {
			const struct tchan_slot *slot = tchan_ring_slot(ring, head);

			count.stored = READ_ONCE(slot->first) - READ_ONCE(slot->refused) +
				       TCHAN_COMMIT_RECORDS(state);
		}
	} while (ring && local64_read(&ring->head) != head);
	WRITE_ONCE(pcpu->cleared.stored, count.stored);
	WRITE_ONCE(pcpu->cleared.refused, count.refused);

	/* Readers skip a block that is BUSY now by its records' numbers. */
	for (i = 0; ring && i < ring->nr_blocks; i++) {
		struct tchan_slot *slot = &ring->slots[i];

		if (!tchan_slot_claim(slot))
			continue;
		if (slot->block->sequence <= head || slot->block->sequence == TCHAN_DRAFT_SEQUENCE)
			WRITE_ONCE(slot->block->commit, 0);
		tchan_slot_release(slot, 0);
	}
}
