// SPDX-License-Identifier: GPL-2.0
/* tracectl export: writes the records for a timeline viewer. */
#include "export/chrome.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

enum { OPTION_FORMAT = 0x100 };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	static const char *const formats[] = { "chrome", NULL };
	struct input_options *input = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = input;
	else if (key == OPTION_FORMAT)
		option_choose("--format", arg, formats);
	else if (key == 'o' && !*arg)
		fail_usage("-o needs the name of a file");
	else if (key == 'o')
		input->reader.output = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_export(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "format", OPTION_FORMAT, "FORMAT",
		  .doc = "chrome, the default: Trace Event JSON, as for Perfetto" },
		{ "output", 'o', "FILE", .doc = "Write to FILE instead of stdout" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = ANALYSIS_ARGS,
		.doc = HELP("Write the records for a timeline viewer.", ANALYSIS_HELP),
		.children = analysis_children,
	};
	struct input_options input = {};

	options_parse(&argp, argc, argv, 0, &input);
	input_options_read(&input, chrome_sink_new());
}
