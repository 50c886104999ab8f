/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring is one CPU's part of a channel: a circle of blocks, of which the oldest
 * is overwritten.
 *
 * Writers
 * -------
 * Only that CPU writes, with preemption off, so writers never run side by side.
 * They nest: one that interrupts another finishes before the other goes on.
 * Local atomics, which lock no bus, are therefore enough.
 *
 * A block has one writer at a time. Its slot holds a state word: the bytes and
 * records in the block, BUSY, CLOSED, and the low half of its sequence number.
 *
 *  1. The writer reads the state and checks that the record can go there.
 *  2. One cmpxchg takes the space and the record's number, and sets BUSY. It
 *     fails if a nested writer has been there since step 1.
 *  3. The writer stores the record, then the block's commit word: new length,
 *     count and check at once. So after any instruction, a block holds whole,
 *     checked records, and recovery after a reset needs no help.
 *  4. It clears BUSY.
 *
 * A writer that finds the block full, or BUSY because it interrupted the owner,
 * sets CLOSED and opens the next block. The owner finishes in the old one.
 *
 *  a. The opener takes the next slot that is not BUSY, by setting BUSY. It thus
 *     laps an unfinished record without touching it, and sequence numbers skip.
 *  b. It fills in the slot, and moves the ring's head there with a cmpxchg. If a
 *     nested writer moved the head first, it lets go and starts again.
 *  c. It zeroes the commit word, writes the block's header, and goes on at step 3.
 *
 * Only the head's slot is ever open, so a stale pointer to a slot is harmless.
 *
 * A refused record takes a number too, and closes the block. Every loss is thus
 * a gap in the numbers between two blocks, or after the last.
 *
 * Readers
 * -------
 * Readers, on any CPU, write nothing but an alarm. They copy a block between two
 * reads of its sequence number. A block behind the head is final once it is not BUSY.
 *
 * States of a slot
 * ----------------
 *	(neither)	the head's block, which takes further records
 *	BUSY		the head's block, in which a record is being written
 *	BUSY, CLOSED	its owner is still writing, or an opener has just taken it
 *	CLOSED		the block is final, and an opener may take the slot
 *
 * Barriers
 * --------
 *	The writer orders			in			for
 *	a record before its commit		tchan_slot_commit()	tchan_ring_peek()
 *	all its writes before BUSY clears	tchan_slot_release()	read_state()
 *	a zero commit before a new sequence	write_block_header()	tchan_ring_peek()
 *	a new sequence before new contents	write_block_header()	tchan_ring_copy()
 *	a slot's claim before later refusals	open_block()		tchan_ring_progress()
 *	a slot before the head that names it	open_block()		read_head()
 */
#ifndef _TCHAN_RING_H
#define _TCHAN_RING_H

#include <linux/preempt.h>
#include <linux/sched.h>
#include <linux/tracechan.h>
#include <asm/local64.h>

#include "base/arch/counter.h"
#include "base/compat.h"
#include "base/fast_path.h"
#include "lib/image/codec.h"
#include "lib/text/kernel_crc.h"
#include "ring_alarm.h"

/* A task, a softirq and a hardirq may each be stopped in a block when an NMI needs one. */
#define TCHAN_RING_MIN_BLOCKS	4
#define TCHAN_RING_MAX_BLOCKS	(SZ_64M / TCHAN_BLOCK_SIZE)

/* The flags lie above the byte count, so that one comparison tests all three. */
#define TCHAN_SLOT_BUSY		BIT(14)
#define TCHAN_SLOT_CLOSED	BIT(15)
#define TCHAN_SLOT_RECORD	BIT(16)
#define TCHAN_SLOT_TAG_SHIFT	32

/* The head of a ring that a resize has replaced. */
#define TCHAN_RING_MOVED	0

/* The task and context that write. When they change, the block gets a new task note. */
struct tchan_actor {
	u64 comm[2];
	u32 pid;
	u32 irq_bits;
};

/* What writers know about a block. Only its BUSY owner changes anything but @state. */
struct tchan_slot {
	local64_t state;
	struct tchan_block *block;
	u64 anchor_ticks;
	struct tchan_actor actor;
	u64 first;		/* as in struct tchan_block */
	u64 refused;		/* the writer's count when the block was opened */
};

struct tchan_ring {
	local64_t head;			/* the sequence number of the newest block */
	struct tchan_ring *successor;	/* the ring that has replaced it */
	u64 last_head;			/* @head just before it moved */
	u32 nr_blocks;
	bool reserved;
	struct tchan_slot slots[] ____cacheline_aligned;
};

/**
 * struct tchan_count - how far a ring has come
 * @stored: records that were given space
 * @refused: records that were not. The sum is the next record's number.
 */
struct tchan_count {
	u64 stored;
	u64 refused;
};

/**
 * struct tchan_percpu - a channel's per-CPU part, which outlasts any one ring
 * @slot: the head's, or any closed one. Set only by the owner of a BUSY slot.
 * @ring: NULL if there is no memory for one
 * @refused: records refused so far
 * @cleared: the count at the last clear
 * @final: once the ring is gone, the count at the end of its newest block
 * @alarm: opening this block or a later one rings it; see ring_alarm.h
 * @channel: the channel's id
 * @run: as in struct tchan_block
 * @parked: the ring, while writers are kept from it
 */
struct tchan_percpu {
	struct tchan_slot *slot;
	struct tchan_ring *ring;
	local64_t refused;
	struct tchan_count cleared;
	struct tchan_count final;
	u64 alarm;
	u32 channel;
	u32 run;
	struct tchan_ring *parked;
};

