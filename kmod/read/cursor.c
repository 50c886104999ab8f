// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>

#include "channel/pin.h"
#include "lib/image/chunk.h"
#include "lib/image/walk.h"
#include "memory/pool.h"
#include "cursor.h"

/* If the writer overwrites all up to a pass's goal, the pass takes a new goal, this many times. */
#define MAX_ATTEMPTS	3

/* A cursor that the writer is about to overtake gives this many blocks in one turn, and not one. */
#define HURRIED_BLOCKS	16

void tchan_cursor_init(struct tchan_cursor *cursor, const struct tchan_percpu *pcpu,
		       const struct tchan_refuge *refuge, unsigned int cpu)
{
	*cursor = (struct tchan_cursor){ .pcpu = pcpu, .refuge = refuge, .cpu = cpu };
}

void tchan_cursor_skip(struct tchan_cursor *cursor, bool history)
{
	struct tchan_progress progress = { .count = cursor->pcpu->cleared };

	lockdep_assert_held(&tchan_rings_lock);
	if (!history)
		tchan_ring_progress(cursor->pcpu, &progress);
	cursor->sequence = progress.head;
	cursor->from = progress.count.stored + progress.count.refused;
	cursor->next = cursor->from;
	cursor->after_clear = history && cursor->from;
}

void tchan_cursor_restart(struct tchan_cursor *cursor)
{
	cursor->offset = 0;
	cursor->from = cursor->next;
}

static u64 goal_number(const struct tchan_cursor *cursor)
{
	return cursor->goal.count.stored + cursor->goal.count.refused;
}

static void take_goal(struct tchan_cursor *cursor)
{
	cursor->goal_ns = ktime_get_ns();
	tchan_ring_progress(cursor->pcpu, &cursor->goal);
	cursor->wanted = cursor->sequence;
}

static const struct tchan_block *find_pinned(const struct tchan_cursor *cursor)
{
	return tchan_pin_find(cursor->pcpu->channel, cursor->cpu, cursor->wanted);
}

/* Where a block starts. Its time is 0 if that is not known. */
struct beginning {
	u64 first;
	u64 time_ns;
};

/* Whether the ring has the wanted block. */
static bool find_in_ring(const struct tchan_cursor *cursor, struct tchan_ring *ring,
			 struct beginning *found)
{
	struct {
		struct tchan_block header;
		u8 anchor[TCHAN_BLOCK_LEAD];
	} start;

	if (cursor->wanted < cursor->goal.head)
		tchan_ring_wait(ring, cursor->wanted);
	if (!tchan_ring_peek(ring, cursor->wanted) ||
	    !tchan_ring_copy(ring, cursor->wanted, sizeof(start.anchor), 0, &start.header,
			     start.anchor))
		return false;
	*found = (struct beginning){ start.header.first, tchan_block_time((const void *)&start) };
	return true;
}

/* Moves to the next block of the pass that is still there. */
static bool find_block(struct tchan_cursor *cursor, struct beginning *found)
{
	struct tchan_ring *ring = cursor->pcpu->ring;

	for (; ring; cursor->wanted++) {
		const struct tchan_block *pinned = find_pinned(cursor);
		const u64 pin = pinned ? READ_ONCE(pinned->sequence) : U64_MAX;

		cursor->wanted = max(cursor->wanted, min(tchan_ring_oldest(ring), pin));
		if (cursor->wanted > cursor->goal.head)
			return false;
		if (find_in_ring(cursor, ring, found))
			return true;
		if (cursor->wanted == pin) {
			*found = (struct beginning){ .first = READ_ONCE(pinned->first) };
			return true;
		}
	}
	cursor->wanted = U64_MAX;
	return false;
}

/* Whether records up to the goal went before they could be given. */
static bool was_overtaken(const struct tchan_cursor *cursor)
{
	const struct tchan_percpu *pcpu = cursor->pcpu;

	if (goal_number(cursor) - cursor->goal.trailing <= cursor->next)
		return false;
	/* It has been evicted, cleared or overwritten. */
	if (!pcpu->ring)
		return cursor->goal.head;
	return pcpu->cleared.stored + pcpu->cleared.refused > cursor->next ||
	       tchan_ring_oldest(pcpu->ring) > cursor->goal.head;
}

/* Whether the refuge has one of the records that the ring has lost, up to the number @end. */
static bool find_refugee(struct tchan_cursor *cursor, u64 end)
{
	struct tchan_refugee found;

	if (!tchan_refuge_find(cursor->refuge, cursor->cpu, cursor->next, end, &found))
		return false;
	cursor->gap_end = end;
	cursor->time_ns = max(cursor->time_ns, found.entry.time_ns);
	return true;
}

/* Finds what is to be given next: a rescued record, a block, or a loss that no block will show. */
static bool seek(struct tchan_cursor *cursor)
{
	struct beginning block;

	cursor->gap_end = 0;
	while (!find_block(cursor, &block)) {
		const bool overtaken = was_overtaken(cursor);

		if (overtaken && find_refugee(cursor, goal_number(cursor)))
			return true;
		if (!overtaken || ++cursor->attempts >= MAX_ATTEMPTS) {
			if (goal_number(cursor) <= cursor->next ||
			    !(overtaken || cursor->goal.settled))
				return false;
			cursor->time_ns = max(cursor->time_ns, cursor->goal_ns);
			return true;
		}
		take_goal(cursor);
	}
	if (!find_refugee(cursor, block.first))
		cursor->time_ns = max(cursor->time_ns, block.time_ns);
	return true;
}

