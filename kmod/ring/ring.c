// SPDX-License-Identifier: GPL-2.0
/* The writer's slow path: new blocks and refusals. ring.h has the protocol. */
#include "base/clock.h"
#include "head.h"
#include "ring.h"

struct tchan_slot tchan_closed_slot = { .state = LOCAL64_INIT(TCHAN_SLOT_CLOSED) };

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

struct tchan_ring *tchan_ring_close(struct tchan_percpu *pcpu, u64 *sequence, u64 *state)
{
	struct tchan_slot *slot;
	struct tchan_ring *ring;

	do {
		ring = find_head(pcpu, sequence, &slot, state);
	} while (ring && !tchan_slot_close(slot, *state));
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

static __always_inline void write_block_header(const struct tchan_percpu *pcpu,
					       struct tchan_block *block, u64 sequence, u64 first,
					       u64 refused)
{
	WRITE_ONCE(block->commit, 0);
	/* The old commit is never seen with the new sequence. Pairs with tchan_ring_peek(). */
	smp_wmb();
	WRITE_ONCE(block->sequence, sequence);
	/* Nor new contents with the old sequence. Pairs with tchan_ring_copy(). */
	smp_wmb();
	block->first = first;
	block->refused = refused;
	block->cleared = READ_ONCE(pcpu->cleared.stored) + READ_ONCE(pcpu->cleared.refused);
	block->run = pcpu->run;
	block->channel = pcpu->channel;
	block->cpu = raw_smp_processor_id();
	block->format = TCHAN_BLOCK_FORMAT;
}

/*
 * Steps a to c, after the closed block @head, whose slot is in @found. Returns 0 with the new
 * slot there, -EAGAIN if a nested writer came first, or -EBUSY if no slot is free.
 */
static int open_block(struct tchan_percpu *pcpu, struct tchan_ring *ring, u64 head, u64 state,
		      struct tchan_slot **found)
{
	const struct tchan_slot *last = *found;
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
	WRITE_ONCE(slot->first, first);
	WRITE_ONCE(slot->refused, refused);
	local64_set(&slot->state, tchan_slot_taken(sequence << TCHAN_SLOT_TAG_SHIFT, 0));
	/* The slot before the head that names it. Pairs with read_head(). */
	smp_wmb();
	if (local64_cmpxchg(&ring->head, head, sequence) != head) {
		local64_set(&slot->state, TCHAN_SLOT_BUSY | TCHAN_SLOT_CLOSED);
		goto overtaken;
	}

	write_block_header(pcpu, slot->block, sequence, first, newly_refused);
	slot->actors = ring->actors;
	memset(slot->places, 0, sizeof(slot->places));
	slot->nr_actors = 0;
	slot->salt = tchan_actor_salt(sequence);
	*found = slot;

