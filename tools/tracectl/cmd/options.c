// SPDX-License-Identifier: GPL-2.0
/* Parses a command line with argp, and the kinds of value that several options take. */
#include <stdio.h>

#include "lib/text/setting.h"
#include "lib/text/word.h"
#include "util/message.h"
#include "options.h"

static error_t parse_help(int key, char *arg, struct argp_state *state)
{
	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = state->input;
	else if (key == 'h')
		argp_state_help(state, stdout, ARGP_HELP_STD_HELP);
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void options_parse(const struct argp *argp, int argc, char **argv, unsigned int flags, void *input)
{
	static const struct argp_option options[] = {
		{ .key = 'h', .flags = OPTION_HIDDEN },
		{}
	};
	const struct argp_child children[] = { { .argp = argp }, {} };
	const struct argp root = { .options = options, .parser = parse_help, .children = children };
	int err;

	argp_err_exit_status = EXIT_USAGE;
	err = argp_parse(&root, argc, argv, flags, NULL, input);
	if (err)
		fail("cannot parse the command line: %s", strerror(err));
}

/* argp's own messages would neither name the line nor be escaped. */
static error_t parse_mistake(int key, char *arg, struct argp_state *state)
{
	const struct argp_option *option = state->root_argp->children->argp->options;
	const char *word;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = state->input;
	if (key != ARGP_KEY_ERROR)
		return ARGP_ERR_UNKNOWN;

	/* argp has gone past a long option, but not past a cluster of short ones. */
	word = state->argv[state->next - 1];
	if (*word != '-' && state->next < state->argc)
		word = state->argv[state->next];
	for (; option && option->name; option++)
		if (!strncmp(word, "--", 2) && !strcmp(word + 2, option->name))
			fail_usage("%s needs a value", word);
	fail_usage("no option '%s'; see 'tracectl %s --help'", word, state->argv[0]);
}

void options_parse_line(const struct argp *argp, int argc, char **argv, unsigned int flags,
			void *input)
{
	const struct argp_child children[] = { { .argp = argp }, {} };
	const struct argp root = { .parser = parse_mistake, .children = children };
	const int err = argp_parse(&root, argc, argv, flags | ARGP_SILENT, NULL, input);

	if (err)
		fail("cannot parse the line: %s", strerror(err));
}

error_t options_parse_words(int key, char *arg, struct argp_state *state)
{
	struct words *words = state->input;

	if (key != ARGP_KEY_ARGS)
		return ARGP_ERR_UNKNOWN;
	words->items = state->argv + state->next;
	words->count = state->argc - state->next;
	return 0;
}

const struct argp words_argp = { .parser = options_parse_words };

size_t option_choose(const char *option, const char *arg, const char *const *names)
{
	char room[256];
	struct tchan_text list = TCHAN_TEXT(room);

	for (size_t i = 0; names[i]; i++) {
		if (tchan_word_is(tchan_word_of(arg), names[i]))
			return i;
		tchan_text_string(&list, !i ? "" : names[i + 1] ? ", " : " or ");
		tchan_text_string(&list, names[i]);
	}
	fail_usage("%s '%s': expected %.*s", option, arg, (int)list.length, room);
}

u64 option_count(const char *option, const char *arg)
{
	struct tchan_word word = tchan_word_of(arg);
	u64 count;

	if (tchan_word_take_number(&word, &count) || !tchan_word_empty(word))
		fail_usage("%s '%s': expected a number, as in 20", option, arg);
	return count;
}

u64 option_size(const char *option, const char *arg)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	u64 bytes;

	if (tchan_parse_size(arg, &bytes, &why))
		fail_usage("%s: %.*s", option, (int)why.length, room);
	return bytes;
}

u64 option_duration(const char *option, const char *arg)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	u64 ns;

	if (tchan_parse_duration(arg, &ns, &why))
		fail_usage("%s: %.*s", option, (int)why.length, room);
	return ns;
}

enum tchan_level option_level(const char *option, const char *arg)
{
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);
	enum tchan_level level;

	if (tchan_parse_level(arg, &level, &why))
		fail_usage("%s: %.*s", option, (int)why.length, room);
	return level;
}
