// SPDX-License-Identifier: GPL-2.0
/* tracectl stream */
#include <signal.h>
#include <time.h>

#include "input/input.h"
#include "input/look_ahead.h"
#include "input/silence.h"
#include "print/layout.h"
#include "util/container.h"
#include "util/numbered_files.h"
#include "util/output.h"

#define MIN_FILE_SIZE	(64 << 10)

enum { OPTION_ALL = 0x100, OPTION_JOURNAL, OPTION_ROTATE, OPTION_KEEP };

/* @file_size is 0 unless the output rotates through @files. */
struct stream {
	struct reader reader;
	bool all;
	bool journal;
	u64 file_size;
	struct numbered_files files;
	struct silence silence;
};

static volatile sig_atomic_t stopping;

/*
 * Asks for a clean end. That can wait forever on an output that nobody reads, so
 * a later signal kills. One that follows at once does not: timeout(1) sends two.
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
	/* Under nohup it stays ignored. */
	if (signal(SIGHUP, stop) == SIG_IGN)
		signal(SIGHUP, SIG_IGN);
}

static bool is_past_window(const struct window *window)
{
	return window->until.kind && container_host_now_ns() > window->until_ns;
}

/* The next image's start is in hand before the last one is ended, so each file has one. */
static int restart(struct stream *stream, bool in_new_file)
{
	struct reader *reader = &stream->reader, next = { .follow = true };
	const int err = feed_read(&next, true);

	if (!err) {
		feed_end(reader);
		reader_drain(reader);
		if (in_new_file) {
			output_close();
			output_open(numbered_files_next(&stream->files), false);
			numbered_files_prune(&stream->files);
		}
		buffer_append(&reader->unread, next.unread.data, next.unread.length);
		reader->behind = next.behind;
	}
	free(next.unread.data);
	return err;
}

/* Returns 0 after a signal or at --until, or the error that ended the stream. */
static int follow(struct stream *stream)
{
	struct reader *reader = &stream->reader;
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
		if (full)
			size_at_start = output_size();
		if (!stopping)
			feed_wait(reader);
	}
}

static void check_options(const struct stream *stream)
{
	const struct reader *reader = &stream->reader;

	if (stream->journal && (reader->output || reader->json || layout_has_time()))
		fail_usage("--journal has its own format, and goes without -o, --json and --time");
	if (stream->file_size && (!reader->output || !strcmp(reader->output, "-")))
		fail_usage("--rotate needs -o FILE");
	if (stream->files.keep && !stream->file_size)
		fail_usage("--keep needs --rotate SIZE");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct stream *stream = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &stream->reader;
	else if (key == OPTION_ALL)
		stream->all = true;
	else if (key == OPTION_JOURNAL)
		stream->journal = true;
	else if (key == OPTION_ROTATE)
		stream->file_size = command_size("--rotate", arg);
	else if (key == OPTION_KEEP)
		stream->files.keep = command_count("--keep", arg);
	else
		return ARGP_ERR_UNKNOWN;
	if (key == OPTION_ROTATE && stream->file_size < MIN_FILE_SIZE)
		fail_usage("--rotate '%s': a file takes at least 64K", arg);
	return 0;
}

void cmd_stream(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "all", OPTION_ALL,
		  .doc = "Show the history first; --since and --tail do so too" },
		{ "journal", OPTION_JOURNAL,
		  .doc = "Write to systemd's journal instead of stdout" },
		{ "rotate", OPTION_ROTATE, "SIZE",
		  .doc = "With -o FILE: write FILE.1, FILE.2 and so on, of about SIZE each" },
		{ "keep", OPTION_KEEP, "N", .doc = "With --rotate: keep only the newest N files" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[CHANNEL...]",
		.doc = HELP("Show new records as they are written, until Ctrl-C.",
			    "CHANNEL may be a glob, or a channel whose driver is not loaded yet."),
		.children = reader_children,
	};
	struct stream stream = { .reader.follow = true };
	struct reader *reader = &stream.reader;
	const struct window *window = &reader->filter.window;
	int err;

	command_parse(&argp, argc, argv, 0, &stream);
	check_options(&stream);
	if (stream.journal)
		reader->sink = journal_sink_new();
	catch_signals();
	input_open_run(reader, TCHAN_SOURCE_LIVE, stream.all || window->since.kind ||
		    window->has_tail);
	silence_explain(&stream.silence, &reader->filter, true);
	/* The start of the image, without which no output would be valid. */
	feed_prefetch(reader);
	look_ahead_in_kernel(reader);
	if (stream.file_size) {
		stream.files.prefix = reader->output;
		reader->output = numbered_files_next(&stream.files);
	}
	reader_start(reader);
	numbered_files_prune(&stream.files);
	reader_drain(reader);
	window_require_open(window);

	err = follow(&stream);
	feed_end(reader);
	reader_finish(reader);
	/* The family's id is now nobody's, a reloaded module's, or another family's. */
	if (err == -ENOENT || err == -EBADF || err == -EOPNOTSUPP)
		fail("the tracechan module was unloaded; the stream ends here");
	if (err)
		kernel_fail(err, "read the records");
}