	/* A nested refusal closed the old block, but has to show after this one. */
	if (unlikely(local64_read(&pcpu->refused) != refused))
		tchan_ring_close(pcpu, &sequence, &state);
	if (unlikely(sequence >= READ_ONCE(pcpu->alarm)))
		tchan_alarm_raise(&pcpu->alarm);
	return 0;

overtaken:
	tchan_slot_release(slot, 0);
	return -EAGAIN;
}

/* Steps 1 and 2, for a record of at most @bytes. Returns as open_block() does. */
static __always_inline int take_slot(struct tchan_percpu *pcpu, u32 bytes,
				     const struct tchan_receipt *receipt, struct tchan_slot **slot)
{
	struct tchan_ring *ring;
	u64 head, state;

	ring = find_head(pcpu, &head, slot, &state);
	if (!ring)
		return -EBUSY;
	if ((u16)state + bytes <= TCHAN_SLOT_ROOM)
		return tchan_slot_swap(*slot, state, tchan_slot_taken(state, 0)) ? 0 : -EAGAIN;
	if (!tchan_slot_close(*slot, state))
		return -EAGAIN;
	if (tchan_ring_is_held(&pcpu->held, ring->nr_blocks, head,
			       receipt ? receipt->urgency : TCHAN_URGENCY_NONE))
		return -EBUSY;
	return open_block(pcpu, ring, head, state, slot);
}

/* For the owner of @slot, before it writes a record whose time it has read as @ns. */
static void fill_receipt(struct tchan_receipt *receipt, const struct tchan_slot *slot, u64 ns)
{
	const u64 state = local64_read(&slot->state);

	receipt->stored = true;
	receipt->number = slot->first + TCHAN_COMMIT_RECORDS(state) - 1;
	receipt->sequence = slot->block->sequence;
	/* As in the head, no record is earlier than the one before it in its block. */
	receipt->ns = state % TCHAN_SLOT_BUSY ? max(ns, slot->ns) : ns;
}

void tchan_ring_write(struct tchan_percpu *pcpu, u32 stem, const u64 *payload, size_t size,
		      u32 stack, struct tchan_receipt *receipt)
{
	const u32 bytes = TCHAN_LONG_HEAD_SIZE + size + sizeof(stack);
	struct tchan_slot *slot;
	u64 ticks, ns;
	int err;

	do {
		/* Before step 2, as on the fast path. */
		ns = tchan_clock_read(&ticks);
		err = take_slot(pcpu, bytes, receipt, &slot);
	} while (err == -EAGAIN);
	if (err) {
		tchan_ring_refuse(pcpu);
		return;
	}

	slot->ticks = ticks;
	WRITE_ONCE(pcpu->slot, slot);
	if (unlikely(receipt))
		fill_receipt(receipt, slot, ns);
	tchan_slot_write(slot, ns, stem, payload, size, stack);
}

void tchan_ring_write_late(struct tchan_percpu *pcpu, const struct tchan_late_record *record,
			   struct tchan_receipt *receipt)
{
	const u32 bytes = TCHAN_LONG_HEAD_SIZE + record->size + sizeof(record->stack);
	struct tchan_slot *slot;
	int err;

	do {
		err = take_slot(pcpu, bytes, receipt, &slot);
	} while (err == -EAGAIN);
	if (err) {
		tchan_ring_refuse(pcpu);
		return;
	}
	WRITE_ONCE(pcpu->slot, slot);
	if (unlikely(receipt))
		fill_receipt(receipt, slot, record->origin.ns);
	tchan_slot_write_late(slot, record);
}

void tchan_ring_skip(struct tchan_percpu *pcpu, u64 count)
{
	u64 head, state;
	struct tchan_ring *ring = tchan_ring_close(pcpu, &head, &state);
	struct tchan_slot *slot;

	if (!ring) {
		local64_add(count, &pcpu->refused);
		return;
	}
	slot = tchan_ring_slot(ring, head);
	WRITE_ONCE(slot->first, slot->first + count);
}

void tchan_ring_draft(struct tchan_percpu *pcpu, const struct tchan_late_record *const *records,
		      unsigned int count)
{
	struct tchan_slot *last, *slot;
	u64 head, state, refused;
	struct tchan_ring *ring = find_head(pcpu, &head, &last, &state);

	WRITE_ONCE(pcpu->draft_ns, records[0]->origin.ns);
	if (!ring)
		return;
	slot = tchan_ring_slot(ring, head + 1);
	if (!tchan_slot_claim(slot))
		return;
	/* As in open_block(). */
	if (local64_read(&ring->head) != head) {
		tchan_slot_release(slot, 0);
		return;
	}
	refused = local64_read(&pcpu->refused) - READ_ONCE(last->refused);
	write_block_header(pcpu, slot->block, TCHAN_DRAFT_SEQUENCE,
			   READ_ONCE(last->first) + TCHAN_COMMIT_RECORDS(state) + refused, refused);
	WRITE_ONCE(pcpu->draft, head + 1);
	tchan_slot_write_draft(slot, records, count);
}

void tchan_ring_withdraw_draft(struct tchan_percpu *pcpu)
{
	/* Pairs with the release in tchan_ring_install(). */
	struct tchan_ring *ring = smp_load_acquire(&pcpu->ring);
	struct tchan_block *block;
	u64 commit;

	WRITE_ONCE(pcpu->draft_ns, 0);
	if (!ring)
		return;
	block = tchan_ring_slot(ring, READ_ONCE(pcpu->draft))->block;
	/* The commit first, so that the exchange fails if an opener has taken the block since. */
	commit = smp_load_acquire(&block->commit);
	if (READ_ONCE(block->sequence) == TCHAN_DRAFT_SEQUENCE)
		cmpxchg64(&block->commit, commit, 0);
}
