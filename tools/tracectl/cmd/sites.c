// SPDX-License-Identifier: GPL-2.0
/* tracectl sites: lists drivers' call sites and the kernel's debug messages, or switches them. */
#include "choose/pattern.h"
#include "util/message.h"
#include "commands.h"
#include "options_choice.h"

/* The key of a criterion's option is OPTION_BY plus its enum tchan_criterion. */
enum { OPTION_RESET = OPTION_OF_CHOOSER, OPTION_BY };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct choice_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = options;
	else if (key == ARGP_KEY_ARG)
		fail_usage("'%s' needs --module, --file, --function or --format before it", arg);
	else if (key >= OPTION_BY && key < OPTION_BY + TCHAN_NR_CRITERIA)
		pattern_add_sites(&options->lists[key - OPTION_BY], key - OPTION_BY, arg);
	else if (key == OPTION_RESET)
		choice_options_switch(options, TCHAN_SWITCH_RESET);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "module", OPTION_BY + TCHAN_BY_MODULE, "GLOB", .doc = "Those of these modules" },
		{ "file", OPTION_BY + TCHAN_BY_FILE, "GLOB[:LINE]",
		  .doc = "Those in these files or directories, at LINE or FIRST-LAST" },
		{ "function", OPTION_BY + TCHAN_BY_FUNCTION, "GLOB",
		  .doc = "Those in these functions" },
		{ "format", OPTION_BY + TCHAN_BY_FORMAT, "TEXT",
		  .doc = "Those with TEXT in their format" },
		{ "reset", OPTION_RESET, .doc = "Forget the earlier choices about them" },
		{}
	},
	.parser = parse_option,
	.doc = HELP("List drivers' call sites and the kernel's debug messages, or switch them.",
		    "A site has to match each kind of option that is given. Without any, all are\n"
		    "meant. A GLOB may be a list: --module 'e1000e,xhci*'\n"
		    "A driver's site that is switched on or off ignores its channel's mask and\n"
		    "level until --reset. Debug messages go to the channels debug.MODULE."),
	.children = (const struct argp_child[]){ { .argp = &choice_argp }, {} },
};

void cmd_sites(int argc, char **argv)
{
	struct choice_options options = { .model.kind = TCHAN_CHOOSE_SITES };

	options_parse(&argp, argc, argv, 0, &options);
	choice_options_run(&options);
}

static void *parse_line(int argc, char **argv)
{
	struct choice_options options = { .model.kind = TCHAN_CHOOSE_SITES };

	options_parse_line(&argp, argc, argv, 0, &options);
	return choice_options_as_line(&options);
}

const struct line_command sites_line = {
	.name = "sites",
	.parse = parse_line,
	.carry_out = choice_line_carry_out,
};
