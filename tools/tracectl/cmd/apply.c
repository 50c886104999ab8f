// SPDX-License-Identifier: GPL-2.0
/* tracectl apply: makes the settings that files describe. */
#include "apply/files.h"
#include "apply/profiles.h"
#include "apply/script.h"
#include "choose/outcome.h"
#include "kernel/module.h"
#include "lib/text/text.h"
#include "util/buffer.h"
#include "util/file.h"
#include "util/suggest.h"
#include "commands.h"
#include "line.h"
#include "options.h"

enum { OPTION_CHECK = 0x100, OPTION_RESET, OPTION_UNDO, OPTION_LIST, OPTION_JSON };

struct request {
	struct words files;
	bool check;
	bool reset;
	bool undo;
	bool list;
	bool json;
};

/* A line that has been parsed. Without a @command, it is the start of the file @path. */
struct line {
	const char *path;
	unsigned int number;
	const struct line_command *command;
	void *parsed;
};

/* "recorder NAME VALUE", or NAME=VALUE. Only the module knows these settings. */
static void *parse_recorder(int argc, char **argv)
{
	char *text = words_join(&(struct words){ argv + 1, argc - 1 });
	struct rule *setting = need(calloc(1, sizeof(*setting)));

	if (strlen(text) > TCHAN_SETTING_MAX)
		fail("the setting is too long: at most %d bytes", TCHAN_SETTING_MAX);
	setting->name = strsep(&text, " =");
	setting->value = text ? text + strspn(text, " =") : "";
	if (!*setting->name || !*setting->value)
		fail("recorder needs a NAME and a VALUE, as in 'recorder on_oops freeze'");
	return setting;
}

static void begin_file(struct rules *rules, const char *path)
{
	char *identity = files_identity(path);

	rules_begin_file(rules, identity);
	free(identity);
}

static void carry_out_recorder(const void *parsed, struct rules *rules, struct rule *rule)
{
	const struct rule *setting = parsed;

	rule->name = setting->name;
	rule->value = setting->value;
	rules_add(rules, rule);
}

static const struct line_command recorder_line = {
	.name = "recorder",
	.parse = parse_recorder,
	.carry_out = carry_out_recorder,
};

static const struct line_command *const line_commands[] = {
	&set_line, &events_line, &sites_line, &trigger_line, &recorder_line,
};

static const struct line_command *find_command(const char *word)
{
	struct suggestion suggestion = { .typed = word };
	char room[128];
	struct tchan_text names = TCHAN_TEXT(room);

	if (!strcmp(basename(word), "tracectl") || !strcmp(word, "sudo"))
		fail("leave out '%s': a line starts with the command, such as set", word);
	if (!strcmp(word, "apply"))
		fail("a file cannot apply another; put a link to that one in " SETTINGS_DIRECTORY);
	for (size_t i = 0; i < ARRAY_SIZE(line_commands); i++) {
		if (!strcmp(word, line_commands[i]->name))
			return line_commands[i];
		suggestion_offer(&suggestion, line_commands[i]->name);
		tchan_text_string(&names, i ? ", " : "");
		tchan_text_string(&names, line_commands[i]->name);
	}
	if (suggestion.best)
		fail("no command '%s' in a settings file; did you mean '%s'?", word,
		     suggestion.best);
	fail("no command '%s' in a settings file; there are: %.*s", word, (int)names.length, room);
}

/* Appends a struct line for the file, and one for each command in it. */
static void parse_file(const char *path, struct buffer *lines)
{
	struct script script = script_read(path);
	struct line line = { .path = path };
	struct words words;

	buffer_append(lines, &line, sizeof(line));
	while (script_next(&script, &words)) {
		line.number = script.line;
		line.command = find_command(words.items[0]);
		line.parsed = line.command->parse((int)words.count, words.items);
		buffer_append(lines, &line, sizeof(line));
		free(words.items);
	}
}

