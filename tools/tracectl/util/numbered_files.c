// SPDX-License-Identifier: GPL-2.0
/* Chooses the name of the next numbered file, and removes the oldest files. */
#include <dirent.h>
#include <stdio.h>
#include <unistd.h>

#include "message.h"
#include "numbered_files.h"

/* Returns N if @name is "@stem.N", with N written without leading zeros. Otherwise returns 0. */
static u64 number_of(const char *name, const char *stem)
{
	const size_t length = strlen(stem);
	const char *digits;

	if (strncmp(name, stem, length) || name[length] != '.')
		return 0;
	digits = name + length + 1;
	if (*digits == '0' || digits[strspn(digits, "0123456789")] || strlen(digits) > 18)
		return 0;
	return strtoull(digits, NULL, 10);
}

/* Calls @visit with the path of each file, from the newest on. Returns the highest number. */
static u64 walk(const struct numbered_files *files, void (*visit)(const char *path, void *context),
		void *context)
{
	const char *stem = basename(files->prefix);
	char *parent = need(strndup(files->prefix, stem - files->prefix));
	struct dirent **entries;
	int count = scandir(*parent ? parent : ".", &entries, NULL, versionsort);
	u64 highest = 0;

	if (count < 0)
		fail("cannot open the directory of %s: %m", files->prefix);
	while (count--) {
		const u64 number = number_of(entries[count]->d_name, stem);
		char path[sizeof(files->path)];

		highest = tchan_max(highest, number);
		snprintf(path, sizeof(path), "%s.%llu", files->prefix, number);
		if (number && visit)
			visit(path, context);
		free(entries[count]);
	}
	free(entries);
	free(parent);
	return highest;
}

const char *numbered_files_next(struct numbered_files *files)
{
	files->number = tchan_max(files->number, walk(files, NULL, NULL)) + 1;
	if (snprintf(files->path, sizeof(files->path), "%s.%llu", files->prefix,
		     files->number) >= (int)sizeof(files->path))
		fail("the path %s is too long", files->prefix);
	return files->path;
}

struct pruning {
	const struct numbered_files *files;
	u64 seen[2];
};

static void prune_file(const char *path, void *context)
{
	struct pruning *pruning = context;
	const struct numbered_files *files = pruning->files;

	if (++pruning->seen[files->is_apart && files->is_apart(path)] > files->keep && unlink(path))
		note("warning: cannot remove %s: %m", path);
}

void numbered_files_prune(const struct numbered_files *files)
{
	if (files->keep && files->number > files->keep)
		walk(files, prune_file, &(struct pruning){ .files = files });
}
