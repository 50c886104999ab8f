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
 *  1. The writer reads the clock and the state, and checks that the record fits.
 *  2. One cmpxchg takes the space and the record's number, and sets BUSY. It
 *     fails if a nested writer has been there since the state was read.
 *  3. The slot's time and actor are now the writer's own. By them it chooses the
 *     record's head, and any notes to go before it; a block keeps room for those.
 *     It stores all that, then the block's commit word: new length, count and
 *     check at once. So after any instruction, a block holds whole, checked
 *     records, and recovery after a reset needs no help.
 *  4. It clears BUSY, and in the same step corrects the bytes that it has taken.
 *
 * A writer that finds the block full, or BUSY because it interrupted the owner,
 * sets CLOSED and opens the next block. The owner finishes in the old one. An
 * owner sets CLOSED itself when its block can name no further actor.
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
 * Drafts
 * ------
 * A record that is still growing can be made to survive a reset. Its writer claims the
 * slot after the head, and fills that block with the record under the ring's next number.
 * The head does not move, and the block's sequence number is one that no reader of the
 * ring asks for. Only a recovery finds it, and passes over it once that number is taken.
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
 *	a record before its commit		tchan_pen_commit()	tchan_ring_peek()
 *	all its writes before BUSY clears	tchan_slot_release()	read_state()
 *	a zero commit before a new sequence	write_block_header()	tchan_ring_peek()
 *	a new sequence before new contents	write_block_header()	tchan_ring_copy()
 *	a slot's claim before later refusals	open_block()		tchan_ring_progress()
 *	a slot before the head that names it	open_block()		read_head()
 */
#ifndef _TCHAN_RING_H
#define _TCHAN_RING_H

#include "ring_alarm.h"
#include "ring_hold.h"
#include "slot.h"

/* A task, a softirq and a hardirq may each be stopped in a block when an NMI needs one. */
#define TCHAN_RING_MIN_BLOCKS	4
#define TCHAN_RING_MAX_BLOCKS	(SZ_64M / TCHAN_BLOCK_SIZE)

/* The head of a ring that a resize has replaced. */
#define TCHAN_RING_MOVED	0

/* That of a block which holds a draft. It sorts after all others. */
#define TCHAN_DRAFT_SEQUENCE	U64_MAX

struct tchan_ring {
	local64_t head;			/* the sequence number of the newest block */
	struct tchan_ring *successor;	/* the ring that has replaced it */
	u64 last_head;			/* @head just before it moved */
	u32 nr_blocks;
	bool reserved;
	u64 actors[TCHAN_ACTOR_PLACES] ____cacheline_aligned;
	struct tchan_slot slots[];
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
 * @draft: the place of the latest draft, as a sequence number
 * @draft_ns: the time of a record that is still to be written, or 0
 * @held: the latest hold that the ring has met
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
	u64 draft;
	u64 draft_ns;
	struct tchan_held held;
};

/**
 * struct tchan_receipt - where a record has gone, for a caller that needs to know
 * @urgency: the caller sets this, for tchan_ring_is_held()
 * @stored: it was not refused. Otherwise the ring leaves the other members alone.
 * @number: the record's
 * @sequence: its block's
 * @ns: its time
 */
struct tchan_receipt {
	enum tchan_urgency urgency;
	bool stored;
	u64 number;
	u64 sequence;
	u64 ns;
};

/* For a writer that has no slot to point at. */
extern struct tchan_slot tchan_closed_slot;

static inline struct tchan_slot *tchan_ring_slot(struct tchan_ring *ring, u64 sequence)
{
	return &ring->slots[sequence % ring->nr_blocks];
}

/* ring.c: on the writer's own CPU, in any context, with preemption off. */

/*
 * Stores the record or counts it as refused. @stem is from tchan_head_stem(), with any size.
 * @stack may be TCHAN_STACK_NONE, and @receipt NULL.
 */
void tchan_ring_write(struct tchan_percpu *pcpu, u32 stem, const u64 *payload, size_t size,
		      u32 stack, struct tchan_receipt *receipt);
void tchan_ring_refuse(struct tchan_percpu *pcpu);

/* As tchan_ring_write(), for a record that has a time and an actor of its own. */
void tchan_ring_write_late(struct tchan_percpu *pcpu, const struct tchan_late_record *record,
			   struct tchan_receipt *receipt);

/* Counts records that were overwritten before they came here. No other writer may nest. */
void tchan_ring_skip(struct tchan_percpu *pcpu, u64 count);

/*
 * Replaces the ring's draft with these records, oldest first, which must fit in one block. That
 * costs the ring its oldest block. Any other write to the ring outdates the draft.
 */
void tchan_ring_draft(struct tchan_percpu *pcpu, const struct tchan_late_record *const *records,
		      unsigned int count);

/* This one works on any CPU. */
void tchan_ring_withdraw_draft(struct tchan_percpu *pcpu);

/* Closes the newest block. Returns the ring that is in use, and its head and state. */
struct tchan_ring *tchan_ring_close(struct tchan_percpu *pcpu, u64 *sequence, u64 *state);

/* Makes a closed slot BUSY, unless it already is. */
bool tchan_slot_claim(struct tchan_slot *slot);

#endif /* _TCHAN_RING_H */
