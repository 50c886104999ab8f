/* SPDX-License-Identifier: GPL-2.0 */
/* The options that say what to read: a file or a run, its channels, and the filters. */
#ifndef TRACECTL_OPTIONS_INPUT_H
#define TRACECTL_OPTIONS_INPUT_H

#include <argp.h>

#include "input/reader.h"

#define ANALYSIS_ARGS	"[FILE] [CHANNEL...]"
#define ANALYSIS_HELP	"The first word is a FILE if it is -, has a /, is named *.tchan\n" \
			"or exists. Without one, the running recorder is read.\n" \
			"CHANNEL may be a glob."

/**
 * struct input_options - what a command is to read; it starts as all zeros
 * @reader: the reader, whose filter the options fill in
 * @which_run: the run to read from the kernel, if there is no @path
 * @path: the file to read, or NULL
 * @maybe_path: the first word, if that was taken for a channel only because no such file exists
 * @json: --json was given
 */
struct input_options {
	struct reader reader;
	enum tchan_source which_run;
	const char *path;
	const char *maybe_path;
	bool json;
};

/* --previous and --kept. The parser fills in an enum tchan_source, which starts as live. */
extern const struct argp run_argp;

/* --plumbing. It holds for the whole process, so there is nothing to fill in. */
extern const struct argp plumbing_argp;

/* These two fill in a struct input_options. Both have --json and --debug-dir. */

/* A FILE or run_argp, for a command that needs all of a run. */
extern const struct argp whole_run_argp;

/* The channels, the filters and plumbing_argp. */
extern const struct argp selection_argp;

/*
 * selection_argp, run_argp and ANALYSIS_ARGS, for a command that analyses either a file or a run in
 * the kernel. The one child fills in a struct input_options.
 */
extern const struct argp_child analysis_children[];

/* Reads the input that @input names, gives @sink what passes the filter, and closes @sink. */
void input_options_read(struct input_options *input, struct sink *sink);

#endif /* TRACECTL_OPTIONS_INPUT_H */
