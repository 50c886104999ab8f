// SPDX-License-Identifier: GPL-2.0
/* tracectl set: changes the settings of channels. */
#include "kernel/change.h"
#include "kernel/channels.h"
#include "util/message.h"
#include "commands.h"
#include "line.h"
#include "options.h"

/* The key of a setting's option is OPTION_SETTING plus its enum tchan_setting_id. */
enum { OPTION_PENDING = 0x100, OPTION_SETTING };

/* @mask collects the words after the channel, which together are its mask. */
struct request {
	struct settings settings;
	struct words mask;
};

static void take_wish(struct settings *settings, enum tchan_setting_id id, const char *text)
{
	const struct tchan_setting *setting = &tchan_settings[id];
	char room[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(room);

	if (setting->kind == TCHAN_KIND_MASK && strlen(text) > TCHAN_SETTING_MAX)
		fail_usage("the mask is too long: at most %d bytes", TCHAN_SETTING_MAX);
	if (tchan_wish_parse(setting, text, &settings->wishes.of[id], &why))
		fail_usage("--%s: %.*s", setting->option, (int)why.length, room);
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

	if (key >= OPTION_SETTING && key < OPTION_SETTING + TCHAN_NR_SETTINGS)
		take_wish(settings, key - OPTION_SETTING, arg);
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

/* Fills in an option for each row of the table of settings that has one. */
static void add_options(struct argp_option *option)
{
	static const char *const arguments[] = {
		[TCHAN_KIND_MASK] = "MASK",
		[TCHAN_KIND_LEVEL] = "LEVEL",
		[TCHAN_KIND_ACTION] = "ACTION",
		[TCHAN_KIND_CHOICE] = "WORD",
		[TCHAN_KIND_SIZE] = "SIZE",
		[TCHAN_KIND_DURATION] = "TIME",
	};

	for (int id = 0; id < TCHAN_NR_SETTINGS; id++) {
		const struct tchan_setting *setting = &tchan_settings[id];

		if (setting->option)
			*option++ = (struct argp_option){
				.name = setting->option,
				.key = OPTION_SETTING + id,
				.arg = arguments[setting->kind],
				.doc = setting->help,
			};
	}
}

static bool has_wish(const struct settings *settings)
{
	for (int id = 0; id < TCHAN_NR_SETTINGS; id++)
		if (settings->wishes.of[id].given)
			return true;
	return false;
}

/* The strings of the result are in @argv, apart from the mask. */
static struct settings parse(typeof(options_parse) parse_with, int argc, char **argv)
{
	/* The last element stays zero, and so ends the list. */
	static struct argp_option options[1 + TCHAN_NR_SETTINGS + 1] = {
		{ "pending", OPTION_PENDING, .doc = "Also for channels that register later" },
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

	add_options(options + 1);
	parse_with(&argp, argc, argv, ARGP_IN_ORDER, &request);
	if (!settings->pattern)
		fail_usage("set needs a CHANNEL; 'tracectl list' shows them");
	if (request.mask.count)
		take_wish(settings, TCHAN_SETTING_MASK, words_join(&request.mask));
	if (!has_wish(settings))
		fail_usage("nothing to set: give a MASK, --level, --size, %s",
			   "--stack, --echo or --on-check");
	free(request.mask.items);
	return *settings;
}

void cmd_set(int argc, char **argv)
{
	const struct settings settings = parse(options_parse, argc, argv);

	channels_change(&settings);
	free((char *)settings.wishes.of[TCHAN_SETTING_MASK].text);
}

/* The channel may not come for days, so this finds all that can be found without it. */
static void *parse_line(int argc, char **argv)
{
	struct settings *settings = need(malloc(sizeof(*settings)));

	*settings = parse(options_parse_line, argc, argv);
	channels_check_pattern(settings->pattern);
	for (int id = 0; id < TCHAN_NR_SETTINGS; id++) {
		const char *mask = settings->wishes.of[id].text;
		char room[TCHAN_WHY_SIZE];
		struct tchan_text why = TCHAN_TEXT(room);

		if (mask && tchan_check_mask(mask, &why))
			fail("%.*s", (int)why.length, room);
	}
	return settings;
}

static void carry_out_line(const void *parsed, struct rules *rules, struct rule *rule)
{
	const struct settings *settings = parsed;

	rule->pattern = settings->pattern;
	for (int id = 0; id < TCHAN_NR_SETTINGS; id++) {
		const struct tchan_wish *wish = &settings->wishes.of[id];
		char room[TCHAN_SHORT_TEXT + 1] = "";
		struct tchan_text value = { .data = room, .size = TCHAN_SHORT_TEXT };

		if (!wish->given)
			continue;
		if (!wish->text)
			tchan_setting_format(&tchan_settings[id], wish->value, &value);
		rule->name = tchan_settings[id].name;
		rule->value = wish->text ?: room;
		rules_add(rules, rule);
	}
}

const struct line_command set_line = {
	.name = "set",
	.parse = parse_line,
	.carry_out = carry_out_line,
};
