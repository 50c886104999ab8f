/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Step 3 of ring.h in full: the notes that a record needs, and a head of any form. The caller
 * has taken the slot. Any context, with preemption off.
 */
#ifndef _TCHAN_HEAD_H
#define _TCHAN_HEAD_H

#include "base/clock.h"
#include "pen.h"

/* What the fast path takes for a payload of @size bytes. Notes go into a block's last bytes. */
static __always_inline u32 tchan_record_bytes(size_t size, bool is_long)
{
	return (is_long ? TCHAN_LONG_HEAD_SIZE : sizeof(u64)) + size;
}

/*
 * Makes the actor with this @print the slot's, and sets its @bits. If the block has not named it,
 * this returns false, and leaves a free place for it in the slot.
 */
static __always_inline bool tchan_slot_find_actor(struct tchan_slot *slot, u64 print, u64 *bits)
{
	u64 place, key;

	slot->print = print;
	/* Loading again is cheaper than the registers that would keep what has been loaded. */
	barrier();
	place = tchan_actor_place(print, slot->salt);
	barrier();
	key = print ^ slot->salt;
	/* A plain load can be an operand. A nested writer stores whole entries. */
	while (unlikely(!tchan_actor_is(data_race(slot->actors[place]), key, bits))) {
		barrier();
		if (!test_bit(place, slot->places)) {
			slot->free_place = place;
			return false;
		}
		place = (place + 1) % TCHAN_ACTOR_PLACES;
	}
	slot->actor_bits = *bits;
	return true;
}

/*
 * Moves the slot's time on to that of its @ticks, and sets @time_bits for a full head. Returns
 * false and changes nothing if the clock has no line there, or the step does not fit in the head.
 */
static __always_inline bool tchan_slot_advance(struct tchan_slot *slot, u64 *time_bits)
{
	u64 since;

	if (!tchan_clock_convert(slot->ticks, &since))
		return false;
	since -= slot->ns;
	OPTIMIZER_HIDE_VAR(since);
	barrier();
	slot->ns += since;
	/* What does not fit comes in at the bottom. */
	*time_bits = rol64(since, TCHAN_FULL_NS_SHIFT);
	OPTIMIZER_HIDE_VAR(*time_bits);
	if (likely(!(*time_bits % BIT(TCHAN_FULL_NS_SHIFT))))
		return true;
	barrier();
	slot->ns -= ror64(*time_bits, TCHAN_FULL_NS_SHIFT);
	return false;
}

/*
 * Writes and commits a record whose time is @ns, for a writer that has made sure of the room but
 * taken no bytes. @stack may be TCHAN_STACK_NONE.
 */
void tchan_slot_write(struct tchan_slot *slot, u64 ns, u32 stem, const u64 *payload, size_t size,
		      u32 stack);

/* The same for the fast path, which has left the record's counter in the slot's @ticks. */
void tchan_slot_finish(struct tchan_slot *slot, u32 stem, const struct tchan_body *body);
void tchan_slot_finish_words(struct tchan_slot *slot, u32 stem, const u64 *payload, size_t size);

/* A cheaper way after TCHAN_UNNAMED, for a @stem that has the size and needs no long head. */
void tchan_slot_introduce(struct tchan_slot *slot, u32 stem, const u64 *payload);

/* As tchan_slot_write(). A time before the block's latest is raised to that. */
void tchan_slot_write_late(struct tchan_slot *slot, const struct tchan_late_record *record);

/* Fills and commits the block of a claimed slot, which stays closed. The @records must fit. */
void tchan_slot_write_draft(struct tchan_slot *slot, const struct tchan_late_record *const *records,
			    unsigned int count);

#endif /* _TCHAN_HEAD_H */
