// SPDX-License-Identifier: GPL-2.0
/* tracectl sleeps: shows where tasks slept, and who woke them. */
#include <unistd.h>

#include "blame/sleeps.h"
#include "util/container.h"
#include "commands.h"
#include "options.h"
#include "options_blame.h"

enum { OPTION_ALL = OPTION_FIRST_OWN };

struct request {
	struct blame_request blame;
	bool all;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key != OPTION_ALL)
		return blame_parse_option(key, arg, state);
	request->all = true;
	return 0;
}

void cmd_sleeps(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "all", OPTION_ALL,
		  .doc = "With a COMMAND, count all tasks, and not only its own" },
		{ "by", OPTION_BY, "KEYS",
		  .doc = "Group by state, task, stack or waker; by default stack,waker" },
		{ "folded", OPTION_FOLDED, .doc = "Print folded stacks, for a flame graph" },
		{ "min-wait", OPTION_MIN_WAIT, "TIME",
		  .doc = "Leave out shorter sleeps: 50us, 2ms" },
		{ "top", OPTION_TOP, "N",
		  .doc = "Show N entries instead of 8; 0 shows everything" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = BLAME_ARGS,
		.doc = HELP("Show how long tasks slept, where, and who woke them.",
			    "With a COMMAND, the channel \"sched\" is on while that runs.\n"
			    "Otherwise this reads what it has recorded. Filters choose sleeps."),
		.children = analysis_children,
	};
	static const struct group_choice groups = { .text = "task,sleep,wake" };
	struct request request = {
		.blame.options.topic = &sleeps_topic,
		.blame.watch = { .groups = &groups, .lock_min_wait_ns = U64_MAX },
	};
	u32 ancestor = 0;

	blame_request_parse(&request.blame, &argp, argc, argv);
	if (request.blame.watch.command && !request.all) {
		if (container_has_own(NAMESPACE_PID))
			fail("cannot tell the command's tasks inside a PID namespace; use --all");
		ancestor = getpid();
	}
	blame_request_run(&request.blame, sleeps_sink_new(&request.blame.options, ancestor));
}
