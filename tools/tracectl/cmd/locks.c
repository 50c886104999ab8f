// SPDX-License-Identifier: GPL-2.0
/* tracectl locks: shows who waited for which lock, and who held it meanwhile. */
#include "locks/contention.h"
#include "locks/watch.h"
#include "commands.h"
#include "options.h"
#include "options_input.h"

#define KEY_NAMES	"lock, waiter, waiter-stack, holder and holder-stack"

enum { OPTION_BY = 0x100, OPTION_FOLDED, OPTION_MIN_WAIT };

struct request {
	struct input_options input;
	struct blame_options options;
	bool has_min_wait;
	struct locks_watch watch;
};

static void add_key(struct blame_options *options, char *name)
{
	enum blame_key key = 0;

	for (char *at = name; (at = strchr(at, '_'));)
		*at = '-';
	while (strcasecmp(name, blame_key_names[key]))
		if (++key == NR_BLAME_KEYS)
			fail_usage("--by: '%s' is not one of " KEY_NAMES, name);
	for (size_t i = 0; i < options->nr_keys; i++)
		if (options->keys[i] == key)
			fail_usage("--by: '%s' is given twice", name);
	options->keys[options->nr_keys++] = key;
}

static void parse_keys(struct blame_options *options, const char *arg)
{
	char *copy = need(strdup(arg)), *rest = copy, *name;
	const size_t before = options->nr_keys;

	while ((name = strsep(&rest, ", \t\r\n")))
		if (*name)
			add_key(options, name);
	if (options->nr_keys == before)
		fail_usage("--by needs some of " KEY_NAMES);
	free(copy);
}

static void parse_min_wait(struct request *request, const char *arg)
{
	request->options.min_wait_ns = option_duration("--min-wait", arg);
	request->has_min_wait = true;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->input;
	else if (key == OPTION_BY)
		parse_keys(&request->options, arg);
	else if (key == OPTION_FOLDED)
		request->options.format = BLAME_FOLDED;
	else if (key == OPTION_MIN_WAIT)
		parse_min_wait(request, arg);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static void complete(struct request *request)
{
	static char *channel = LOCKS_CHANNEL;
	struct input_options *input = &request->input;
	struct words *words = &input->reader.filter.channels;
	char **command = request->watch.command;

	if (words->count)
		fail_usage("'%s' is not a file to read here; a COMMAND goes after --",
			   words->items[0]);
	*words = (struct words){ .items = &channel, .count = 1 };
	if (command && !*command)
		fail_usage("-- needs a COMMAND to run");
	if (command && (input->path || input->which_run != TCHAN_SOURCE_LIVE))
		fail_usage("choose one of a COMMAND, a FILE, --previous and --kept");

	if (input->json && request->options.format == BLAME_FOLDED)
		fail_usage("choose one of --json and --folded");
	if (input->json)
		request->options.format = BLAME_JSON;
	request->watch.keep_stdout = request->options.format != BLAME_TEXT;
	if (!request->options.nr_keys)
		parse_keys(&request->options, "lock,holder-stack");
}

void cmd_locks(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "by", OPTION_BY, "KEYS",
		  .doc = "Group by some of " KEY_NAMES ", in order; by default lock,holder-stack" },
		{ "folded", OPTION_FOLDED, .doc = "Print folded stacks, for a flame graph" },
		{ "min-wait", OPTION_MIN_WAIT, "TIME",
		  .doc = "Leave out shorter waits: 50us, 2ms" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE]\n-- COMMAND...",
		.doc = HELP("Show how long tasks waited for locks, and who held those meanwhile.",
			    "With a COMMAND, the channel \"locks\" is on while that runs.\n"
			    "Otherwise this reads what it has recorded. Filters choose waits."),
		.children = analysis_children,
	};
	struct request request = {};
	struct reader *reader = &request.input.reader;
	int own = 1;

	while (own < argc && strcmp(argv[own], "--"))
		own++;
	if (own < argc)
		request.watch.command = argv + own + 1;
	options_parse(&argp, own, argv, 0, &request);
	complete(&request);
	if (request.watch.command && !request.has_min_wait)
		request.options.min_wait_ns = locks_watch_default_min_wait();
	request.watch.min_wait_ns = request.options.min_wait_ns;

	reader->sink = contention_sink_new(&request.options);
	if (request.watch.command)
		locks_watch_run(&request.watch, reader);
	else
		input_options_read(&request.input, reader->sink);
}
