// SPDX-License-Identifier: GPL-2.0
/* tracectl events: lists the kernel's tracepoints, or switches them. */
#include "choose/pattern.h"
#include "lib/match/predicate.h"
#include "lib/text/setting.h"
#include "util/message.h"
#include "commands.h"
#include "options_choice.h"

enum { OPTION_FILTER = OPTION_OF_CHOOSER, OPTION_STACK };

static void take_filter(struct choice *model, const char *filter)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);

	if (model->filter)
		fail_usage("give one --filter, and join its parts with && or ||");
	if (tchan_predicate_check(filter, &why))
		fail_usage("--filter: %.*s", (int)why.length, room);
	model->filter = filter;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct choice_options *options = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = options;
	else if (key == ARGP_KEY_ARG)
		pattern_add_events(options->lists, arg);
	else if (key == OPTION_FILTER)
		take_filter(&options->model, arg);
	else if (key == OPTION_STACK)
		options->model.stack = true;
	else
		return ARGP_ERR_UNKNOWN;
	if (key == OPTION_FILTER || key == OPTION_STACK)
		choice_options_switch(options, TCHAN_SWITCH_ON);
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "filter", OPTION_FILTER, "EXPR", .doc = "Record them only when EXPR holds" },
		{ "stack", OPTION_STACK, .doc = "Record them with a stack" },
		{}
	},
	.parser = parse_option,
	.args_doc = "[PATTERN...]",
	.doc = HELP("List the kernel's tracepoints, or record them in the channels events.SYSTEM.",
		    "A PATTERN is SYSTEM:NAME, or only one of the two, and may have globs:\n"
		    "'block:*' or sched_switch. Without a PATTERN, all are meant.\n"
		    "EXPR is as in ftrace: 'bytes >= 4096 && comm ~ \"post*\"'"),
	.children = (const struct argp_child[]){ { .argp = &choice_argp }, {} },
};

void cmd_events(int argc, char **argv)
{
	struct choice_options options = { .model.kind = TCHAN_CHOOSE_EVENTS };

	options_parse(&argp, argc, argv, 0, &options);
	choice_options_run(&options);
}

static void *parse_line(int argc, char **argv)
{
	struct choice_options options = { .model.kind = TCHAN_CHOOSE_EVENTS };

	options_parse_line(&argp, argc, argv, 0, &options);
	return choice_options_as_line(&options);
}

const struct line_command events_line = {
	.name = "events",
	.parse = parse_line,
	.carry_out = choice_line_carry_out,
};
