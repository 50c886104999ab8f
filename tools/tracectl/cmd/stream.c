// SPDX-License-Identifier: GPL-2.0
/* tracectl stream: shows new records as they are written. */
#include <sys/stat.h>

#include "input/stream.h"
#include "print/journal.h"
#include "commands.h"
#include "options.h"
#include "options_output.h"

#define MIN_FILE_SIZE	(64 << 10)

enum { OPTION_ALL = 0x100, OPTION_JOURNAL, OPTION_RESUME, OPTION_ROTATE, OPTION_KEEP, OPTION_SYNC };

struct request {
	struct output_options output;
	struct stream_options stream;
	bool journal;
	const char *resume;
};

/* This comes before the file is opened, since opening a FIFO would wait for its reader. */
static void check_sync(const char *path, bool rotates)
{
	struct stat status;

	if (!path || !strcmp(path, "-"))
		fail_usage("--sync needs -o FILE; standard output is not synced");
	if (!rotates && !stat(path, &status) && !S_ISREG(status.st_mode))
		fail_usage("--sync needs a regular file, and %s is not one", path);
}

static void check_options(const struct request *request)
{
	const struct output_options *output = &request->output;
	const struct stream_options *stream = &request->stream;
	const struct reader *reader = &output->input.reader;

	if (request->journal && (reader->output || output->input.json || output->has_time))
		fail_usage("--journal has its own format, and goes without -o, --json and --time");
	if (stream->file_size && (!reader->output || !strcmp(reader->output, "-")))
		fail_usage("--rotate needs -o FILE");
	if (stream->keep && !stream->file_size)
		fail_usage("--keep needs --rotate SIZE");
	if (stream->sync)
		check_sync(reader->output, stream->file_size);
	if (request->resume && !request->journal)
		fail_usage("--resume needs --journal");
	if (request->resume && !*request->resume)
		fail_usage("--resume needs the name of a file");
}

static void parse_sync(struct stream_options *stream, const char *arg)
{
	stream->sync_ns = option_duration("--sync", arg);
	stream->sync = true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	struct stream_options *stream = &request->stream;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->output;
	else if (key == OPTION_ALL)
		stream->all = true;
	else if (key == OPTION_JOURNAL)
		request->journal = true;
	else if (key == OPTION_RESUME)
		request->resume = arg;
	else if (key == OPTION_SYNC)
		parse_sync(stream, arg);
	else if (key == OPTION_ROTATE)
		stream->file_size = option_size("--rotate", arg);
	else if (key == OPTION_KEEP)
		stream->keep = option_count("--keep", arg);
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
		{ "resume", OPTION_RESUME, "FILE",
		  .doc = "With --journal: go on from the position in FILE, and keep it there" },
		{ "rotate", OPTION_ROTATE, "SIZE",
		  .doc = "With -o FILE: write FILE.1, FILE.2 and so on, of about SIZE each" },
		{ "keep", OPTION_KEEP, "N", .doc = "With --rotate: keep only the newest N files" },
		{ "sync", OPTION_SYNC, "TIME",
		  .doc = "With -o FILE: have each record on the disk within about TIME" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[CHANNEL...]",
		.doc = HELP("Show new records as they are written, until Ctrl-C.",
			    "CHANNEL may be a glob, or a channel whose driver is not loaded yet."),
		.children = output_children,
	};
	struct request request = {};
	struct reader *reader = &request.output.input.reader;

	options_parse(&argp, argc, argv, 0, &request);
	check_options(&request);
	if (request.resume)
		reader->position = position_open(request.resume);
	/* The journal has the kernel log already. */
	if (request.journal && !reader->filter.channels.count)
		reader->filter.left_out = "kmsg";
	if (request.journal)
		reader->sink = journal_sink_new(reader->position);
	else
		reader->sink = output_options_sink(&request.output);
	stream_run(reader, &request.stream);
	if (reader->position)
		position_close(reader->position);
}
