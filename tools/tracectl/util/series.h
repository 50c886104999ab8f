/* SPDX-License-Identifier: GPL-2.0 */
/* Numbered files, PREFIX.1, PREFIX.2 and so on, of which only the newest are kept. */
#ifndef TRACECTL_SERIES_H
#define TRACECTL_SERIES_H

#include <limits.h>

#include "lib/text/platform.h"

/**
 * struct file_series - set @prefix and @keep; the rest starts as zeros
 * @prefix: a path
 * @keep: how many; 0 for all
 * @number: of the newest
 * @path: of the newest
 */
struct file_series {
	const char *prefix;
	u64 keep;
	u64 number;
	char path[PATH_MAX];
};

/* Moves on to a file that does not exist yet, after any that do, and returns its path. */
const char *file_series_next(struct file_series *series);

/* Removes those that are older than the last @series->keep. */
void file_series_prune(const struct file_series *series);

#endif /* TRACECTL_SERIES_H */