/* For a writer that has no slot to point at. */
extern struct tchan_slot tchan_closed_slot;

static inline struct tchan_slot *tchan_ring_slot(struct tchan_ring *ring, u64 sequence)
{
	return &ring->slots[sequence % ring->nr_blocks];
}

static inline bool tchan_slot_holds(u64 state, u64 sequence)
{
	return state >> TCHAN_SLOT_TAG_SHIFT == (u32)sequence;
}

static __always_inline u32 tchan_irq_bits(void)
{
	return irq_count() & (NMI_MASK | HARDIRQ_MASK | SOFTIRQ_OFFSET);
}

/*
 * Step 1 reads the slot's actor and anchor while a nested writer may change them.
 * That writer changes the state too, so step 2 fails and the torn values go unused.
 */
static __always_inline bool tchan_slot_actor_is_current(const struct tchan_slot *slot)
{
	const struct task_struct *task = current;

	/* One member at a time, which takes two registers and not five. */
	return data_race(likely(task->pid == slot->actor.pid) &&
			 likely(tchan_irq_bits() == slot->actor.irq_bits) &&
			 likely(__tchan_comm(task, 0) == slot->actor.comm[0]) &&
			 likely(__tchan_comm(task, 1) == slot->actor.comm[1]));
}

static __always_inline u64 tchan_slot_since_anchor(const struct tchan_slot *slot, u64 ticks)
{
	/* Part of step 1, as above. */
	return ticks - data_race(slot->anchor_ticks);
}

/* Step 2, on this CPU's own slot. */
static __always_inline bool tchan_slot_swap(struct tchan_slot *slot, u64 old, u64 new)
{
	s64 expected = old;

	return local64_try_cmpxchg(&slot->state, &expected, new);
}

static __always_inline void tchan_slot_release(struct tchan_slot *slot)
{
	/* All that the owner wrote, before BUSY clears. Pairs with read_state(). */
	smp_wmb();
	local64_sub(TCHAN_SLOT_BUSY, &slot->state);
}

/* Steps 3 and 4. @state counts the new record, and has no flags. */
static __always_inline void tchan_slot_commit(struct tchan_slot *slot, struct tchan_block *block,
					      u32 state, u64 check)
{
	/* The record before its commit. Pairs with tchan_ring_peek(). */
	smp_store_release(&block->commit, check << 32 | state);
	tchan_slot_release(slot);
}

/*
 * The fast path: appends a record that needs no note and no new block, or does nothing and
 * returns false. @site_header is from tchan_header_of(), and lacks the size if that @varies.
 * Preemption is off. With a constant @size, the compiler leaves no loop.
 */
static __always_inline bool tchan_ring_append(struct tchan_percpu __percpu *pcpu,
					      const u64 *site_header, const u64 *payload,
					      size_t size, bool varies)
{
	struct tchan_slot *const slot = raw_cpu_read(pcpu->slot);
	const u64 old = local64_read(&slot->state);
	const u32 step = TCHAN_SLOT_RECORD + sizeof(struct tchan_record) + size;
	struct tchan_block *block;
	u64 ticks, header, check, *to;
	size_t i;

	/* The cmpxchg vouches only for what is read after the state. */
	barrier();
	if (unlikely((u16)old > (u16)(TCHAN_BLOCK_DATA - sizeof(struct tchan_record) - size)))
		return false;
	if (!tchan_slot_actor_is_current(slot))
		return false;
	ticks = tchan_slot_since_anchor(slot, tchan_arch_counter());
	/* A stale span lets one more record through, as a slightly earlier call would have. */
	if (unlikely(ticks >= data_race(tchan_fast_span)))
		return false;
	/* Set before the site became ready, and only ever to this value. */
	header = data_race(*site_header) | ticks | (varies ? tchan_header_size_bits(size) : 0);
	if (unlikely(!tchan_slot_swap(slot, old, old + step + TCHAN_SLOT_BUSY)))
		return false;

	/* This is tchan_put_record() a word at a time, so that the check needs no second pass. */
	block = slot->block;
	to = (void *)(block + 1) + (u16)old;
	put_unaligned(header, to++);
	check = tchan_crc_u64(((const u32 *)&block->commit)[1], header);
	for (i = 0; i < size / sizeof(u64); i++) {
		const u64 word = payload[i];

		put_unaligned(word, to + i);
		check = tchan_crc_u64(check, word);
	}
	if (size % sizeof(u64)) {
		*(u32 *)(to + i) = payload[i];
		check = tchan_crc_u32(check, payload[i]);
	}
	tchan_slot_commit(slot, block, old + step, check);
	return true;
}

/* ring.c: on the writer's own CPU, in any context, with preemption off. */

/* Stores the record or counts it as refused. @header is from tchan_header_of(). */
void tchan_ring_write(struct tchan_percpu *pcpu, u64 header, const void *payload, size_t size);
void tchan_ring_refuse(struct tchan_percpu *pcpu);

/* As tchan_ring_write(), after adding any @stack to @payload, which has room for it. */
static inline void tchan_ring_write_with_stack(struct tchan_percpu *pcpu, u64 header, void *payload,
					       size_t size, u32 stack)
{
	header = tchan_finish_payload(header, payload, &size, stack);
	tchan_ring_write(pcpu, header, payload, size);
}

/* Closes the newest block. Returns the ring that is in use, and its head and state. */
struct tchan_ring *tchan_ring_close(struct tchan_percpu *pcpu, u64 *sequence, u64 *state);

/* Makes a closed slot BUSY, unless it already is. */
bool tchan_slot_claim(struct tchan_slot *slot);

#endif /* _TCHAN_RING_H */
