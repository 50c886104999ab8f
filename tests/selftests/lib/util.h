/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Files, text and waiting. Throughout lib/, a function that returns no error ends
 * the test with a message instead. Each test is a process, so nothing is freed.
 */
#ifndef _TC_UTIL_H
#define _TC_UTIL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* kselftest.h has it too. */
#ifndef __printf
#define __printf(format, first)	__attribute__((__format__(__printf__, format, first)))
#endif

/* @data is terminated, and may hold NULs. */
struct buffer {
	char *data;
	size_t size;
};

__printf(1, 2) _Noreturn void fail(const char *format, ...);

__printf(1, 2) char *text(const char *format, ...);
void buffer_add(struct buffer *buffer, const void *data, size_t size);
bool contains(const char *haystack, const char *needle);

/* How often @needle is in @haystack. */
size_t occurrences(const char *haystack, const char *needle);

/* Cuts the next line off @text, less its newline. NULL at the end. */
char *take_line(char **text);

int file_open(const char *path, int flags);
/* From the current position to the end. */
struct buffer fd_read(int fd);
struct buffer file_read(const char *path);
/* Less one trailing newline. */
char *file_value(const char *path);
/* In one write(). Returns 0 or an errno. */
int file_try_write(const char *path, const char *value);
void file_write(const char *path, const char *value);
void file_save(const char *path, struct buffer content);

bool exists(const char *path);

uint64_t monotonic_ns(void);

/* Generous, since the guest may be emulated on a busy host. */
#define PATIENCE_S	60
#define TEST_TIMEOUT_S	(3 * PATIENCE_S)

void wait_step(uint64_t since_ns, const char *what);

#define WAIT_UNTIL(condition) do {				\
	uint64_t since_ns = monotonic_ns();			\
								\
	while (!(condition))					\
		wait_step(since_ns, #condition);		\
} while (0)

#endif /* _TC_UTIL_H */
