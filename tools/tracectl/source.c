// SPDX-License-Identifier: GPL-2.0
/* Where a reader's bytes come from: the kernel or a file. */
#include <fcntl.h>
#include <linux/genetlink.h>
#include <sys/stat.h>
#include <unistd.h>

#include "container.h"
#include "format/chunk.h"
#include "output.h"
#include "progress.h"
#include "source.h"
#include "survey.h"

/* A record is due within 100 ms, and may have to wait two rounds for its watermark. */
#define PAUSE_MS	40

enum { OPTION_PREVIOUS = 0x100, OPTION_KEPT };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	enum tchan_source *source = state->input;
	enum tchan_source chosen = key == OPTION_KEPT ? TCHAN_SOURCE_KEPT : TCHAN_SOURCE_PREVIOUS;

	if (key != OPTION_PREVIOUS && key != OPTION_KEPT)
		return ARGP_ERR_UNKNOWN;
	if (*source != TCHAN_SOURCE_LIVE && *source != chosen)
		fail_usage("choose one of --previous and --kept");
	*source = chosen;
	return 0;
}

static const struct argp_option options[] = {
	{ "previous", OPTION_PREVIOUS, .doc = "Read the recorder's last run" },
	{ "kept", OPTION_KEPT, .doc = "Read the oldest run that ended abnormally" },
	{}
};

const struct argp source_argp = { .options = options, .parser = parse_option };

static void check_live_names(const struct reader *reader)
{
	struct channels channels = channels_of_kernel();
	bool waiting = false;

	if (reader->follow)
		waiting = channels_await(&channels, &reader->filter.channels);
	else
		channels_require(&channels, &reader->filter.channels);
	/* A channel that is still to come may have any group. */
	if (!waiting)
		group_choice_require(&reader->filter.groups, &channels, &reader->filter.channels);
	channels_free(&channels);
}

void source_open(struct reader *reader, enum tchan_source source, bool history)
{
	static const char *const actions[] = {
		[TCHAN_SOURCE_LIVE] = "read the records",
		[TCHAN_SOURCE_PREVIOUS] = "read the previous run",
		[TCHAN_SOURCE_KEPT] = "read the kept run",
	};
	struct nl_msg *request;

	container_require_host_user();
	request = kernel_request(TCHAN_CMD_OPEN, false);
	reader->origin = "the recorder";
	reader->live = source == TCHAN_SOURCE_LIVE;
	/* An earlier run is fetched whole: only its image can tell what a wrong name meant. */
	if (reader->live) {
		kernel_put_patterns(request, &reader->filter.channels);
		check_live_names(reader);
		filter_require_host_pids(&reader->filter);
	}
	kernel_put(request, TCHAN_A_SOURCE, &(u32){ source }, sizeof(u32));
	if (history)
		kernel_put(request, TCHAN_A_HISTORY, NULL, 0);
	kernel_call(request, NULL, NULL, actions[source]);
}

/* A dump in progress pins the module, so nothing here may wait for the output. */
static void take_chunks(const struct reply *reply, void *context)
{
	struct buffer *input = context;
	struct nlattr *attr;
	int left;

	nlmsg_for_each_attr(attr, reply->message, GENL_HDRLEN, left)
		if (nla_type(attr) == TCHAN_A_CHUNKS)
			buffer_append(input, nla_data(attr), nla_len(attr));
}

int source_read(struct reader *reader, bool restart)
{
	struct nl_msg *request = kernel_request(TCHAN_CMD_READ, true);

	if (reader->follow)
		kernel_put(request, TCHAN_A_ALARM, NULL, 0);
	if (restart)
		kernel_put(request, TCHAN_A_RESTART, NULL, 0);
	return kernel_try(request, take_chunks, &reader->input);
}

void source_wait(void)
{
	kernel_await_alarm(PAUSE_MS);
}

void source_end(struct reader *reader)
{
	size_t size = tchan_chunk_size(0);

	tchan_chunk_seal(buffer_reserve(&reader->input, size), TCHAN_CHUNK_END, 0, 0);
	reader->input.length += size;
}

void source_fetch(struct reader *reader, enum tchan_source source)
{
	int err;

	source_open(reader, source, true);
	err = source_read(reader, false);
	if (err)
		kernel_fail(err, "read the records");
	source_end(reader);
}

void source_run_snapshot(struct reader *reader, enum tchan_source source)
{
	source_fetch(reader, source);
	survey_input(reader);
	reader_start(reader);
	reader_finish(reader);
}

static size_t read_more(struct reader *reader, int fd)
{
	ssize_t size = read(fd, buffer_reserve(&reader->input, TCHAN_FEED_MIN), TCHAN_FEED_MIN);

	if (size < 0)
		fail("cannot read %s: %m", reader->origin);
	reader->input.length += size;
	return size;
}

static bool is_same_file(int fd, const char *path)
{
	struct stat a, b;

	return !fstat(fd, &a) && !stat(path, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static void read_to_end(struct reader *reader, int fd)
{
	/* A pipe may lead to a pager, whose screen is not ours to write on. */
	const bool quiet = output_is_pipe();
	struct stat status = {};
	u64 done = 0;
	size_t size = reader->input.length;

	fstat(fd, &status);
	do {
		reader_drain(reader);
		done += size;
		if (!quiet)
			progress_show("read", done, status.st_size);
	} while ((size = read_more(reader, fd)));
}

void source_run_file(struct reader *reader, const char *path)
{
	bool from_stdin = !strcmp(path, "-");
	int fd = from_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	reader->origin = from_stdin ? "standard input" : path;
	if (fd < 0)
		fail("cannot open %s: %m", path);
	if (isatty(fd))
		fail_usage("%s is a terminal; name a file or use a pipe", reader->origin);
	if (reader->output && is_same_file(fd, reader->output))
		fail_usage("-o names the file that is being read; choose another");
	fd = survey_file(reader, fd);
	if (!read_more(reader, fd))
		fail("%s is empty, not a tracechan image", reader->origin);

	reader_start(reader);
	read_to_end(reader, fd);
	reader_finish(reader);
	close(fd);
}
