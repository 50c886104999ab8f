/* SPDX-License-Identifier: GPL-2.0 */
/* A slot is a block's place in a ring. ring.h has the protocol, with its states and steps. */
#ifndef _TCHAN_SLOT_H
#define _TCHAN_SLOT_H

#include <asm/local64.h>

#include "base/compat.h"
#include "actor.h"

/* A writer takes a slot before it knows which notes it needs, so there is always room for them. */
#define TCHAN_SLOT_ROOM		(TCHAN_BLOCK_DATA - TCHAN_ANCHOR_NOTE_SIZE - TCHAN_ACTOR_NOTE_SIZE)

/*
 * The flags lie above the byte count, so that one comparison tests all three. The bit above
 * them takes the carry when BUSY is added to a state that has it.
 */
#define TCHAN_SLOT_BUSY		BIT(13)
#define TCHAN_SLOT_CLOSED	BIT(14)
#define TCHAN_SLOT_RECORD	BIT(16)
#define TCHAN_SLOT_TAG_SHIFT	32

/**
 * struct tchan_slot - what writers know about a block
 * @state: see ring.h. Only the BUSY owner changes the other members.
 * @block: the block
 * @ticks: the CPU's counter at the latest record with a full or long head
 * @ns: that record's time
 * @print: that of its actor
 * @actor_bits: its actor's number, as tchan_actor_bits() has it
 * @nr_actors: how many the block has named
 * @free_place: in the table, for an actor that is about to be named
 * @salt: see tchan_actor_salt()
 * @actors: the ring's table of actors
 * @places: a bit for each place in that table that this block has given to an actor
 * @first: as in struct tchan_block
 * @refused: the writer's count when the block was opened
 */
struct tchan_slot {
	local64_t state;
	struct tchan_block *block;
	u64 ticks;
	u64 ns;
	u64 print;
	u32 actor_bits;
	u16 nr_actors;
	u16 free_place;
	u64 salt;
	u64 *actors;
	unsigned long places[TCHAN_ACTOR_PLACES / BITS_PER_LONG];
	u64 first;
	u64 refused;
};

/* A record with an origin of its own. The other members are as tchan_ring_write() takes them. */
struct tchan_late_record {
	struct tchan_origin origin;
	u32 stem;
	u32 stack;
	const u64 *payload;
	size_t size;
};

static inline bool tchan_slot_holds(u64 state, u64 sequence)
{
	return state >> TCHAN_SLOT_TAG_SHIFT == (u32)sequence;
}

/* Step 2, on this CPU's own slot. */
static __always_inline bool tchan_slot_swap(struct tchan_slot *slot, u64 old, u64 new)
{
	s64 expected = old;

	return local64_try_cmpxchg(&slot->state, &expected, new);
}

/* What @state becomes as a writer takes @bytes and a record's number. */
static __always_inline u64 tchan_slot_taken(u64 state, u32 bytes)
{
	return state + (TCHAN_SLOT_BUSY + TCHAN_SLOT_RECORD + bytes);
}

/* Returns false if the slot no longer has the @state. */
static inline bool tchan_slot_close(struct tchan_slot *slot, u64 state)
{
	return state & TCHAN_SLOT_CLOSED || tchan_slot_swap(slot, state, state | TCHAN_SLOT_CLOSED);
}

/* Step 4. The owner gives back the bytes that it has left @unused, or takes more if negative. */
static __always_inline void tchan_slot_release(struct tchan_slot *slot, long unused)
{
	/* All that the owner wrote, before BUSY clears. Pairs with read_state(). */
	smp_wmb();
	local64_sub(TCHAN_SLOT_BUSY + unused, &slot->state);
}

#endif /* _TCHAN_SLOT_H */
