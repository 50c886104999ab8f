/* SPDX-License-Identifier: GPL-2.0 */
/* Small files, read and written whole. */
#ifndef TRACECTL_FILE_H
#define TRACECTL_FILE_H

#include <sys/types.h>

#include "buffer.h"

/*
 * Returns a file's bytes, with a NUL after them, for the caller to free. If it cannot be read,
 * the result's data is NULL and errno is set.
 */
struct buffer file_read(const char *path);

/* Does the same for a file of text. */
static inline char *file_text(const char *path)
{
	return (char *)file_read(path).data;
}

/* Returns the number that a file starts with, or @otherwise if it cannot be read. */
s64 file_number(const char *path, s64 otherwise);

/* Replaces a file in one step, and syncs it. Returns false, with errno set, if that fails. */
bool file_replace(const char *path, const char *text, mode_t mode);

/* Whether both paths lead to one file that exists. */
bool file_is_same(const char *a, const char *b);

#endif /* TRACECTL_FILE_H */
