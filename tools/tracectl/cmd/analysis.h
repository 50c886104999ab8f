/* SPDX-License-Identifier: GPL-2.0 */
/* The command line and the input of a command that analyses records. */
#ifndef TRACECTL_ANALYSIS_H
#define TRACECTL_ANALYSIS_H

#include "input/reader.h"

#define ANALYSIS_ARGS	"[FILE] [CHANNEL...]"
#define ANALYSIS_HELP	"The first word is a FILE if it is -, has a /, is named *.tchan\n" \
			"or exists. Without one, the running recorder is read.\n" \
			"CHANNEL may be a glob."

/*
 * Starts as all zeros. @path is NULL unless a file is read. @maybe_path is the first
 * word, if that was taken for a channel only because there is no such file.
 */
struct analysis {
	struct reader reader;
	enum tchan_source which_run;
	const char *path;
	const char *maybe_path;
};

/* ANALYSIS_ARGS, --previous, --kept, the filters and --json. Their input is a struct analysis. */
extern const struct argp_child analysis_children[];

/* Gives @sink all that was chosen, and closes it. */
void analysis_run(struct analysis *analysis, struct sink *sink);

#endif /* TRACECTL_ANALYSIS_H */
