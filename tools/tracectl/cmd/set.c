// SPDX-License-Identifier: GPL-2.0
/* tracectl set: changes the settings of channels. */
#include "kernel/change.h"
#include "lib/text/setting.h"
#include "util/message.h"
#include "commands.h"
#include "options.h"

enum {
	OPTION_LEVEL = 0x100, OPTION_SIZE, OPTION_STACK, OPTION_ECHO, OPTION_ON_CHECK,
	OPTION_PENDING,
};

/* @mask collects the words after the channel, which together are @settings.mask. */
struct request {
	struct settings settings;
	struct words mask;
};

static void parse_size(struct settings *settings, const char *arg)
{
	settings->size = option_size("--size", arg);
	settings->has_size = true;
}

static void parse_on_check(struct settings *settings, const char *arg)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);

	if (tchan_parse_on_check(arg, &settings->on_check, &why))
		fail_usage("--on-check: %.*s", (int)why.length, room);
	settings->has_on_check = true;
}

static const char *limit_mask(const char *mask)
{
	if (strlen(mask) > TCHAN_SETTING_MAX)
		fail_usage("the mask is too long: at most %d bytes", TCHAN_SETTING_MAX);
	return mask;
}

static void add_word(struct request *request, char *word)
{
	if (request->settings.pattern)
		request->mask.items[request->mask.count++] = word;
	else
		request->settings.pattern = word;
}

static bool is_removal(const char *word)
{
	return word[0] == '-' && word[1] != '-' && strcmp(word, "-h");
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	struct settings *settings = &request->settings;

	if (key == OPTION_LEVEL)
		settings->level = option_level("--level", arg);
	else if (key == OPTION_SIZE)
		parse_size(settings, arg);
	else if (key == OPTION_STACK)
		settings->stack_mask = limit_mask(arg);
	else if (key == OPTION_ECHO)
		settings->echo_level = option_level("--echo", arg);
	else if (key == OPTION_ON_CHECK)
		parse_on_check(settings, arg);
	else if (key == OPTION_PENDING)
		settings->pending = true;
	else if (key == ARGP_KEY_ARG)
		add_word(request, arg);
	else
		return ARGP_ERR_UNKNOWN;

	/* Take words like -rx before argp can see them as short options. */
	while (settings->pattern && state->next < state->argc &&
	       is_removal(state->argv[state->next]))
		add_word(request, state->argv[state->next++]);
	return 0;
}

void cmd_set(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "level", OPTION_LEVEL, "LEVEL",
		  .doc = "Record up to: off, err, warn, notice, info, debug or verbose" },
		{ "size", OPTION_SIZE, "SIZE", .doc = "Keep this many bytes per CPU: 256K, 4M" },
		{ "stack", OPTION_STACK, "MASK",
		  .doc = "Give each record of these groups a stack" },
		{ "echo", OPTION_ECHO, "LEVEL", .doc = "Copy records up to this level to dmesg" },
		{ "on-check", OPTION_ON_CHECK, "ACTION",
		  .doc = "When a check fails: record, freeze, warn or panic" },
		{ "pending", OPTION_PENDING, .doc = "Also for channels that register later" },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "CHANNEL [MASK...]",
		.doc = HELP("Change the settings of the channels that match.",
			    "CHANNEL may be a glob. A MASK like rx,tx or 0x3 or all or none\n"
			    "replaces the old one. One that starts with a sign edits it: +tx -rx"),
	};
	struct request request = { .mask.items = need(calloc(argc, sizeof(char *))) };
	struct settings *settings = &request.settings;
	char *mask = NULL;

	options_parse(&argp, argc, argv, ARGP_IN_ORDER, &request);
	if (!settings->pattern)
		fail_usage("set needs a CHANNEL; 'tracectl list' shows them");
	if (!request.mask.count && !settings->level && !settings->has_size &&
	    !settings->stack_mask && !settings->echo_level && !settings->has_on_check)
		fail_usage("nothing to set: give a MASK, --level, --size, %s",
			   "--stack, --echo or --on-check");
	if (request.mask.count) {
		mask = words_join(&request.mask);
		settings->mask = limit_mask(mask);
	}
	channels_change(settings);
	free(mask);
	free(request.mask.items);
}
