/* SPDX-License-Identifier: GPL-2.0 */
/* Numbered files, PREFIX.1, PREFIX.2 and so on, of which only the newest are kept. */
#ifndef TRACECTL_NUMBERED_FILES_H
#define TRACECTL_NUMBERED_FILES_H

#include <limits.h>

#include "lib/text/platform.h"

/**
 * struct numbered_files - the caller sets the first three, and leaves the rest as zeros
 * @prefix: the path of each file, without the dot and the number
 * @keep: how many files to keep; 0 keeps all
 * @is_apart: if it is set, the files for which it holds are counted apart from the others
 * @number: the number of the newest file
 * @path: the path of the newest file
 */
struct numbered_files {
	const char *prefix;
	u64 keep;
	bool (*is_apart)(const char *path);
	u64 number;
	char path[PATH_MAX];
};

/* Moves on to a number that is higher than that of any existing file, and returns the path. */
const char *numbered_files_next(struct numbered_files *files);

/* Removes all but the newest @files->keep files. */
void numbered_files_prune(const struct numbered_files *files);

#endif /* TRACECTL_NUMBERED_FILES_H */
