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

/* Removes the files numbered up to @doomed, and returns the highest number that it saw. */
static u64 sweep(const struct numbered_files *files, u64 doomed)
{
	const char *stem = basename(files->prefix);
	char *parent = need(strndup(files->prefix, stem - files->prefix));
	DIR *directory = opendir(*parent ? parent : ".");
	const struct dirent *entry;
	u64 highest = 0;

	if (!directory)
		fail("cannot open the directory of %s: %m", files->prefix);
	while ((entry = readdir(directory))) {
		const u64 number = number_of(entry->d_name, stem);

		highest = tchan_max(highest, number);
		if (number && number <= doomed && unlinkat(dirfd(directory), entry->d_name, 0))
			note("warning: cannot remove %s%s: %m", parent, entry->d_name);
	}
	closedir(directory);
	free(parent);
	return highest;
}

const char *numbered_files_next(struct numbered_files *files)
{
	files->number = tchan_max(files->number, sweep(files, 0)) + 1;
	if (snprintf(files->path, sizeof(files->path), "%s.%llu", files->prefix,
		     files->number) >= (int)sizeof(files->path))
		fail("the path %s is too long", files->prefix);
	return files->path;
}

void numbered_files_prune(const struct numbered_files *files)
{
	if (files->keep && files->number > files->keep)
		sweep(files, files->number - files->keep);
}
