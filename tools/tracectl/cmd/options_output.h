/* SPDX-License-Identifier: GPL-2.0 */
/* The options of the commands that show or save records, and the sink that they choose. */
#ifndef TRACECTL_OPTIONS_OUTPUT_H
#define TRACECTL_OPTIONS_OUTPUT_H

#include "print/layout.h"
#include "options_input.h"

/**
 * struct output_options - the command line of dump, report or stream; it starts as all zeros
 * @input: what to read, with the path of -o in its reader
 * @layout: --color and --time
 * @has_time: --time was given
 * @by_channel: --by-channel was given
 */
struct output_options {
	struct input_options input;
	struct layout_options layout;
	bool has_time;
	bool by_channel;
};

/* selection_argp, -o, --color and --time. The one child fills in a struct output_options. */
extern const struct argp_child output_children[];

/* The same and --by-channel, which needs an input that ends. */
extern const struct argp report_argp;

/* Returns a new sink that writes what the options ask for. */
struct sink *output_options_sink(const struct output_options *output);

#endif /* TRACECTL_OPTIONS_OUTPUT_H */
