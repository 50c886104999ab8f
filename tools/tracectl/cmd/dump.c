// SPDX-License-Identifier: GPL-2.0
/* tracectl dump: shows or saves the records that the recorder holds. */
#include "kernel/recorder.h"
#include "commands.h"
#include "options.h"
#include "options_output.h"

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct output_options *dump = state->input;

	if (key != ARGP_KEY_INIT)
		return ARGP_ERR_UNKNOWN;
	state->child_inputs[0] = dump;
	state->child_inputs[1] = &dump->input.which_run;
	return 0;
}

void cmd_dump(int argc, char **argv)
{
	static const struct argp_child children[] = {
		{ .argp = &report_argp },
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
	struct output_options dump = {};
	struct recorder recorder;

	options_parse(&argp, argc, argv, 0, &dump);
	input_options_read(&dump.input, output_options_sink(&dump));
	/*
	 * This note comes last, so that it does not scroll away. The module may have gone by
	 * now.
	 */
	if (dump.input.which_run == TCHAN_SOURCE_LIVE && !kernel_try_recorder(&recorder) &&
	    recorder.lead_up)
		note("there has been an oops; %s", lead_up_of(&recorder).text);
}
