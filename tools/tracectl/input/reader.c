// SPDX-License-Identifier: GPL-2.0
/* The path that all records take: the input's bytes, the decoder, the filter, a sink. */
#include <stdint.h>

#include "lib/image/chunk.h"
#include "tracepoints/tracepoints.h"
#include "util/output.h"
#include "compression.h"
#include "reader.h"

/* A stream's decoder may keep three times as much as the recorder's table of stacks holds. */
#define MAX_STACK_BYTES	(3 << 20)

void reader_start(struct reader *reader)
{
	if (reader->output)
		output_open(reader->output, !reader->follow);
	if (reader->sink->is_binary)
		output_refuse_terminal();
	if (reader->sink->event || !reader->live)
		reader->decoder = need(tchan_decoder_new());
}

static _Noreturn void refuse(const struct reader *reader, long err)
{
	output_flush();
	switch (err) {
	case -EILSEQ:
		fail("%s is not a tracechan image; 'tracectl dump -o FILE' writes one",
		     reader->input_name);
	case -EPROTONOSUPPORT:
		fail("%s has format version %u, newer than this tracectl's %d; upgrade tracectl",
		     reader->input_name, tchan_decoder_version(reader->decoder),
		     TCHAN_FORMAT_VERSION);
	case -E2BIG:
		fail("%s defines more than a recorder could, and cannot be read",
		     reader->input_name);
	default:
		fail("cannot decode %s: %s", reader->input_name, strerror((int)-err));
	}
}

static void tell_cut_off(struct reader *reader)
{
	if (reader->image_cut_off && reader->sink->image_cut_off)
		reader->sink->image_cut_off(reader->sink);
	reader->image_cut_off = false;
}

/*
 * Tells the sink about the run and about new channels. That is put off until there is an
 * event, so that the sink learns of all the channels at once.
 */
static void introduce(struct reader *reader)
{
	const struct tchan_run *run = tchan_decoder_run(reader->decoder);
	const struct tchan_channel_info *channel;
	struct sink *sink = reader->sink;

	if (run) {
		const u32 changes = tchan_decoder_run_changes(reader->decoder);
		const bool another = reader->has_run && changes != reader->run_changes;

		if (another)
			tell_cut_off(reader);
		tracepoints_take_run(run);
		if (sink->system)
			sink->system(sink, tchan_decoder_system(reader->decoder));
		if (sink->run)
			sink->run(sink, run, another);
		reader->run = *run;
		reader->run_changes = changes;
		reader->has_run = true;
	}
	while ((channel = tchan_decoder_channel(reader->decoder, reader->nr_channels))) {
		reader->nr_channels++;
		if (sink->channel && patterns_select(&reader->filter.channels, channel->name))
			sink->channel(sink, channel);
	}
}

static void deliver(struct reader *reader, const struct tchan_event *event, bool filtered)
{
	struct position *position = reader->position;
	struct sink *sink = reader->sink;

	if (position)
		event = position_offer(position, event);
	if (!event)
		return;
	if (sink->event && (!filtered || filter_passes(&reader->filter, event)))
		sink->event(sink, event);
	else if (sink->filtered_out)
		sink->filtered_out(sink, event);
	if (position)
		position_advance(position);
}

static void deliver_events(struct reader *reader)
{
	const struct tchan_event *event = tchan_decoder_next(reader->decoder);
	const bool filtered = reader->filter.channels.count ||
			      filter_needs_records(&reader->filter);

	if (event)
		introduce(reader);
	for (; event; event = tchan_decoder_next(reader->decoder)) {
		if (event->type == TCHAN_EVENT_DAMAGE && event->damage == TCHAN_DAMAGE_BYTES)
			reader->damaged += event->count;
		deliver(reader, event, filtered);
	}
}

/* Follows the chunks that say where an image begins, how far it has got, and where it ends. */
static void follow_image(struct reader *reader, const struct tchan_chunk *chunk)
{
	const u64 *watermark_ns = (const void *)(chunk + 1);

	if (chunk->type == TCHAN_CHUNK_START) {
		reader->image_cut_off |= reader->in_image;
		reader->joined_after_cut |= reader->in_image;
		reader->in_image = true;
	} else if (chunk->type == TCHAN_CHUNK_END) {
		reader->in_image = false;
		/* A run may have no event, and another may follow it in the file. */
		introduce(reader);
	} else if (chunk->type == TCHAN_CHUNK_WATERMARK && reader->sink->watermark &&
		   tchan_chunk_body_size(chunk) && *watermark_ns < INT64_MAX) {
		introduce(reader);
		reader->sink->watermark(reader->sink, *watermark_ns);
	}
}

bool reader_is_cluttered(const struct reader *reader)
{
	return reader->sink->keeps_no_stacks && reader->stack_bytes > MAX_STACK_BYTES;
}

/*
 * Counts the bytes that define stacks, and has the decoder forget them at the start of an
 * image if they are too many. A damaged @chunk only makes the count less exact.
 */
