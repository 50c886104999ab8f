// SPDX-License-Identifier: GPL-2.0
/* Files of our own in other programs' directories. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "drop_in.h"

#define OURS		"# Written by 'tracectl setup --apply'. 'tracectl setup --undo' removes it.\n"
#define OUR_DIRECTORY	"# That also removes this directory, if it is then empty.\n"

bool drop_in_read(struct drop_in *file)
{
	file->before = file_text(file->path);
	if (!file->before && errno != ENOENT)
		fail("cannot read %s: %m", file->path);
	return !file->before || strstr(file->before, OURS);
}

static void directory_of(const struct drop_in *file, char directory[PATH_MAX])
{
	snprintf(directory, PATH_MAX, "%.*s", (int)(basename(file->path) - file->path), file->path);
}

static bool remove_file(const struct drop_in *file)
{
	char *text = file_text(file->path), directory[PATH_MAX];
	const bool removed = !text || !unlink(file->path);

	if (!removed)
		note("cannot remove %s: %m", file->path);
	directory_of(file, directory);
	if (text && strstr(text, OUR_DIRECTORY))
		rmdir(directory);
	free(text);
	return removed;
}

/* Without @text, it is made from the file's body. */
static bool write_file(const struct drop_in *file, const char *text)
{
	char directory[PATH_MAX], *made = NULL;
	bool is_new, written;

	directory_of(file, directory);
	is_new = !mkdir(directory, 0755);
	if (!text && asprintf(&made, "%s" OURS "%s%s", file->is_script ? "#!/bin/sh\n" : "",
			      is_new || strstr(file->before ?: "", OUR_DIRECTORY) ?
			      OUR_DIRECTORY : "", file->body) < 0)
		fail("out of memory");
	written = file_replace(file->path, text ?: made, file->is_script ? 0755 : 0644);
	if (!written)
		note("cannot write %s: %m", file->path);
	if (!written && is_new)
		rmdir(directory);
	free(made);
	return written;
}

bool drop_in_change(const struct drop_in *file)
{
	return file->body ? write_file(file, NULL) : remove_file(file);
}

bool drop_in_restore(const struct drop_in *file)
{
	return file->before ? write_file(file, file->before) : remove_file(file);
}
