// SPDX-License-Identifier: GPL-2.0
/* tracectl report */
#include "input/input.h"

struct report {
	struct reader reader;
	const char *path;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct report *report = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &report->reader;
	else if (key == ARGP_KEY_ARG && !report->path)
		report->path = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_report(int argc, char **argv)
{
	static const struct argp_child children[] = { { .argp = &reader_report_argp }, {} };
	static const struct argp argp = {
		.parser = parse_option,
		.args_doc = "FILE [CHANNEL...]",
		.doc = HELP("Show the records in a file that was written with -o.",
			    "FILE may be - for stdin, and CHANNEL a glob. Needs no root."),
		.children = children,
	};
	struct report report = {};

	command_parse(&argp, argc, argv, 0, &report);
	if (!report.path)
		fail_usage("report needs a FILE; 'tracectl dump' reads the running recorder");
	input_read_file(&report.reader, report.path);
}
