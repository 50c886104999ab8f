// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/mutex.h>
#include <linux/slab.h>

#include "base/arch/crash.h"
#include "base/defer.h"
#include "memory/place.h"
#include "memory/tables.h"
#include "snapshot.h"
#include "stored_snapshot.h"

#define REFRESH_DELAY	(5 * HZ)

/* A writer that takes longer has been stopped, or is the very code that the panic interrupts. */
#define WRITER_WAIT_US	5000

enum { AREA_IDLE, AREA_BEING_WRITTEN, AREA_GIVEN_UP };

static atomic_t area_state;

/* This is allocated ahead, since what hangs may be the disk that freeing memory would wait for. */
static void *draft;

/* Held from before a snapshot's stacks are stored until it is in the area, and to read it there. */
static DEFINE_MUTEX(snapshot_lock);

/*
 * Returns the size of the chunk at @offset in the area, or 0 at the end of the snapshot. A panic
 * may overwrite the chunk at any moment, so this is the only time that its size is read.
 */
static size_t size_at(size_t offset)
{
	const struct tchan_chunk *chunk = tchan_snapshot_area.start + offset;
	const size_t room = tchan_snapshot_area.size - offset;
	const size_t size = room >= sizeof(*chunk) ? READ_ONCE(chunk->size) : 0;

	return size >= sizeof(*chunk) && size <= room ? size : 0;
}

/* It stops if the area leaves the @state in which the caller owns it. */
static void empty_area(int state)
{
	size_t offset, size;

	for (offset = 0; (size = size_at(offset)) && atomic_read(&area_state) == state;
	     offset += size)
		tchan_chunk_erase(tchan_snapshot_area.start + offset, size);
}

static void store(struct tchan_batch *batch)
{
	const struct tchan_chunk *chunk;
	size_t offset = 0;

	/* A panic waits for this, so it must not be preempted. */
	preempt_disable();
	if (atomic_cmpxchg(&area_state, AREA_IDLE, AREA_BEING_WRITTEN) == AREA_IDLE) {
		empty_area(AREA_BEING_WRITTEN);
		while (atomic_read(&area_state) == AREA_BEING_WRITTEN &&
		       (chunk = tchan_batch_peek(batch))) {
			tchan_place_post(tchan_snapshot_area.start + offset, chunk->type, chunk->id,
					 chunk + 1, tchan_chunk_body_size(chunk));
			offset += chunk->size;
			tchan_batch_pop(batch);
		}
		atomic_cmpxchg(&area_state, AREA_BEING_WRITTEN, AREA_IDLE);
	}
	preempt_enable();
	tchan_arch_write_back(tchan_snapshot_area.start, tchan_snapshot_area.size);
}

static void refresh(struct work_struct *work);
static TCHAN_DEFERRAL(deferral, refresh);

static void refresh(struct work_struct *work)
{
	struct tchan_batch batch = { .data = draft, .size = tchan_snapshot_area.size };

	mutex_lock(&snapshot_lock);
	if (tchan_snapshot_live(&batch, batch.size) >= TCHAN_LONG_BLOCKED_NS)
		tchan_defer_by(&deferral, REFRESH_DELAY);
	store(&batch);
	mutex_unlock(&snapshot_lock);
}

void tchan_stored_snapshot_request(void)
{
	if (draft)
		tchan_defer_by(&deferral, 0);
}

void tchan_stored_snapshot_stacks(void (*visit)(u32 stack, void *data), void *data)
{
	size_t offset, size;

	mutex_lock(&snapshot_lock);
	for (offset = 0; (size = size_at(offset)); offset += size) {
		const struct tchan_chunk *chunk = tchan_snapshot_area.start + offset;

		if (chunk->type == TCHAN_CHUNK_TASK)
			visit(((const struct tchan_task_def *)(chunk + 1))->stack, data);
	}
	mutex_unlock(&snapshot_lock);
}

void tchan_stored_snapshot_give_way(void)
{
	unsigned int us;

	for (us = 0; us < WRITER_WAIT_US; us++) {
		if (atomic_cmpxchg(&area_state, AREA_IDLE, AREA_GIVEN_UP) == AREA_IDLE) {
			empty_area(AREA_GIVEN_UP);
			return;
		}
		udelay(1);
	}
	/* The writer may have stopped anywhere, so its chunks cannot be followed. */
	atomic_xchg(&area_state, AREA_GIVEN_UP);
	memset(tchan_snapshot_area.start, 0, tchan_snapshot_area.size);
}

int tchan_stored_snapshot_init(void)
{
	draft = kvmalloc(tchan_snapshot_area.size, GFP_KERNEL);
	return draft ? 0 : -ENOMEM;
}

void tchan_stored_snapshot_exit(void)
{
	tchan_defer_cancel(&deferral);
	kvfree(draft);
}