static void carry_out(const struct request *request, const struct line *lines, size_t count)
{
	struct rules *rules = rules_new();

	if (request->reset)
		rules_begin_file(rules, "/");
	else if (!request->files.count)
		rules_begin_file(rules, SETTINGS_DIRECTORY);
	for (const struct line *line = lines; line < lines + count; line++) {
		message_set_place(line->command ? line->path : NULL, line->number);
		if (line->command)
			line->command->carry_out(line->parsed, rules, &(struct rule){
				.path = line->path,
				.line = line->number,
			});
		else
			begin_file(rules, line->path);
	}
	message_set_place(NULL, 0);
	rules_send(rules, request->check);
	choices_review(rules_choices(rules), !request->check);
	rules_free(rules);
}

static void apply(const struct request *request)
{
	const struct words files = request->files.count ? request->files : files_of_machine();
	struct buffer lines = {};
	size_t count;

	for (size_t i = 0; i < files.count; i++)
		parse_file(request->files.count ? files_find(files.items[i]) : files.items[i],
			   &lines);
	count = lines.length / sizeof(struct line);

	/* Neither a check nor files without any command are a reason to load the module. */
	if (module_is_loaded() || (!request->check && count > files.count))
		carry_out(request, (const struct line *)lines.data, count);
	else if (count > files.count)
		note("the module is not loaded, so only the form of the files was checked");
	free(lines.data);
}

/* A file is taken back under its own name, and under that of each link that applies it at boot. */
static void undo(const struct request *request)
{
	struct rules *rules = module_is_loaded() ? rules_new() : NULL;
	const struct words at_boot = files_of_machine();

	for (size_t i = 0; i < request->files.count; i++) {
		const char *path = files_find(request->files.items[i]);

		if (rules)
			begin_file(rules, path);
		for (size_t j = 0; j < at_boot.count; j++) {
			if (!file_is_same(path, at_boot.items[j]))
				continue;
			if (rules)
				begin_file(rules, at_boot.items[j]);
			note("the next boot applies it again, unless you remove %s",
			     at_boot.items[j]);
		}
	}
	if (rules) {
		rules_send(rules, request->check);
		rules_free(rules);
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->files;
	else if (key == OPTION_CHECK)
		request->check = true;
	else if (key == OPTION_RESET)
		request->reset = true;
	else if (key == OPTION_UNDO)
		request->undo = true;
	else if (key == OPTION_LIST)
		request->list = true;
	else if (key == OPTION_JSON)
		request->json = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_apply(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "check", OPTION_CHECK, .doc = "Only look for mistakes, and change nothing" },
		{ "reset", OPTION_RESET, .doc = "Take back what all other files have set" },
		{ "undo", OPTION_UNDO, .doc = "Take back what these files or profiles have set" },
		{ "list", OPTION_LIST, .doc = "List the profiles that come with tracectl" },
		{ "json", OPTION_JSON, .doc = "List them as JSON Lines" },
		{}
	};
	static const struct argp_child children[] = { { .argp = &words_argp }, {} };
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE|PROFILE...]",
		.doc = HELP("Make the settings in these files, or in " SETTINGS_DIRECTORY "*.conf.",
			    "A file has one command a line, such as: set nic rx,tx --level debug\n"
			    "A mistake in any file changes nothing. A setting that a file no longer\n"
			    "holds is taken back."),
		.children = children,
	};
	struct request request = {};

	options_parse(&argp, argc, argv, 0, &request);
	if (request.list && (request.files.count || request.check || request.reset || request.undo))
		fail_usage("--list takes no file, and no option but --json");
	if (request.json && !request.list)
		fail_usage("--json is for --list");
	if (request.undo && (!request.files.count || request.reset))
		fail_usage("--undo needs a FILE or a PROFILE, and does not go with --reset");
	if (request.list)
		profiles_print(request.json, files_of_machine());
	else if (request.undo)
		undo(&request);
	else
		apply(&request);
}
