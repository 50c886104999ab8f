// SPDX-License-Identifier: GPL-2.0
#include <linux/bitops.h>

#include "head.h"

/* Gives the actor with this @print the next number. Closes the slot if that is the last. */
static __always_inline void number_actor(struct tchan_slot *slot, u64 print)
{
	const u32 number = slot->nr_actors++;

	slot->print = print;
	slot->actor_bits = tchan_actor_bits(number);
	WRITE_ONCE(slot->actors[slot->free_place], tchan_actor_entry(print ^ slot->salt, number));
	__set_bit(slot->free_place, slot->places);
	if (unlikely(number == TCHAN_MAX_ACTORS - 1))
		while (!tchan_slot_close(slot, local64_read(&slot->state)))
			;
}

/*
 * Names the current actor, which has just not been found. If it has been renamed since, it gets
 * a place at which no search finds it, and is merely named again.
 */
static __always_inline void name_actor(struct tchan_pen *pen)
{
	const struct task_struct *task = current;
	const u32 irq_bits = tchan_irq_bits();
	u64 ids, comm[2];

	tchan_pen_put(pen, tchan_actor_head(tchan_context_of(irq_bits)), sizeof(u32));
	ids = tchan_actor_ids(task);
	comm[0] = __tchan_comm(task, 0);
	comm[1] = __tchan_comm(task, 1);
	tchan_pen_put(pen, ids, sizeof(u64));
	tchan_pen_put(pen, comm[0], sizeof(u64));
	tchan_pen_put(pen, comm[1], sizeof(u64));
	number_actor(pen->slot, tchan_actor_print(ids, irq_bits, comm[0], comm[1], pen->fast));
}

/* This is tchan_block_seed(), without a call. */
static __always_inline void seed_check(struct tchan_pen *pen)
{
	const u64 *words = (const u64 *)pen->block;
	size_t i;

	pen->check = TCHAN_CRC_SEED;
#pragma GCC unroll 8
	for (i = 1; i < sizeof(*pen->block) / sizeof(*words); i++)
		pen->check = tchan_crc_word(pen->check, words[i], sizeof(*words), pen->fast);
}

static __always_inline void put_anchor(struct tchan_pen *pen, u64 ns)
{
	tchan_pen_put(pen, tchan_anchor_head(), sizeof(u32));
	tchan_pen_put(pen, ns, sizeof(u64));
	pen->slot->ns = ns;
}

/* Returns the time since the block's previous one, and makes @ns the slot's. */
static __always_inline u64 set_time(struct tchan_pen *pen, u64 ns)
{
	struct tchan_slot *slot = pen->slot;
	u64 since;

	if (unlikely(!tchan_pen_offset(pen))) {
		seed_check(pen);
		put_anchor(pen, ns);
	} else if (unlikely(ns < slot->ns)) {
		/* A nested writer came first, or the clock's line has stepped back by a little. */
		ns = slot->ns;
		slot->ticks = tchan_arch_counter() + TCHAN_FAR_TICKS;
	} else if (unlikely(ns - slot->ns >= TCHAN_LONG_NS)) {
		put_anchor(pen, ns);
	}
	since = ns - slot->ns;
	slot->ns = ns;
	return since;
}

/*
 * Starts before the @bytes that the writer has taken. The block's commit word says the same, but
 * a stray write to that must not send the pen outside the block.
 */
static __always_inline void start(struct tchan_pen *pen, struct tchan_slot *slot, size_t bytes,
				  bool fast)
{
	tchan_pen_start(pen, slot, local64_read(&slot->state) % TCHAN_SLOT_BUSY - bytes, fast);
}

/* Commits one record and its notes, which may be more or less than the writer has taken. */
static __always_inline void end(const struct tchan_pen *pen)
{
	/* A nested writer changes only a flag. */
	const u32 taken = local64_read(&pen->slot->state);
	const size_t size = tchan_pen_offset(pen);

	tchan_pen_commit(pen, round_down(taken, TCHAN_SLOT_RECORD) | size,
			 taken % TCHAN_SLOT_BUSY - size);
}

/* Puts a record of the slot's actor, with a full or a long head. */
static __always_inline void put_record(struct tchan_pen *pen, u64 since, u32 stem,
				       const struct tchan_body *body, u32 stack)
{
	const bool has_stack = stack != TCHAN_STACK_NONE;
	const size_t size = body->size + (has_stack ? sizeof(stack) : 0);
	const bool is_long = has_stack || size > TCHAN_HEAD_MAX_SIZE || since >= TCHAN_FULL_NS;

	stem = (stem & ~TCHAN_HEAD_WORDS) | (is_long ? TCHAN_HEAD_LONG : size / sizeof(u32));
	tchan_pen_put(pen, tchan_full_head(stem, pen->slot->actor_bits, tchan_time_bits(since)),
		      sizeof(u64));
	if (is_long)
		tchan_pen_put(pen, tchan_long_word(size, has_stack, since), sizeof(u32));
	tchan_pen_put_body(pen, body);
	if (has_stack)
		tchan_pen_put(pen, stack, sizeof(stack));
}

