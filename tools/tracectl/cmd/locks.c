// SPDX-License-Identifier: GPL-2.0
/* tracectl locks: shows who waited for which lock, and who held it meanwhile. */
#include "blame/contention.h"
#include "commands.h"
#include "options.h"
#include "options_blame.h"

#define KEY_NAMES	"lock, waiter, waiter-stack, holder and holder-stack"

void cmd_locks(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "by", OPTION_BY, "KEYS",
		  .doc = "Group by some of " KEY_NAMES ", in order; by default lock,holder-stack" },
		{ "folded", OPTION_FOLDED, .doc = "Print folded stacks, for a flame graph" },
		{ "min-wait", OPTION_MIN_WAIT, "TIME",
		  .doc = "Leave out shorter waits: 50us, 2ms" },
		{ "top", OPTION_TOP, "N",
		  .doc = "Show N entries instead of 8; 0 shows everything" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = blame_parse_option,
		.args_doc = BLAME_ARGS,
		.doc = HELP("Show how long tasks waited for locks, and who held those meanwhile.",
			    "With a COMMAND, the channel \"locks\" is on while that runs.\n"
			    "Otherwise this reads what it has recorded. Filters choose waits."),
		.children = analysis_children,
	};
	struct blame_request request = { .options.topic = &contention_topic };

	blame_request_parse(&request, &argp, argc, argv);
	if (request.watch.command && !request.has_min_wait)
		request.options.min_wait_ns = blame_watch_lock_min_wait();
	request.watch.lock_min_wait_ns = request.options.min_wait_ns;
	request.watch.groups = &request.input.reader.filter.groups;
	blame_request_run(&request, contention_sink_new(&request.options));
}
