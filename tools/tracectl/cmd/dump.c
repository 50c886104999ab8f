// SPDX-License-Identifier: GPL-2.0
/* tracectl dump */
#include "input/input.h"
#include "kernel/lead_up.h"

struct dump {
	struct reader reader;
	enum tchan_source which_run;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct dump *dump = state->input;

	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = &dump->reader;
	state->child_inputs[1] = &dump->which_run;
	return 0;
}

void cmd_dump(int argc, char **argv)
{
	static const struct argp_child children[] = {
		{ .argp = &reader_report_argp },
		{ .argp = &run_argp },
		{}
	};
	static const struct argp argp = {
		.parser = parse_option,
		.args_doc = "[CHANNEL...]",
		.doc = HELP("Show or save the records that the recorder holds.",
			    "CHANNEL may be a glob. Reading consumes nothing."),
		.children = children,
	};
	struct dump dump = { .which_run = TCHAN_SOURCE_LIVE };
	struct recorder recorder;

	command_parse(&argp, argc, argv, 0, &dump);
	input_read_run(&dump.reader, dump.which_run);
	/* Last, where it has not scrolled away. The module may have gone by now. */
	if (dump.which_run == TCHAN_SOURCE_LIVE && !kernel_try_recorder(&recorder) && recorder.lead_up)
		note("there has been an oops; %s", lead_up_of(&recorder).text);
}