bool tchan_cursor_begin_pass(struct tchan_cursor *cursor)
{
	const bool after_clear = cursor->after_clear;

	lockdep_assert_held(&tchan_rings_lock);
	cursor->after_clear = false;
	cursor->attempts = 0;
	cursor->gap_end = 0;
	take_goal(cursor);
	/* With no block to say where the ring starts, a total does, for a stream that resumes. */
	if (after_clear && goal_number(cursor) == cursor->next && cursor->goal.settled) {
		cursor->wanted = U64_MAX;
		return true;
	}
	return goal_number(cursor) > cursor->next && seek(cursor);
}

/* Whether the copy of the wanted block has a record that is new. If so, it counts as given. */
static bool accept(struct tchan_cursor *cursor, const struct tchan_block *header)
{
	const u64 end = header->first + TCHAN_COMMIT_RECORDS(header->commit);

	if (end <= cursor->next)
		return false;
	cursor->sequence = cursor->wanted;
	cursor->offset = TCHAN_COMMIT_BYTES(header->commit);
	cursor->next = end;
	return true;
}

static void commit_block(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	struct tchan_block_start *start = tchan_batch_body(batch);

	start->from = cursor->from;
	if (accept(cursor, &start->block))
		tchan_batch_commit(batch, TCHAN_CHUNK_BLOCK, cursor->pcpu->channel,
				   sizeof(*start) + cursor->offset);
}

static void give_refugee(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	struct tchan_block_start *start = tchan_batch_body(batch);
	struct tchan_refugee found;
	const void *page = tchan_refuge_find(cursor->refuge, cursor->cpu, cursor->next,
					     cursor->gap_end, &found);
	size_t size;

	if (!page)
		return;
	/* It may be being overwritten. The check tells. */
	size = data_race(tchan_refugee_to_block(page, &found, (void *)start + sizeof(start->from)));
	if (!size)
		return;
	start->from = cursor->from;
	tchan_batch_commit(batch, TCHAN_CHUNK_BLOCK, cursor->pcpu->channel,
			   sizeof(start->from) + size);
	cursor->next = found.entry.number + 1;
	/* The decoder can no longer add to the block before this one. */
	cursor->offset = 0;
}

/* The next three return false if the block has gone. */
static bool give_more(struct tchan_cursor *cursor, u64 commit, struct tchan_batch *batch)
{
	struct tchan_block_more *more = tchan_batch_body(batch);
	struct tchan_block header;

	if (TCHAN_COMMIT_BYTES(commit) <= cursor->offset)
		return true;
	*more = (struct tchan_block_more){ cursor->wanted, commit, cursor->cpu, cursor->offset };
	if (!tchan_ring_copy(cursor->pcpu->ring, cursor->wanted, commit, more->offset, &header,
			     more + 1))
		return false;
	if (accept(cursor, &header))
		tchan_batch_commit(batch, TCHAN_CHUNK_MORE, cursor->pcpu->channel,
				   sizeof(*more) + cursor->offset - more->offset);
	return true;
}

static bool give_from_ring(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	struct tchan_block_start *start = tchan_batch_body(batch);
	struct tchan_ring *ring = cursor->pcpu->ring;
	const u64 commit = ring ? tchan_ring_peek(ring, cursor->wanted) : 0;

	if (commit && cursor->wanted == cursor->sequence && cursor->offset)
		return give_more(cursor, commit, batch);
	if (!commit || !tchan_ring_copy(ring, cursor->wanted, commit, 0, &start->block, start + 1))
		return false;
	commit_block(cursor, batch);
	return true;
}

static bool give_pinned(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	struct tchan_block_start *start = tchan_batch_body(batch);
	const struct tchan_block *pinned = find_pinned(cursor);

	if (!pinned || !tchan_pin_copy(pinned, (void *)start + sizeof(start->from)) ||
	    start->block.sequence != cursor->wanted || start->block.cpu != cursor->cpu)
		return false;
	commit_block(cursor, batch);
	return true;
}

/* This may be the last pass, so no later block can be relied on to show a loss. */
static void give_total(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	const u64 unsettled = cursor->goal.settled ? 0 : cursor->goal.trailing;
	const struct tchan_ring_total total = {
		.from = cursor->from,
		.next = goal_number(cursor) - unsettled,
		.refused = cursor->goal.trailing - unsettled,
		.time_ns = cursor->goal_ns,
		.cpu = cursor->cpu,
	};

	tchan_batch_add(batch, TCHAN_CHUNK_TOTAL, cursor->pcpu->channel, &total, sizeof(total));
	cursor->next = total.next;
}

bool tchan_cursor_give(struct tchan_cursor *cursor, struct tchan_batch *batch)
{
	unsigned int blocks = 1;
	bool hurried = false;

	lockdep_assert_held(&tchan_rings_lock);
	if (cursor->gap_end) {
		give_refugee(cursor, batch);
		return seek(cursor);
	}
	if (cursor->wanted > cursor->goal.head) {
		give_total(cursor, batch);
		return false;
	}
	do {
		if (give_from_ring(cursor, batch) || give_pinned(cursor, batch)) {
			blocks--;
		} else if (!hurried) {
			hurried = true;
			blocks = HURRIED_BLOCKS;
		}
		cursor->wanted++;
		if (!seek(cursor))
			return false;
	} while (blocks && !cursor->gap_end && cursor->wanted <= cursor->goal.head &&
		 tchan_batch_has_room(batch));
	return true;
}