static void follow_stacks(struct reader *reader, const struct tchan_chunk *chunk, size_t size)
{
	if (size < sizeof(*chunk))
		return;
	if (chunk->type == TCHAN_CHUNK_FRAME || chunk->type == TCHAN_CHUNK_STACK)
		reader->stack_bytes += size;
	if (chunk->type != TCHAN_CHUNK_START || !reader_is_cluttered(reader) ||
	    !tchan_chunk_intact(chunk, size))
		return;
	reader->stack_bytes = 0;
	if (reader->decoder)
		tchan_decoder_forget_stacks(reader->decoder);
}

static bool is_news(const struct tchan_chunk *chunk)
{
	return chunk->type == TCHAN_CHUNK_BLOCK || chunk->type == TCHAN_CHUNK_MORE ||
	       chunk->type == TCHAN_CHUNK_TOTAL;
}

/* Passes on the chunk or the damage at @chunk. Returns its size, or 0 if it needs more. */
static size_t take(struct reader *reader, struct tchan_chunk *chunk, size_t room, bool last)
{
	struct sink *sink = reader->sink;
	long taken;

	if (!reader->decoder) {
		if (!tchan_chunk_intact(chunk, room))
			fail("%s sent a damaged chunk", reader->input_name);
		sink->chunk(sink, chunk);
		reader->has_news |= is_news(chunk);
		return chunk->size;
	}

	if (reader->position && tchan_chunk_intact(chunk, room))
		position_edit_chunk(reader->position, chunk);
	taken = tchan_decoder_feed(reader->decoder, chunk, room, last);
	if (taken < 0)
		refuse(reader, taken);
	if (tchan_decoder_run(reader->decoder))
		window_take_run(&reader->filter.window, tchan_decoder_run(reader->decoder),
				tchan_decoder_run_changes(reader->decoder));
	if (sink->chunk && tchan_chunk_intact(chunk, taken)) {
		/* An open wait can come before its run's first event. */
		if (chunk->type == TCHAN_CHUNK_WAIT)
			introduce(reader);
		sink->chunk(sink, chunk);
	}
	/* The chunks that follow_image() wants are short, so checking them again costs little. */
	if ((size_t)taken <= tchan_chunk_size(sizeof(u64)) && tchan_chunk_intact(chunk, taken))
		follow_image(reader, chunk);
	reader->has_begun |= taken > 0;
	deliver_events(reader);
	/* The decoder changes to another run only once the events of the last one have left. */
	if (reader->position && tchan_decoder_run(reader->decoder))
		position_take_run(reader->position, tchan_decoder_run(reader->decoder));
	return taken;
}

static void take_input(struct reader *reader, bool last)
{
	struct buffer *unread = &reader->unread;
	size_t at = 0, taken = 1;

	if (!reader->has_begun && !reader->live)
		compression_refuse(unread, reader->input_name);
	while (taken && at < unread->length) {
		taken = take(reader, (void *)(unread->data + at), unread->length - at, last);
		follow_stacks(reader, (const void *)(unread->data + at), taken);
		at += taken;
		/*
		 * Damage can be of any length, so the rest is moved to where it is aligned
		 * again.
		 */
		if (at % TCHAN_CHUNK_ALIGN) {
			buffer_consume(unread, at);
			at = 0;
		}
	}
	buffer_consume(unread, at);
}

void reader_drain(struct reader *reader)
{
	take_input(reader, false);
	output_flush();
}

static void finish_decoding(struct reader *reader)
{
	bool whole = tchan_decoder_finish(reader->decoder);
	struct channels channels;

	deliver_events(reader);
	introduce(reader);
	reader->image_cut_off |= !whole;
	tell_cut_off(reader);
	output_flush();
	if (reader->joined_after_cut)
		note("warning: an image in %s is cut off where the next begins; %s",
		     reader->input_name, "its later records are missing");
	if (!whole)
		note("warning: %s is cut off; later records are missing", reader->input_name);
	if (reader->damaged && !reader->sink->event)
		note("warning: %llu damaged bytes of %s were left out",
		     reader->damaged, reader->input_name);
	window_require_open(&reader->filter.window);
	if (reader->live)
		return;

	/* A channel can be defined anywhere in an image, so only now is a name known wrong. */
	channels = channels_of_image(reader->decoder);
	channels_require(&channels, &reader->filter.channels);
	group_choice_require(&reader->filter.groups, &channels, &reader->filter.channels);
	channels_free(&channels);
}

void reader_finish(struct reader *reader)
{
	take_input(reader, true);
	if (reader->decoder)
		finish_decoding(reader);
	reader->sink->close(reader->sink);
	output_close();
	filter_warn(&reader->filter);
	tracepoints_forget();
	if (reader->decoder)
		tchan_decoder_free(reader->decoder);
	filter_free(&reader->filter);
	free(reader->unread.data);
}

void reader_abandon(struct reader *reader)
{
	take_input(reader, true);
	tchan_decoder_finish(reader->decoder);
	deliver_events(reader);
	tracepoints_forget();
	tchan_decoder_free(reader->decoder);
	window_free(&reader->filter.window);
	free(reader->unread.data);
}
