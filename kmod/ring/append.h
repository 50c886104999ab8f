/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The writer's fast path: a record that fits in the open block. ring.h has the protocol and its
 * steps. Any context, with preemption off.
 *
 * All of this is inline. With a constant size, the compiler leaves no loop and no long head. The
 * slot is taken first, so that each value can be stored at once and no register has to be saved.
 */
#ifndef _TCHAN_APPEND_H
#define _TCHAN_APPEND_H

#include "base/clock.h"
#include "base/fast_path.h"
#include "head.h"
#include "ring.h"

/* The limit is on a state that has been taken, so a block that was BUSY or CLOSED is above it. */
static_assert(TCHAN_FAST_LIMIT == TCHAN_SLOT_BUSY + TCHAN_SLOT_ROOM);

enum tchan_outcome {
	TCHAN_APPENDED,
	TCHAN_NOT_BEGUN,	/* nothing has been done */
	/* After these, the slot has been taken, and head.h has the ways to go on. */
	TCHAN_UNNAMED,		/* the block has yet to name the actor */
	TCHAN_UNTIMED,		/* the time does not fit in a full head, or there is no line */
};

/* Steps 3 and 4 with a short or a full @head, in a slot that was @taken for a full or long one. */
static __always_inline void tchan_slot_fill(struct tchan_slot *slot, u64 taken, u64 head,
					    size_t head_size, const struct tchan_body *body,
					    bool is_long)
{
	const size_t bytes = tchan_record_bytes(body->size, is_long);
	const size_t unused = sizeof(u64) - head_size;
	struct tchan_pen pen __tchan_uninitialized;

	tchan_pen_start(&pen, slot, (u16)taken - TCHAN_SLOT_BUSY - bytes, true);
	tchan_pen_put(&pen, head, head_size);
	if (is_long)
		tchan_pen_put(&pen, tchan_long_word(body->size, false, 0), sizeof(u32));
	tchan_pen_put_body(&pen, body);
	tchan_pen_commit(&pen, taken - TCHAN_SLOT_BUSY - unused, unused);
}

/*
 * Tries to append a record of @site. @words are those of its head, or 0 if the site's stem has
 * them. @is_long says that the @body is too large for a full head. Sets @taken_slot unless the
 * outcome is TCHAN_NOT_BEGUN.
 */
static __always_inline enum tchan_outcome
tchan_ring_try(struct tchan_percpu __percpu *pcpu, const struct tchan_site *site,
	       const struct tchan_body *body, u32 words, bool is_long,
	       struct tchan_slot **taken_slot)
{
	struct tchan_slot *const slot = raw_cpu_read(pcpu->slot);
	/* Before step 2. If a nested writer comes between, readers raise this time to its. */
	const u64 ticks = tchan_arch_counter();
	const u64 before = local64_read(&slot->state);
	const u64 taken = tchan_slot_taken(before, tchan_record_bytes(body->size, is_long));
	u64 print, actor_bits, time_bits;

	/* An old limit lets one more record through, as a slightly earlier call would have. */
	if (unlikely((u16)taken > data_race(tchan_fast_limit)) ||
	    unlikely(!tchan_slot_swap(slot, before, taken)))
		return TCHAN_NOT_BEGUN;

	*taken_slot = slot;
	print = tchan_current_print(true);
	if (likely(print == slot->print)) {
		u64 since = ticks - slot->ticks;

		/* Or the compiler keeps the counter too, for the line below. */
		OPTIMIZER_HIDE_VAR(since);
		/* The site's members were set before it became ready, and never change. */
		if (!is_long && likely(since < data_race(site->short_span))) {
			/* As above. */
			const u32 stem = data_race(site->stem) | words;

			tchan_slot_fill(slot, taken, stem | tchan_clock_short_time(since),
					sizeof(u32), body, false);
			return TCHAN_APPENDED;
		}
		barrier();
		slot->ticks += since;
		actor_bits = slot->actor_bits;
	} else {
		slot->ticks = ticks;
		if (!tchan_slot_find_actor(slot, print, &actor_bits))
			return TCHAN_UNNAMED;
	}
	barrier();

	if (!tchan_slot_advance(slot, &time_bits))
		return TCHAN_UNTIMED;
	/* As above. */
	tchan_slot_fill(slot, taken, tchan_full_head(data_race(site->stem) | words, actor_bits,
						     time_bits), sizeof(u64), body, is_long);
	return TCHAN_APPENDED;
}

static __always_inline bool __tchan_ring_append_long(struct tchan_percpu __percpu *pcpu,
						     const struct tchan_site *site,
						     const u64 *payload, size_t size)
{
	const struct tchan_body body = { .words = payload, .size = size };
	struct tchan_slot *slot;
	const enum tchan_outcome outcome = tchan_ring_try(pcpu, site, &body, TCHAN_HEAD_LONG, true,
							  &slot);

	if (unlikely(outcome == TCHAN_UNNAMED || outcome == TCHAN_UNTIMED))
		tchan_slot_finish_words(slot, READ_ONCE(site->stem), payload, size);
	return outcome != TCHAN_NOT_BEGUN;
}

bool tchan_ring_append_long(struct tchan_percpu __percpu *pcpu, const struct tchan_site *site,
			    const u64 *payload, size_t size);

/* Appends a whole record, or does nothing and returns false. */
static __always_inline bool tchan_ring_append(struct tchan_percpu __percpu *pcpu,
					      const struct tchan_site *site, const u64 *payload,
					      size_t size)
{
	const struct tchan_body body = { .words = payload, .size = size };
	enum tchan_outcome outcome;
	struct tchan_slot *slot;

	if (unlikely(size > TCHAN_HEAD_MAX_SIZE))
		return tchan_ring_append_long(pcpu, site, payload, size);
	outcome = tchan_ring_try(pcpu, site, &body, size / sizeof(u32), false, &slot);
	if (unlikely(outcome == TCHAN_UNNAMED))
		tchan_slot_introduce(slot, READ_ONCE(site->stem) | size / sizeof(u32), payload);
	else if (unlikely(outcome == TCHAN_UNTIMED))
		tchan_slot_finish_words(slot, READ_ONCE(site->stem), payload, size);
	return outcome != TCHAN_NOT_BEGUN;
}

/* The same, for a caller whose records are often long. */
static __always_inline bool tchan_ring_append_inline(struct tchan_percpu __percpu *pcpu,
						     const struct tchan_site *site,
						     const u64 *payload, size_t size)
{
	return size > TCHAN_HEAD_MAX_SIZE ? __tchan_ring_append_long(pcpu, site, payload, size) :
					    tchan_ring_append(pcpu, site, payload, size);
}

#endif /* _TCHAN_APPEND_H */
