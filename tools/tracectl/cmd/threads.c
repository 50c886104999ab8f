// SPDX-License-Identifier: GPL-2.0
/* tracectl threads: shows what each task waits for, and names deadlocks. */
#include "threads/proc.h"
#include "threads/sink.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

enum { OPTION_PID = 0x100, OPTION_PROCESS, OPTION_BLOCKED };

struct request {
	struct input_options input;
	struct threads_view view;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->input;
	else if (key == OPTION_BLOCKED)
		request->view.blocked = true;
	else if (key == OPTION_PID)
		ranges_parse(&request->view.pids, "--pid", arg);
	else if (key == OPTION_PROCESS)
		ranges_parse(&request->view.processes, "--process", arg);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_threads(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "blocked", OPTION_BLOCKED,
		  .doc = "Only tasks that wait for a lock, hold one, or cannot be interrupted" },
		{ "pid", OPTION_PID, "LIST", .doc = "Only these thread ids, and their deadlocks" },
		{ "process", OPTION_PROCESS, "LIST",
		  .doc = "Only the threads of these process ids, and their deadlocks" },
		{}
	};
	static const struct argp_child children[] = {
		{ .argp = &whole_run_argp },
		{ .argp = &plumbing_argp },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE]",
		.doc = HELP("Show each task's stack and what it waits for, and name deadlocks.",
			    "An image shows the tasks that were blocked, and after a panic each CPU;\n"
			    "- is stdin. More holders are known if the channel 'locks' was on."),
		.children = children,
	};
	struct request request = {};

	options_parse(&argp, argc, argv, 0, &request);
	request.view.json = request.input.json;
	if (!request.input.path && request.input.which_run == TCHAN_SOURCE_LIVE)
		proc_require_host();
	input_options_read(&request.input, threads_sink_new(&request.input.reader, &request.view));
	free(request.view.pids.items);
	free(request.view.processes.items);
}
