// SPDX-License-Identifier: GPL-2.0
/* tracectl explain: says what went wrong, and which code to suspect. */
#include "explain/sink.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

void cmd_explain(int argc, char **argv)
{
	struct argp argp = whole_run_argp;
	struct input_options input = {};

	argp.args_doc = "[FILE]";
	argp.doc = HELP("Say what went wrong, which code to suspect, and what is not known.",
			"FILE is an image or a vmcore, and - is stdin. Without one, the running\n"
			"recorder is read. After a reboot, use --previous, or the file that\n"
			"'tracectl save' has written.");
	options_parse(&argp, argc, argv, 0, &input);
	input_options_read(&input, explain_sink_new(&input.reader,
						    input.json ? EXPLAIN_JSON : EXPLAIN_TEXT));
}
