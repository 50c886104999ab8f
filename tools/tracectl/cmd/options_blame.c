// SPDX-License-Identifier: GPL-2.0
/* The options that "tracectl locks" and "tracectl sleeps" share. */
#include <stdio.h>

#include "options.h"
#include "options_blame.h"

#define DEFAULT_TOP	8

static const char *key_names(const struct blame_topic *topic)
{
	static char names[128];
	int length = 0;

	for (size_t i = 0; i < NR_BLAME_KEYS; i++)
		if (topic->keys[i].option)
			length += snprintf(names + length, sizeof(names) - length, "%s%s",
					   length ? ", " : "", topic->keys[i].option);
	return names;
}

static void add_key(struct blame_options *options, char *name)
{
	enum blame_key key = 0;

	for (char *at = name; (at = strchr(at, '_'));)
		*at = '-';
	while (strcasecmp(name, options->topic->keys[key].option ?: ""))
		if (++key == NR_BLAME_KEYS)
			fail_usage("--by: '%s' is not one of %s", name, key_names(options->topic));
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
		fail_usage("--by needs some of %s", key_names(options->topic));
	free(copy);
}

error_t blame_parse_option(int key, char *arg, struct argp_state *state)
{
	struct blame_request *request = state->input;
	struct blame_options *options = &request->options;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->input;
	else if (key == OPTION_BY)
		parse_keys(options, arg);
	else if (key == OPTION_FOLDED)
		options->format = BLAME_FOLDED;
	else if (key == OPTION_MIN_WAIT)
		options->min_wait_ns = option_duration("--min-wait", arg);
	else if (key == OPTION_TOP)
		options->top = option_count("--top", arg);
	else
		return ARGP_ERR_UNKNOWN;
	request->has_min_wait |= key == OPTION_MIN_WAIT;
	request->has_top |= key == OPTION_TOP;
	return 0;
}

static void choose_input(struct blame_request *request)
{
	const struct input_options *input = &request->input;
	struct words *words = &request->input.reader.filter.channels;
	char **command = request->watch.command;

	if (words->count)
		fail_usage("'%s' is not a file to read here; a COMMAND goes after --",
			   words->items[0]);
	request->watch.channel = request->options.topic->channel;
	*words = (struct words){ .items = (char **)&request->watch.channel, .count = 1 };
	if (command && !*command)
		fail_usage("-- needs a COMMAND to run");
	if (command && (input->path || input->which_run != TCHAN_SOURCE_LIVE))
		fail_usage("choose one of a COMMAND, a FILE, --previous and --kept");
}

static void choose_output(struct blame_request *request)
{
	struct blame_options *options = &request->options;

	if (request->input.json && options->format == BLAME_FOLDED)
		fail_usage("choose one of --json and --folded");
	if (request->input.json)
		options->format = BLAME_JSON;
	if (options->top && options->format != BLAME_TEXT)
		fail_usage("--top is for text; --json and --folded have all entries");
	if (!request->has_top && options->format == BLAME_TEXT)
		options->top = DEFAULT_TOP;
	request->watch.keep_stdout = options->format != BLAME_TEXT;
	if (!options->nr_keys)
		parse_keys(options, options->topic->default_keys);
}

void blame_request_parse(struct blame_request *request, const struct argp *argp, int argc,
			 char **argv)
{
	int own = 1;

	while (own < argc && strcmp(argv[own], "--"))
		own++;
	if (own < argc)
		request->watch.command = argv + own + 1;
	options_parse(argp, own, argv, 0, request);
	choose_input(request);
	choose_output(request);
}

void blame_request_run(struct blame_request *request, struct sink *sink)
{
	request->input.reader.sink = sink;
	if (request->watch.command)
		blame_watch_run(&request->watch, &request->input.reader);
	else
		input_options_read(&request->input, sink);
}
