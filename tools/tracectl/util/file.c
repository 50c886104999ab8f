// SPDX-License-Identifier: GPL-2.0
/* Small files, read and written whole. */
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"

struct buffer file_read(const char *path)
{
	const int file = open(path, O_RDONLY | O_CLOEXEC);
	struct buffer content = {};
	ssize_t length;
	int err;

	if (file < 0)
		return content;
	while ((length = read(file, buffer_reserve(&content, BUFSIZ), BUFSIZ)) > 0)
		content.length += length;
	content.data[content.length] = '\0';
	err = errno;
	close(file);
	if (!length)
		return content;
	free(content.data);
	errno = err;
	return (struct buffer){};
}

s64 file_number(const char *path, s64 otherwise)
{
	char *text = file_text(path);
	const s64 number = text ? strtoll(text, NULL, 0) : otherwise;

	free(text);
	return number;
}

bool file_replace(const char *path, const char *text, mode_t mode)
{
	char draft[PATH_MAX];
	int file, err;
	bool done;

	/* What reads a directory of drop-in files passes over a name with a dot in front. */
	snprintf(draft, sizeof(draft), "%.*s.tracectl.XXXXXX", (int)(basename(path) - path), path);
	file = mkostemp(draft, O_CLOEXEC);
	if (file < 0)
		return false;
	done = dprintf(file, "%s", text) >= 0 && !fchmod(file, mode) && !fsync(file) &&
	       !rename(draft, path);
	err = errno;
	close(file);
	if (!done)
		unlink(draft);
	errno = err;
	return done;
}

bool file_is_same(const char *a, const char *b)
{
	struct stat first, second;

	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}
