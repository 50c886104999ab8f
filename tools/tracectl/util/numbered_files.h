/* SPDX-License-Identifier: GPL-2.0 */
/* Numbered files, PREFIX.1, PREFIX.2 and so on, of which only the newest are kept. */
#ifndef TRACECTL_NUMBERED_FILES_H
#define TRACECTL_NUMBERED_FILES_H

#include <limits.h>

#include "lib/text/platform.h"

/**
 * struct numbered_files - set @prefix and @keep; the rest starts as zeros
 * @prefix: a path
 * @keep: how many; 0 for all
 * @number: of the newest
 * @path: of the newest
 */
struct numbered_files {
	const char *prefix;
	u64 keep;
	u64 number;
	char path[PATH_MAX];
};

/* Moves on to a file that does not exist yet, after any that do, and returns its path. */
const char *numbered_files_next(struct numbered_files *files);

/* Removes those that are older than the last @files->keep. */
void numbered_files_prune(const struct numbered_files *files);

#endif /* TRACECTL_NUMBERED_FILES_H */
