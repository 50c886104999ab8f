// SPDX-License-Identifier: GPL-2.0
/* Runs a reader on its input, which is either a run in the kernel or a file. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/container.h"
#include "util/output.h"
#include "util/progress.h"
#include "util/spool.h"
#include "vmcore/vmcore.h"
#include "input.h"
#include "look_ahead.h"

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

void input_open_run(struct reader *reader, enum tchan_source which_run, bool history)
{
	container_require_host_user();
	reader->input_name = "the recorder";
	reader->which_run = which_run;
	reader->live = which_run == TCHAN_SOURCE_LIVE;
	if (reader->live) {
		check_live_names(reader);
		filter_require_host_pids(&reader->filter);
	}
	feed_open(reader, history);
}

void input_read_run(struct reader *reader, enum tchan_source which_run)
{
	input_open_run(reader, which_run, true);
	feed_prefetch(reader);
	look_ahead_in_kernel(reader);
	reader_start(reader);
	feed_require(feed_finish_pass(reader));
	feed_end(reader);
	reader_finish(reader);
}

static size_t read_more(struct reader *reader, int fd)
{
	ssize_t size = read(fd, buffer_reserve(&reader->unread, TCHAN_FEED_MIN), TCHAN_FEED_MIN);

	if (size < 0)
		fail("cannot read %s: %m", reader->input_name);
	reader->unread.length += size;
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
	size_t size = reader->unread.length;

	fstat(fd, &status);
	do {
		reader_drain(reader);
		done += size;
		if (!quiet)
			progress_show("read", done, status.st_size);
	} while ((size = read_more(reader, fd)));
}

/* Puts back what has been read, into a file that can be read twice: @fd, or a copy of it. */
static int start_again(struct reader *reader, int fd)
{
	struct buffer *unread = &reader->unread;
	struct stat status;
	off_t size = 0;
	int copy;

	/* An image in debugfs has no size, and is another one each time that it is read. */
	if (!fstat(fd, &status) && status.st_size &&
	    lseek(fd, -(off_t)unread->length, SEEK_CUR) >= 0) {
		unread->length = 0;
		return fd;
	}
	copy = spool_temporary_descriptor();
	do {
		spool_write_at(copy, unread->data, unread->length, size);
		size += (off_t)unread->length;
		unread->length = 0;
		progress_show("copied", size, 0);
	} while (read_more(reader, fd));
	close(fd);
	return copy;
}

void input_read_file(struct reader *reader, const char *path)
{
	bool from_stdin = !strcmp(path, "-");
	int fd = from_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);

	reader->input_name = from_stdin ? "standard input" : path;
	if (fd < 0)
		fail("cannot open %s: %m", path);
	if (isatty(fd))
		fail_usage("%s is a terminal; name a file or use a pipe", reader->input_name);
	if (reader->output && is_same_file(fd, reader->output))
		fail_usage("-o names the file that is being read; choose another");
	while (reader->unread.length < VMCORE_MAGIC_SIZE && read_more(reader, fd))
		;
	if (!reader->unread.length)
		fail("%s is empty, not a tracechan image", reader->input_name);
	if (vmcore_recognise(&reader->unread, reader->input_name))
		fd = vmcore_to_image(start_again(reader, fd), reader->input_name);
	if (look_ahead_is_needed(reader)) {
		fd = start_again(reader, fd);
		look_ahead_in_file(reader, fd);
	}

	reader_start(reader);
	read_to_end(reader, fd);
	reader_finish(reader);
	close(fd);
}
