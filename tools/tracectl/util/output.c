// SPDX-License-Identifier: GPL-2.0
/* Buffers the process's one output, and writes it to stdout or to the file of -o. */
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/text/text.h"
#include "output.h"
#include "progress.h"

#define STDOUT_NAME	"standard output"

static int fd = STDOUT_FILENO;
static const char *name = STDOUT_NAME;
/* The temporary file that output_close() will rename to @name. It is empty if there is none. */
static char draft[PATH_MAX];
static char pending[OUTPUT_RESERVE_MAX + 64 * 1024];
static size_t nr_pending;
static u64 nr_written;
static struct buffer *diversion;
static const char *epilogue;

static _Noreturn void fail_to_write(void)
{
	epilogue = NULL;
	if (errno == EPIPE)
		exit(EXIT_SUCCESS);
	if (errno == ENOSPC || errno == EDQUOT)
		fail("cannot write %s: %m; free some space or write elsewhere", name);
	fail("cannot write %s: %m", name);
}

static void remove_draft(void)
{
	if (*draft)
		unlink(draft);
}

static void remove_draft_and_die(int number)
{
	remove_draft();
	signal(number, SIG_DFL);
	raise(number);
}

static int open_draft(const char *path)
{
	static const int signals[] = { SIGHUP, SIGINT, SIGTERM };
	char template[PATH_MAX];
	int directory = (int)(basename(path) - path);
	int file;

	if (access(path, W_OK) && errno != ENOENT)
		return -1;
	snprintf(template, sizeof(template), "%.*s.tracectl.XXXXXX", directory, path);
	file = mkostemp(template, O_CLOEXEC);
	if (file < 0)
		return -1;
	memcpy(draft, template, sizeof(draft));
	atexit(remove_draft);
	for (size_t i = 0; i < ARRAY_SIZE(signals); i++)
		if (signal(signals[i], remove_draft_and_die) == SIG_IGN)
			signal(signals[i], SIG_IGN);
	return file;
}

void output_open(const char *path, bool atomic)
{
	struct stat status;

	if (strcmp(path, "-")) {
		name = path;
		/* A device, a FIFO or a link is written through, not replaced. */
		if (atomic && (lstat(path, &status) || S_ISREG(status.st_mode)))
			fd = open_draft(path);
		else
			fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY, 0600);
		if (fd < 0)
			fail_to_write();
	}
	nr_written = 0;
}

void output_refuse_terminal(void)
{
	if (isatty(fd))
		fail_usage("%s is a terminal, and -o writes binary; use a file or a pipe", name);
}

bool output_is_pipe(void)
{
	struct stat status;

	return !fstat(fd, &status) && (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
}

int output_duplicate(void)
{
	const int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);

	if (copy < 0)
		fail_to_write();
	return copy;
}

u64 output_size(void)
{
	return nr_written + nr_pending;
}

/* Returns false, with errno set, if the write fails. */
static bool try_to_write(const char *data, size_t size)
{
	if (size && progress_is_shown() && isatty(fd))
		progress_hide();
	nr_written += size;
	while (size) {
		ssize_t written = write(fd, data, size);

		if (written >= 0) {
			data += written;
			size -= written;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			return false;
		}
	}
	return true;
}

static void write_all(const char *data, size_t size)
{
	if (!try_to_write(data, size))
		fail_to_write();
}

static void write_epilogue(void)
{
	if (epilogue && try_to_write(pending, nr_pending))
		try_to_write(epilogue, strlen(epilogue));
}

void output_set_epilogue(const char *text)
{
	static bool registered;

	if (!registered)
		registered = !atexit(write_epilogue);
	epilogue = text;
}

void output_flush(void)
{
	write_all(pending, nr_pending);
	nr_pending = 0;
}

void output_divert(struct buffer *buffer)
{
	diversion = buffer;
}

void output_write(const void *data, size_t size)
{
	if (diversion) {
		buffer_append(diversion, data, size);
		return;
	}
	if (size > sizeof(pending) - nr_pending)
		output_flush();
	if (size > sizeof(pending)) {
		write_all(data, size);
		return;
	}
	memcpy(pending + nr_pending, data, size);
	nr_pending += size;
}

char *output_reserve(size_t size)
{
	if (diversion)
		return buffer_reserve(diversion, size);
	if (size > sizeof(pending) - nr_pending)
		output_flush();
	return pending + nr_pending;
}

void output_commit(size_t size)
{
	*(diversion ? &diversion->length : &nr_pending) += size;
}

void output_printf(const char *format, ...)
{
	va_list args;
	char *text;
	int length;

	va_start(args, format);
	length = vasprintf(&text, format, args);
	va_end(args);
	if (length < 0)
		fail("out of memory");
	output_write(text, length);
	free(text);
}

void output_escaped(const char *string)
{
	struct tchan_text text = { .size = 4 * strlen(string) + 1 };

	text.data = need(malloc(text.size));
	tchan_text_escaped_string(&text, string);
	output_write(text.data, text.length);
	free(text.data);
}

bool output_idle(int input, int milliseconds)
{
	/* With no event asked for, only POLLERR and POLLHUP are reported. */
	struct pollfd fds[] = { { .fd = fd }, { .fd = input, .events = POLLIN } };

	if (poll(fds, ARRAY_SIZE(fds), milliseconds) > 0 && fds[0].revents)
		exit(EXIT_SUCCESS);
	return fds[1].revents;
}

void output_close(void)
{
	output_flush();
	progress_hide();
	if (*draft && fsync(fd))
		fail_to_write();
	if (close(fd) || (*draft && rename(draft, name)))
		fail_to_write();
	*draft = '\0';
	fd = STDOUT_FILENO;
	name = STDOUT_NAME;
}
