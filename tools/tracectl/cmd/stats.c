// SPDX-License-Identifier: GPL-2.0
/* tracectl stats: sums up scopes, timers and the noisiest call sites. */
#include <stdint.h>

#include "stats/collector.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

#define DEFAULT_TOP	10

enum { OPTION_TOP = 0x100 };

struct request {
	struct input_options input;
	size_t top;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->input;
	else if (key == OPTION_TOP)
		request->top = tchan_min(option_count("--top", arg), SIZE_MAX);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_stats(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "top", OPTION_TOP, "N", .doc = "Show the N noisiest call sites, instead of 10" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = ANALYSIS_ARGS,
		.doc = HELP("Show how long scopes and timers took, and the noisiest call sites.",
			    ANALYSIS_HELP),
		.children = analysis_children,
	};
	struct request request = { .top = DEFAULT_TOP };

	options_parse(&argp, argc, argv, 0, &request);
	input_options_read(&request.input, stats_sink_new(request.input.json, request.top));
}
