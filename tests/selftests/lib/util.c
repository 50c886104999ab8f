// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "util.h"

#define NS_PER_S	1000000000ULL

void fail(const char *format, ...)
{
	char *message, *line;
	va_list args;

	va_start(args, format);
	if (vasprintf(&message, format, args) < 0)
		abort();
	va_end(args);
	while ((line = strsep(&message, "\n")))
		fprintf(stderr, "# %s\n", line);
	_exit(EXIT_FAILURE);
}

char *text(const char *format, ...)
{
	va_list args;
	char *result;

	va_start(args, format);
	if (vasprintf(&result, format, args) < 0)
		fail("out of memory");
	va_end(args);
	return result;
}

void buffer_add(struct buffer *buffer, const void *data, size_t size)
{
	char *grown = realloc(buffer->data, buffer->size + size + 1);

	if (!grown)
		fail("out of memory");
	memcpy(grown + buffer->size, data, size);
	buffer->data = grown;
	buffer->size += size;
	grown[buffer->size] = '\0';
}

bool contains(const char *haystack, const char *needle)
{
	return strstr(haystack, needle);
}

size_t occurrences(const char *haystack, const char *needle)
{
	size_t count = 0;

	for (; (haystack = strstr(haystack, needle)); haystack++)
		count++;
	return count;
}

bool exists(const char *path)
{
	return !access(path, F_OK);
}

char *take_line(char **text)
{
	return *text && **text ? strsep(text, "\n") : NULL;
}

int file_open(const char *path, int flags)
{
	int fd = open(path, flags | O_CLOEXEC, 0644);

	if (fd < 0)
		fail("cannot open %s: %m", path);
	return fd;
}

struct buffer fd_read(int fd)
{
	struct buffer content = {};
	static char piece[65536];
	ssize_t size;

	do {
		size = read(fd, piece, sizeof(piece));
		if (size < 0)
			fail("cannot read: %m");
		buffer_add(&content, piece, size);
	} while (size);
	return content;
}

struct buffer file_read(const char *path)
{
	int fd = file_open(path, O_RDONLY);
	struct buffer content = fd_read(fd);

	close(fd);
	return content;
}

char *file_value(const char *path)
{
	struct buffer content = file_read(path);

	if (content.size && content.data[content.size - 1] == '\n')
		content.data[content.size - 1] = '\0';
	return content.data;
}

int file_try_write(const char *path, const char *value)
{
	int fd = open(path, O_WRONLY | O_CLOEXEC), err;
	ssize_t written;

	if (fd < 0)
		return errno;
	written = write(fd, value, strlen(value));
	err = written < 0 ? errno : 0;
	close(fd);
	if (!err && (size_t)written != strlen(value))
		fail("%s took only %zd bytes of '%s'", path, written, value);
	return err;
}

void file_write(const char *path, const char *value)
{
	int err = file_try_write(path, value);

	if (err)
		fail("cannot write '%s' to %s: %s", value, path, strerror(err));
}

void file_save(const char *path, struct buffer content)
{
	int fd = file_open(path, O_WRONLY | O_CREAT | O_TRUNC);

	if (write(fd, content.data, content.size) != (ssize_t)content.size)
		fail("cannot write %s: %m", path);
	close(fd);
}

uint64_t monotonic_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec;
}

void wait_step(uint64_t since_ns, const char *what)
{
	if (monotonic_ns() - since_ns > PATIENCE_S * NS_PER_S)
		fail("gave up waiting for %s", what);
	usleep(10000);
}
