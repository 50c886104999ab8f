// SPDX-License-Identifier: GPL-2.0
/* The writer's slow path: notes, new blocks and refusals. ring.h has the protocol. */
#include <linux/string.h>

#include "base/clock.h"
#include "lib/image/chunk.h"
#include "ring.h"

struct tchan_slot tchan_closed_slot = { .state = LOCAL64_INIT(TCHAN_SLOT_CLOSED) };

/* A record on its way into a block. */
struct entry {
	struct tchan_time now;
	struct tchan_actor actor;
	struct tchan_slot *slot;
	bool needs_anchor;
	bool needs_task;
	u32 start;	/* the block's bytes and records before it */
	u32 check;
};

/* Finds the head's slot, and a state that it had while it was the head. */
static struct tchan_ring *find_head(struct tchan_percpu *pcpu, u64 *sequence,
				    struct tchan_slot **slot, u64 *state)
{
	/* Pairs with the release in tchan_ring_install(). */
	struct tchan_ring *ring = smp_load_acquire(&pcpu->ring);

	while (ring) {
		*sequence = local64_read(&ring->head);
		barrier();
		if (unlikely(*sequence == TCHAN_RING_MOVED)) {
			ring = ring->successor;
			continue;
		}
		*slot = tchan_ring_slot(ring, *sequence);
		*state = local64_read(&(*slot)->state);
		barrier();
		if (likely(local64_read(&ring->head) == *sequence))
			break;
	}
	return ring;
}

static bool close_slot(struct tchan_slot *slot, u64 state)
{
	return state & TCHAN_SLOT_CLOSED || tchan_slot_swap(slot, state, state | TCHAN_SLOT_CLOSED);
}

struct tchan_ring *tchan_ring_close(struct tchan_percpu *pcpu, u64 *sequence, u64 *state)
{
	struct tchan_slot *slot;
	struct tchan_ring *ring;

	do {
		ring = find_head(pcpu, sequence, &slot, state);
	} while (ring && !close_slot(slot, *state));
	return ring;
}

void tchan_ring_refuse(struct tchan_percpu *pcpu)
{
	u64 sequence, state;

	local64_inc(&pcpu->refused);
	tchan_ring_close(pcpu, &sequence, &state);
}

bool tchan_slot_claim(struct tchan_slot *slot)
{
	u64 state;

	do {
		state = local64_read(&slot->state);
		if ((state & (TCHAN_SLOT_BUSY | TCHAN_SLOT_CLOSED)) != TCHAN_SLOT_CLOSED)
			return false;
	} while (!tchan_slot_swap(slot, state, state | TCHAN_SLOT_BUSY));
	return true;
}

static u32 entry_bytes(const struct entry *entry, size_t size)
{
	return entry->needs_anchor * TCHAN_ANCHOR_NOTE_SIZE +
	       entry->needs_task * TCHAN_TASK_NOTE_SIZE + sizeof(struct tchan_record) + size;
}

static void write_block_header(const struct tchan_percpu *pcpu, struct tchan_slot *slot,
			       u64 sequence, u64 refused)
{
	struct tchan_block *block = slot->block;

	WRITE_ONCE(block->commit, 0);
	/* The old commit is never seen with the new sequence. Pairs with tchan_ring_peek(). */
	smp_wmb();
	WRITE_ONCE(block->sequence, sequence);
	/* Nor new contents with the old sequence. Pairs with tchan_ring_copy(). */
	smp_wmb();
	block->first = slot->first;
	block->refused = refused;
	block->cleared = READ_ONCE(pcpu->cleared.stored) + READ_ONCE(pcpu->cleared.refused);
	block->run = pcpu->run;
	block->channel = pcpu->channel;
	block->cpu = raw_smp_processor_id();
	block->reserved = 0;
}

/*
 * Steps a to c, after the closed block @head. Returns 0 with the new slot in
 * @entry, -EAGAIN if a nested writer came first, or -EBUSY if no slot is free.
 */
static int open_block(struct tchan_percpu *pcpu, struct tchan_ring *ring, u64 head, u64 state,
		      struct entry *entry, size_t size)
{
	const struct tchan_slot *last = entry->slot;
	u64 sequence = head, refused, newly_refused, first;
	struct tchan_slot *slot;

	do {
		if (++sequence == head + ring->nr_blocks)
			return local64_read(&ring->head) == head ? -EBUSY : -EAGAIN;
		slot = tchan_ring_slot(ring, sequence);
	} while (!tchan_slot_claim(slot));

	/* If the head has moved, the slot may hold a newer block, and must stay as it is. */
	if (local64_read(&ring->head) != head)
		goto overtaken;

