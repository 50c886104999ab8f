// SPDX-License-Identifier: GPL-2.0
/* Collects the open waits and the open sleeps of an image into a thread dump. */
#include <stdint.h>
#include <stdio.h>

#include "lib/image/chunk.h"
#include "lib/image/fields.h"
#include "print/scopes.h"
#include "image.h"
#include "snapshot.h"

/* This is many times as many waits and locks as a recorder has room for. */
#define MAX_LOCK_CHUNKS	16384

/* A TCHAN_CHUNK_LOCK or a TCHAN_CHUNK_WAIT. A wait whose end was recorded has no @type. */
struct lock_chunk {
	enum tchan_chunk_type type;
	u32 id;
	union {
		struct tchan_lock_def lock;
		struct tchan_wait_def wait;
	};
};

#define for_each_lock_chunk(saved, buffer)					\
	for (struct lock_chunk *(saved) = (void *)(buffer)->data;		\
	     (saved) && (u8 *)(saved) < (buffer)->data + (buffer)->length;	\
	     (saved)++)

static void keep_chunk(struct threads_image *image, const struct tchan_chunk *chunk, size_t size)
{
	struct lock_chunk saved = { .type = chunk->type, .id = chunk->id };

	if (tchan_chunk_body_size(chunk) < size) {
		image->damaged = true;
		return;
	}
	if (image->lock_chunks.length >= MAX_LOCK_CHUNKS * sizeof(saved))
		fail("the image has more open waits than a recorder could, and cannot be read");
	memcpy(&saved.lock, chunk + 1, size);
	buffer_append(&image->lock_chunks, &saved, sizeof(saved));
}

static void advance(struct threads_image *image, u64 time_ns)
{
	/* The last watermark of a run that has ended stands for infinity, and is not a time. */
	if (time_ns < INT64_MAX)
		image->threads.now_ns = MAX(image->threads.now_ns, time_ns);
}

void threads_image_chunk(struct threads_image *image, const struct tchan_chunk *chunk)
{
	if (chunk->type == TCHAN_CHUNK_START)
		image->lock_chunks.length = 0;
	else if (chunk->type == TCHAN_CHUNK_LOCK)
		keep_chunk(image, chunk, sizeof(struct tchan_lock_def));
	else if (chunk->type == TCHAN_CHUNK_WAIT)
		keep_chunk(image, chunk, sizeof(struct tchan_wait_def));
	else if (chunk->type == TCHAN_CHUNK_WATERMARK && tchan_chunk_body_size(chunk))
		advance(image, *(const u64 *)(chunk + 1));
}

/*
 * A wait that the image lists as open may still end, since a stream's file goes on after the
 * list.
 */
static void take_lock_event(struct threads_image *image, const struct tchan_event *event)
{
	const bool untracked = tchan_event_is_named(event, "wait untracked");
	u64 start_ns;

	if (!untracked && !tchan_event_is_named(event, "wait end"))
		return;
	/*
	 * "wait untracked" has the field "from" only if it was the wait's end that was not
	 * tracked.
	 */
	start_ns = tchan_event_field(event, "from").magnitude;
	image->threads.untracked += untracked && !start_ns;
	for_each_lock_chunk(saved, &image->lock_chunks)
		if (saved->type == TCHAN_CHUNK_WAIT && saved->wait.start_ns == start_ns &&
		    saved->wait.pid == event->pid)
			saved->type = 0;
}

static void begin_sleep(struct threads *threads, const struct tchan_event *event)
{
	struct thread *thread = threads_task(threads, event->pid, event->comm);
	const struct tchan_word state = tchan_event_field(event, "state").string;

	memcpy(thread->comm, event->comm, sizeof(event->comm));
	thread->sleep = (struct sleep){
		.start_ns = event->time_ns,
		.timeout_ns = tchan_event_field(event, "timeout").magnitude,
		.stack = event->stack,
	};
	snprintf(thread->sleep.state, sizeof(thread->sleep.state), "%.*s",
		 (int)tchan_word_length(state), state.start);
}

static void end_sleep(struct threads *threads, u32 pid)
{
	struct thread *thread = threads_find(threads, pid);

	if (thread)
		thread->sleep = (struct sleep){};
}

static void take_sched_event(struct threads_image *image, const struct tchan_event *event)
{
	struct threads *threads = &image->threads;

	image->has_wakes |= tchan_event_is_named(event, "wake");
	if (tchan_event_is_named(event, "sleep") && event->pid)
		begin_sleep(threads, event);
	else if (tchan_event_is_named(event, "wake"))
		end_sleep(threads, tchan_event_field(event, "task").magnitude);
	else if (tchan_event_is_named(event, "task exit"))
		end_sleep(threads, event->pid);
}

void threads_image_event(struct threads_image *image, const struct tchan_event *event)
{
	advance(image, event->time_ns);
	image->damaged |= event->type == TCHAN_EVENT_DAMAGE;
	if (!event->channel)
		return;
	/* A loss, or a record that cannot be read, may be the wake-up of any sleep before it. */
	if (!event->site && !strcmp(event->channel->name, "sched"))
		image->complete_ns = MAX(image->complete_ns, event->time_ns);
	if (event->type != TCHAN_EVENT_RECORD || !event->site)
		return;
	/*
	 * A task writes to these two channels on its way to sleep, and passes tracepoints. Any
	 * other record shows it awake.
	 */
	if (!strcmp(event->channel->name, "locks"))
		take_lock_event(image, event);
	else if (!strcmp(event->channel->name, "sched"))
		take_sched_event(image, event);
	else if (!tchan_event_is(event, TCHAN_SITE_TRACEPOINT))
		end_sleep(&image->threads, event->pid);
}

/* The time from which a sleep without a wake-up is known to have gone on. */
static u64 sleeps_certain_from(const struct threads_image *image, const struct tchan_run *run)
{
	if (image->damaged || image->image_cut_off || !image->has_wakes)
		return U64_MAX;
	if (run && freeze_may_hide(run, image->complete_ns))
		return run->frozen_ns;
	return image->complete_ns;
}

static void settle_sleep(void *item, void *certain_from_ns)
{
	struct thread *thread = item;
	struct sleep *sleep = &thread->sleep;

	if (thread->wait)
		*sleep = (struct sleep){};
	sleep->uncertain = sleep->start_ns && sleep->start_ns < *(const u64 *)certain_from_ns;
	thread->frames = frames_of(thread->sleep.stack);
}

void threads_image_finish(struct threads_image *image, const struct tchan_decoder *decoder)
{
	const struct tchan_run *run = tchan_decoder_run(decoder);
	struct threads *threads = &image->threads;

	for_each_lock_chunk(saved, &image->lock_chunks) {
		const struct tchan_wait_def *wait = &saved->wait;

		if (saved->type == TCHAN_CHUNK_WAIT)
			threads_add_wait(threads, wait->lock, wait,
					 tchan_decoder_stack(decoder, wait->stack));
	}
	for_each_lock_chunk(saved, &image->lock_chunks) {
		const struct tchan_lock_def *lock = &saved->lock;

		if (saved->type == TCHAN_CHUNK_LOCK)
			threads_add_lock(threads, saved->id, lock,
					 tchan_decoder_stack(decoder, lock->holder_stack));
	}
	free(image->lock_chunks.data);
	image->lock_chunks = (struct buffer){};
	if (run)
		advance(image, run->end_ns);
	snapshot_add_blockers(threads, decoder);
	map_for_each(&threads->tasks, settle_sleep, &(u64){ sleeps_certain_from(image, run) });
	threads_find_deadlocks(threads);
}