static __always_inline void write_record(struct tchan_slot *slot, size_t taken, u64 ns, u32 stem,
					 const struct tchan_body *body, u32 stack, bool fast)
{
	struct tchan_pen pen __tchan_uninitialized;
	u64 since, actor_bits;

	start(&pen, slot, taken, fast);
	since = set_time(&pen, ns);
	if (!tchan_slot_find_actor(slot, tchan_current_print(fast), &actor_bits))
		name_actor(&pen);
	put_record(&pen, since, stem, body, stack);
	end(&pen);
}

void tchan_slot_write(struct tchan_slot *slot, u64 ns, u32 stem, const u64 *payload, size_t size,
		      u32 stack)
{
	const struct tchan_body body = { .words = payload, .size = size };

	if (tchan_has_crc_instruction())
		write_record(slot, 0, ns, stem, &body, stack, true);
	else
		write_record(slot, 0, ns, stem, &body, stack, false);
}

void tchan_slot_finish(struct tchan_slot *slot, u32 stem, const struct tchan_body *body)
{
	const size_t taken = tchan_record_bytes(body->size, body->size > TCHAN_HEAD_MAX_SIZE);
	u64 ns;

	if (!tchan_clock_convert(slot->ticks, &ns))
		ns = tchan_clock_at(slot->ticks);
	write_record(slot, taken, ns, stem, body, TCHAN_STACK_NONE, true);
}

noinline void tchan_slot_finish_words(struct tchan_slot *slot, u32 stem, const u64 *payload,
				      size_t size)
{
	const struct tchan_body body = { .words = payload, .size = size };

	tchan_slot_finish(slot, stem, &body);
}

void tchan_slot_introduce(struct tchan_slot *slot, u32 stem, const u64 *payload)
{
	struct tchan_pen pen __tchan_uninitialized;
	u64 time_bits, head;

	if (unlikely(!tchan_slot_advance(slot, &time_bits))) {
		tchan_slot_finish_words(slot, stem, payload, tchan_stem_size(stem));
		return;
	}
	head = tchan_full_head(stem, 0, time_bits);
	start(&pen, slot, tchan_record_bytes(tchan_stem_size(stem), false), true);
	name_actor(&pen);
	tchan_pen_put(&pen, head | slot->actor_bits, sizeof(u64));
	tchan_pen_put_payload(&pen, payload, tchan_stem_size(stem));
	end(&pen);
}

static __always_inline void put_actor(struct tchan_pen *pen, const struct tchan_origin *origin)
{
	tchan_pen_put(pen, tchan_actor_head(tchan_context_of(origin->irq_bits)), sizeof(u32));
	tchan_pen_put(pen, origin->ids, sizeof(u64));
	tchan_pen_put(pen, origin->comm[0], sizeof(u64));
	tchan_pen_put(pen, origin->comm[1], sizeof(u64));
}

static __always_inline void write_late(struct tchan_slot *slot,
				       const struct tchan_late_record *record, bool fast)
{
	const struct tchan_body body = { .words = record->payload, .size = record->size };
	const struct tchan_origin *origin = &record->origin;
	const u64 print = tchan_actor_print(origin->ids, origin->irq_bits, origin->comm[0],
					    origin->comm[1], fast);
	struct tchan_pen pen __tchan_uninitialized;
	u64 since, actor_bits;

	start(&pen, slot, 0, fast);
	since = set_time(&pen, origin->ns);
	if (!tchan_slot_find_actor(slot, print, &actor_bits)) {
		put_actor(&pen, origin);
		number_actor(slot, print);
	}
	put_record(&pen, since, record->stem, &body, record->stack);
	end(&pen);
}

void tchan_slot_write_late(struct tchan_slot *slot, const struct tchan_late_record *record)
{
	/* No short head may count from this record's time. */
	slot->ticks = tchan_arch_counter() + TCHAN_FAR_TICKS;
	if (tchan_has_crc_instruction())
		write_late(slot, record, true);
	else
		write_late(slot, record, false);
}

static __always_inline void write_draft(struct tchan_slot *slot,
					const struct tchan_late_record *const *records,
					unsigned int count, bool fast)
{
	struct tchan_pen pen __tchan_uninitialized;
	unsigned int i;

	tchan_pen_start(&pen, slot, 0, fast);
	for (i = 0; i < count; i++) {
		const struct tchan_late_record *record = records[i];
		const struct tchan_body body = { .words = record->payload, .size = record->size };
		const u64 since = set_time(&pen, record->origin.ns);

		/* The ring's table of actors belongs to the head's block. */
		put_actor(&pen, &record->origin);
		slot->actor_bits = tchan_actor_bits(i);
		put_record(&pen, since, record->stem, &body, record->stack);
	}
	tchan_pen_commit(&pen, count * TCHAN_SLOT_RECORD | tchan_pen_offset(&pen), 0);
}

void tchan_slot_write_draft(struct tchan_slot *slot, const struct tchan_late_record *const *records,
			    unsigned int count)
{
	if (tchan_has_crc_instruction())
		write_draft(slot, records, count, true);
	else
		write_draft(slot, records, count, false);
}
