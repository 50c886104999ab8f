// SPDX-License-Identifier: GPL-2.0
/* tracectl save: moves the unsaved incidents to disk. */
#include <sys/wait.h>
#include <unistd.h>

#include "explain/sink.h"
#include "input/input.h"
#include "kernel/persistence.h"
#include "save/save.h"
#include "save/watch.h"
#include "util/output.h"
#include "commands.h"
#include "options.h"

#define DEFAULT_KEEP	10

enum { OPTION_KEEP = 0x100, OPTION_WATCH };

struct request {
	const char *directory;
	u64 keep;
	bool watch;
};

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == OPTION_KEEP)
		request->keep = option_count("--keep", arg);
	else if (key == OPTION_WATCH)
		request->watch = true;
	else if (key == ARGP_KEY_ARG && !state->arg_num)
		request->directory = arg;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static void explain_nothing_saved(void)
{
	const struct recorder recorder = kernel_recorder();

	if (*recorder.region_fault)
		note("no crash to save; %s", recorder.region_fault);
	else
		note("no crash to save%s", recorder.region_size ? "" :
		     ", and none outlasts a reboot without reserved RAM; see 'tracectl setup'");
}

/* A child does this, so that a file which cannot be explained does not hold up the next one. */
static void explain_briefly(const char *path)
{
	struct reader reader = {};
	pid_t child;

	output_flush();
	child = fork();
	if (child > 0)
		waitpid(child, NULL, 0);
	if (child)
		return;
	reader.sink = explain_sink_new(&reader, EXPLAIN_BRIEF);
	input_read_file(&reader, path);
	exit(EXIT_SUCCESS);
}

void cmd_save(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "keep", OPTION_KEEP, "N",
		  .doc = "Keep the newest N files, and N of triggers, instead of 10; 0 keeps all" },
		{ "watch", OPTION_WATCH, .doc = "Stay, and save each incident as it comes" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[DIRECTORY]",
		.doc = HELP("Save crashes and other incidents, as crash.1, crash.2 and so on.",
			    "Each is saved once, and then released.\n"
			    "DIRECTORY is " STATE_DIRECTORY " by default."),
	};
	struct request request = { .directory = STATE_DIRECTORY, .keep = DEFAULT_KEEP };

	options_parse(&argp, argc, argv, 0, &request);
	if (request.watch)
		save_watch(request.directory, request.keep, explain_briefly);
	if (!save_incidents(request.directory, request.keep, explain_briefly))
		explain_nothing_saved();
}
