// SPDX-License-Identifier: GPL-2.0
/* tracectl list: shows the channels with their settings and counters. */
#include "print/channel_list.h"
#include "commands.h"
#include "options.h"

enum { OPTION_JSON = 0x100 };

struct list {
	struct words patterns;
	bool json;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct list *list = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &list->patterns;
	else if (key == OPTION_JSON)
		list->json = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_list(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "json", OPTION_JSON, .doc = "Print JSON Lines" },
		{}
	};
	static const struct argp_child children[] = { { .argp = &words_argp }, {} };
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[CHANNEL...]",
		.doc = HELP("Show channels with their settings and counters.",
			    "Groups that are on have a +, the others a -. SIZE is per CPU."),
		.children = children,
	};
	struct list list = {};

	options_parse(&argp, argc, argv, 0, &list);
	channel_list_print(&list.patterns, list.json);
}