	/* The claim before any refusal that this misses. Pairs with tchan_ring_progress(). */
	smp_wmb();
	refused = local64_read(&pcpu->refused);
	newly_refused = refused - READ_ONCE(last->refused);
	first = READ_ONCE(last->first) + TCHAN_COMMIT_RECORDS(state) + newly_refused;
	entry->needs_anchor = true;
	entry->needs_task = true;
	WRITE_ONCE(slot->first, first);
	WRITE_ONCE(slot->refused, refused);
	local64_set(&slot->state, sequence << TCHAN_SLOT_TAG_SHIFT | TCHAN_SLOT_BUSY |
				  TCHAN_SLOT_RECORD | entry_bytes(entry, size));
	/* The slot before the head that names it. Pairs with read_head(). */
	smp_wmb();
	if (local64_cmpxchg(&ring->head, head, sequence) != head) {
		local64_set(&slot->state, TCHAN_SLOT_BUSY | TCHAN_SLOT_CLOSED);
		goto overtaken;
	}

	write_block_header(pcpu, slot, sequence, newly_refused);
	entry->slot = slot;
	entry->start = 0;
	entry->check = tchan_block_seed(slot->block);

	/* A nested refusal closed the old block, but has to show after this one. */
	if (unlikely(local64_read(&pcpu->refused) != refused))
		tchan_ring_close(pcpu, &sequence, &state);
	if (unlikely(sequence >= READ_ONCE(pcpu->alarm)))
		tchan_alarm_raise(&pcpu->alarm);
	return 0;

overtaken:
	tchan_slot_release(slot);
	return -EAGAIN;
}

/* Steps 1 and 2. Returns as open_block() does. */
static int reserve(struct tchan_percpu *pcpu, struct entry *entry, size_t size)
{
	struct tchan_ring *ring;
	struct tchan_slot *slot;
	u64 head, state;
	u32 bytes;

	ring = find_head(pcpu, &head, &slot, &state);
	if (!ring)
		return -EBUSY;

	tchan_clock_read(&entry->now);
	entry->slot = slot;
	entry->needs_anchor = tchan_slot_since_anchor(slot, entry->now.ticks) >= entry->now.span;
	entry->needs_task = !tchan_slot_actor_is_current(slot);
	bytes = entry_bytes(entry, size);

	if ((u16)state + bytes > TCHAN_BLOCK_DATA) {
		if (!close_slot(slot, state))
			return -EAGAIN;
		return open_block(pcpu, ring, head, state, entry, size);
	}

	if (!tchan_slot_swap(slot, state, state + TCHAN_SLOT_BUSY + TCHAN_SLOT_RECORD + bytes))
		return -EAGAIN;
	entry->start = state;
	entry->check = TCHAN_COMMIT_CHECK(slot->block->commit);
	return 0;
}

static enum tchan_context actor_context(const struct tchan_actor *actor)
{
	if (actor->irq_bits & NMI_MASK)
		return TCHAN_CONTEXT_NMI;
	if (actor->irq_bits & HARDIRQ_MASK)
		return TCHAN_CONTEXT_HARDIRQ;
	return actor->irq_bits ? TCHAN_CONTEXT_SOFTIRQ : TCHAN_CONTEXT_TASK;
}

void tchan_ring_write(struct tchan_percpu *pcpu, u64 header, const void *payload, size_t size)
{
	struct tchan_slot *slot;
	struct entry entry;
	u8 *start, *to;
	int err;

	/* If another thread's rename tears the name, the next record notes the task anew. */
	entry.actor = (struct tchan_actor){
		.comm = { __tchan_comm(current, 0), __tchan_comm(current, 1) },
		.pid = current->pid,
		.irq_bits = tchan_irq_bits(),
	};
	do {
		err = reserve(pcpu, &entry, size);
	} while (err == -EAGAIN);
	if (err) {
		tchan_ring_refuse(pcpu);
		return;
	}

	slot = entry.slot;
	start = (u8 *)(slot->block + 1) + (u16)entry.start;
	to = start;
	if (entry.needs_anchor) {
		slot->anchor_ticks = entry.now.ticks;
		to = tchan_put_anchor_note(to, entry.now.ns, entry.now.scale);
	}
	if (entry.needs_task) {
		slot->actor = entry.actor;
		to = tchan_put_task_note(to, actor_context(&entry.actor), entry.actor.pid,
					 entry.actor.comm);
	}
	to = tchan_put_record(to, header, entry.now.ticks - slot->anchor_ticks, payload, size);

	WRITE_ONCE(pcpu->slot, slot);
	tchan_slot_commit(slot, slot->block, entry.start + TCHAN_SLOT_RECORD + (to - start),
			  tchan_crc(entry.check, start, to - start));
}
