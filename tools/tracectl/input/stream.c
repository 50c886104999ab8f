// SPDX-License-Identifier: GPL-2.0
/* Follows the running recorder, and passes on new records as they are written. */
#include <signal.h>
#include <time.h>

#include "kernel/connection.h"
#include "util/container.h"
#include "util/numbered_files.h"
#include "util/output.h"
#include "input.h"
#include "look_ahead.h"
#include "reload.h"
#include "silence.h"
#include "stream.h"
#include "syncer.h"

/* @file_size is 0 unless the output rotates through @files. */
struct stream {
	struct reader *reader;
	u64 file_size;
	struct numbered_files files;
	struct silence silence;
	bool sync;
	struct syncer syncer;
};

static volatile sig_atomic_t stopping;

/*
 * The first signal asks for a clean end. That can wait forever on an output that nobody reads,
 * so a later signal kills the process. A signal that follows at once does not, since
 * timeout(1) sends two.
 */
static void stop(int number)
{
	static time_t first;
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	if (!stopping) {
		stopping = true;
		first = now.tv_sec;
	} else if (now.tv_sec - first >= 2) {
		signal(number, SIG_DFL);
		raise(number);
	}
}

static void catch_signals(void)
{
	signal(SIGINT, stop);
	signal(SIGTERM, stop);
	/* Under nohup, SIGHUP stays ignored. */
	if (signal(SIGHUP, stop) == SIG_IGN)
		signal(SIGHUP, SIG_IGN);
}

static bool is_past_window(const struct window *window)
{
	return window->until.kind && container_host_now_ns() > window->until_ns;
}

/* Writes the start of the output. Older files go only once that is safe. */
static void begin_file(struct stream *stream)
{
	struct reader *reader = stream->reader;

	reader_drain(reader);
	if (stream->sync)
		syncer_open(&stream->syncer, reader->output);
	reader->has_news = false;
	numbered_files_prune(&stream->files);
}

/*
 * Ends the image and begins another. The start of the new image is fetched before the old one
 * is ended, so that a failed read leaves no file without a start.
 */
static int restart(struct stream *stream, bool in_new_file)
{
	struct reader *reader = stream->reader, next = { .follow = true };
	const int err = feed_read(&next, true);

	if (!err) {
		feed_end(reader);
		reader_drain(reader);
		if (in_new_file) {
			output_close();
			syncer_close(&stream->syncer);
			reader->output = numbered_files_next(&stream->files);
			output_open(reader->output, false);
		}
		buffer_append(&reader->unread, next.unread.data, next.unread.length);
		reader->behind = next.behind;
		if (in_new_file)
			begin_file(stream);
	}
	free(next.unread.data);
	return err;
}

/* Returns 0 after a signal or at --until, or the error that ended the stream. */
static int follow(struct stream *stream)
{
	struct reader *reader = stream->reader;
	/* The definitions alone may fill a file, and an idle stream must not rotate. */
	u64 size_at_start = output_size();

	for (;;) {
		const bool last = stopping || is_past_window(&reader->filter.window);
		const bool full = stream->file_size && output_size() >= stream->file_size &&
				  output_size() - size_at_start >= stream->file_size / 8;
		int err;

		silence_explain(&stream->silence, &reader->filter, last);
		if (last)
			return feed_catch_up(reader);
		err = full || reader_is_cluttered(reader) ? restart(stream, full) :
							    feed_read(reader, false);
		if (err)
			return err;
		reader_drain(reader);
		syncer_poll(&stream->syncer, &reader->has_news);
		if (full)
			size_at_start = output_size();
		if (!stopping)
			feed_wait(reader);
	}
}

/* After an unload, the family's id belongs to nobody, to a new module or to another family. */
static bool means_unloaded(int err)
{
	return err == -ENOENT || err == -EBADF || err == -EOPNOTSUPP;
}

/* Follows one run after another. Returns as follow() does. */
static int follow_across_reloads(struct stream *stream)
{
	struct reader *reader = stream->reader;
	int err;

	reload_listen();
	while (means_unloaded(err = follow(stream))) {
		feed_end_run(reader);
		reader_drain(reader);
		note("the tracechan module was unloaded; the stream goes on when it is back");
		while (!reload_await())
			if (stopping)
				return 0;
		reload_open(reader);
		feed_prefetch(reader);
	}
	return err;
}

void stream_run(struct reader *reader, const struct stream_options *options)
{
	const struct window *window = &reader->filter.window;
	struct stream stream = {
		.reader = reader,
		.file_size = options->file_size,
		.files.keep = options->keep,
		.sync = options->sync,
		.syncer.interval_ns = options->sync_ns,
	};
	int err;

	reader->follow = true;
	catch_signals();
	input_open_run(reader, TCHAN_SOURCE_LIVE,
		       options->all || window->since.kind || window->has_tail);
	silence_explain(&stream.silence, &reader->filter, true);
	if (reader->position) {
		reader_start(reader);
		reload_open(reader);
	}
	/* This fetches the start of the image, without which no output would be valid. */
	feed_prefetch(reader);
	look_ahead_in_kernel(reader);
	if (stream.file_size) {
		stream.files.prefix = reader->output;
		reader->output = numbered_files_next(&stream.files);
	}
	if (!reader->position)
		reader_start(reader);
	begin_file(&stream);
	window_require_open(window);

	err = reader->position ? follow_across_reloads(&stream) : follow(&stream);
	feed_end(reader);
	reader_finish(reader);
	syncer_close(&stream.syncer);
	if (means_unloaded(err))
		fail("the tracechan module was unloaded; the stream ends here");
	if (err)
		kernel_fail(err, "read the records");
}
