// SPDX-License-Identifier: GPL-2.0
/* tracectl report: shows the records in a saved file. */
#include "commands.h"
#include "options.h"
#include "options_output.h"

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct output_options *report = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = report;
	else if (key == ARGP_KEY_ARG && !report->input.path)
		report->input.path = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_report(int argc, char **argv)
{
	static const struct argp_child children[] = { { .argp = &report_argp }, {} };
	static const struct argp argp = {
		.parser = parse_option,
		.args_doc = "FILE [CHANNEL...]",
		.doc = HELP("Show the records in a saved file, or in a vmcore.",
			    "FILE may be - for stdin, and CHANNEL a glob. Needs no root."),
		.children = children,
	};
	struct output_options report = {};

	options_parse(&argp, argc, argv, 0, &report);
	if (!report.input.path)
		fail_usage("report needs a FILE; 'tracectl dump' reads the running recorder");
	input_options_read(&report.input, output_options_sink(&report));
}
