// SPDX-License-Identifier: GPL-2.0
/* tracectl threads: shows what each task waits for, and names deadlocks. */
#include "threads/proc.h"
#include "threads/sink.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

enum { OPTION_JSON = 0x100, OPTION_PID, OPTION_PROCESS, OPTION_BLOCKED };

struct request {
	struct input_options input;
	struct threads_view view;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	struct input_options *input = &request->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &input->which_run;
	else if (key == OPTION_JSON)
		request->view.json = true;
	else if (key == OPTION_BLOCKED)
		request->view.blocked = true;
	else if (key == OPTION_PID)
		ranges_parse(&request->view.pids, "--pid", arg);
	else if (key == OPTION_PROCESS)
		ranges_parse(&request->view.processes, "--process", arg);
	else if (key == ARGP_KEY_ARG && !input->path)
		input->path = arg;
	else if (key == ARGP_KEY_END && input->path && input->which_run != TCHAN_SOURCE_LIVE)
		fail_usage("choose one of a FILE, --previous and --kept");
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
		{ "json", OPTION_JSON, .doc = "Print JSON Lines" },
		{}
	};
	static const struct argp_child children[] = {
		{ .argp = &run_argp },
		{ .argp = &frames_argp },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE]",
		.doc = HELP("Show each task's stack and what it waits for, and name deadlocks.",
			    "An image shows the tasks that were blocked, and after a panic each CPU;\n"
			    "- is stdin. Holders are known only for waits that began while the channel\n"
			    "'locks' was on."),
		.children = children,
	};
	struct request request = {};

	options_parse(&argp, argc, argv, 0, &request);
	if (!request.input.path && request.input.which_run == TCHAN_SOURCE_LIVE)
		proc_require_host();
	input_options_read(&request.input, threads_sink_new(&request.input.reader, &request.view));
	free(request.view.pids.items);
	free(request.view.processes.items);
}
