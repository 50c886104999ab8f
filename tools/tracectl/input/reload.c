// SPDX-License-Identifier: GPL-2.0
/* Waits for the module to come back, and fetches what its last run had left. */
#include "kernel/connection.h"
#include "kernel/module.h"
#include "kernel/notifications.h"
#include "kernel/recorder.h"
#include "lib/decode/decoder.h"
#include "lib/image/chunk.h"
#include "feed.h"
#include "reload.h"

/* A signal that comes just before the sleep is noticed after this long. */
#define SLEEP_MS	1000

void reload_listen(void)
{
	notifications_start();
}

bool reload_await(void)
{
	/* The next request has to look up the family's new id. */
	kernel_disconnect();
	/* A module that is on its way in or out counts as loaded, but has no family. */
	if (module_is_loaded() && notifications_join_incidents())
		return true;
	notifications_await(SLEEP_MS);
	return false;
}

/* Whether the image that starts in @chunks is of the run that @position is in. */
static bool holds_position(const struct buffer *chunks, const struct position *position)
{
	const struct tchan_chunk *chunk;

	for (size_t at = 0; at < chunks->length; at += chunk->size) {
		chunk = (const void *)(chunks->data + at);
		if (!tchan_chunk_intact(chunk, chunks->length - at))
			break;
		if (chunk->type == TCHAN_CHUNK_RUN)
			return tchan_chunk_body_size(chunk) > offsetof(struct tchan_run, release) &&
			       position_is_in(position, (const void *)(chunk + 1));
	}
	return false;
}

/* Reserved RAM has no count of what a run logged elsewhere, or refused at its end. */
static bool was_all_kept(struct reader *reader)
{
	const struct tchan_channel_info *channel;

	for (size_t i = 0; (channel = tchan_decoder_channel(reader->decoder, i)); i++)
		if (channel->flags & TCHAN_CHANNEL_VOLATILE &&
		    patterns_select(&reader->filter.channels, channel->name))
			return false;
	return !reader->run.unnamed_channels && !reader->run.frozen;
}

static void finish_previous_run(struct reader *reader)
{
	struct reader previous = { .which_run = TCHAN_SOURCE_PREVIOUS };

	feed_open(&previous, true);
	feed_require(feed_read(&previous, false));
	if (holds_position(&previous.unread, reader->position)) {
		buffer_append(&reader->unread, previous.unread.data, previous.unread.length);
		reader->behind = previous.behind;
		feed_require(feed_finish_pass(reader));
		feed_end_run(reader);
		reader_drain(reader);
		if (was_all_kept(reader))
			position_finish_run(reader->position);
	}
	free(previous.unread.data);
}

void reload_open(struct reader *reader)
{
	if (kernel_recorder().previous == TCHAN_ENDING_UNLOAD)
		finish_previous_run(reader);
	feed_open(reader, true);
}
