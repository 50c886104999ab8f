// SPDX-License-Identifier: GPL-2.0
/* The options that choose records: --group, --level, --where, --since and so on. */
#include "filter/filter.h"
#include "util/message.h"
#include "options.h"
#include "options_filter.h"

enum { OPTION_SINCE = 0x100, OPTION_UNTIL, OPTION_TAIL };
enum {
	OPTION_GROUP = 0x100, OPTION_LEVEL, OPTION_CPU, OPTION_PID, OPTION_PROCESS, OPTION_WHERE,
	OPTION_GREP,
};

static error_t parse_window(int key, char *arg, struct argp_state *state)
{
	struct window *window = state->input;

	if (key == OPTION_SINCE)
		window->since = moment_parse("--since", arg);
	else if (key == OPTION_UNTIL)
		window->until = moment_parse("--until", arg);
	else if (key == OPTION_TAIL)
		window->tail = option_count("--tail", arg);
	else if (key == ARGP_KEY_END)
		window_check_order(window);
	else
		return ARGP_ERR_UNKNOWN;
	window->has_tail |= key == OPTION_TAIL;
	window->until_ns = U64_MAX;
	return 0;
}

static const struct argp_option window_options[] = {
	{ "since", OPTION_SINCE, "TIME",
	  .doc = "Only from then on: 8.5 as shown, -10s before the end, 13:05, 2031-04-05 13:05" },
	{ "until", OPTION_UNTIL, "TIME", .doc = "Only up to then, or up to \"now\"" },
	{ "tail", OPTION_TAIL, "N", .doc = "Only the last N of the records that pass the filters" },
	{}
};

static const struct argp window_argp = { .options = window_options, .parser = parse_window };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct filter *filter = state->input;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &filter->window;
		return 0;
	case OPTION_GREP:
		if (filter->grep)
			fail_usage("--grep is given twice; join the patterns with |");
		filter_set_grep(filter, arg);
		return 0;
	case OPTION_GROUP:
		group_choice_add(&filter->groups, arg);
		return 0;
	case OPTION_LEVEL:
		filter->level = option_level("--level", arg);
		return 0;
	case OPTION_CPU:
		ranges_parse(&filter->cpus, "--cpu", arg);
		return 0;
	case OPTION_PID:
		ranges_parse(&filter->pids, "--pid", arg);
		return 0;
	case OPTION_PROCESS:
		ranges_parse(&filter->processes, "--process", arg);
		return 0;
	case OPTION_WHERE:
		where_add(&filter->where, arg);
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "group", OPTION_GROUP, "GROUPS", .doc = "Only these groups: rx,tx or 0x3 or all,-rx" },
	{ "level", OPTION_LEVEL, "LEVEL",
	  .doc = "Only up to this level: err, warn, notice, info, debug or verbose" },
	{ "cpu", OPTION_CPU, "LIST", .doc = "Only these CPUs: 0,2-5" },
	{ "pid", OPTION_PID, "LIST", .doc = "Only records by or about these thread ids" },
	{ "process", OPTION_PROCESS, "LIST",
	  .doc = "Only records by the threads of these process ids" },
	{ "where", OPTION_WHERE, "EXPR",
	  .doc = "Only records with such a field or origin: 'used>1M', 'function=nic_*'" },
	{ "grep", OPTION_GREP, "REGEX", .doc = "Only records whose message matches" },
	{}
};

static const struct argp_child children[] = { { .argp = &window_argp }, {} };

const struct argp filter_argp = { .options = options, .parser = parse_option,
				  .children = children };
