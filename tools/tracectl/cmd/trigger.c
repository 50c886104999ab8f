// SPDX-License-Identifier: GPL-2.0
/* tracectl trigger: adds, lists and deletes triggers. */
#include <stdint.h>

#include "filter/groups.h"
#include "filter/where.h"
#include "lib/text/setting.h"
#include "triggers/edit.h"
#include "triggers/listing.h"
#include "util/output.h"
#include "commands.h"
#include "line.h"
#include "options.h"

enum {
	OPTION_GROUP = 0x100, OPTION_LEVEL, OPTION_MATCH, OPTION_WHERE, OPTION_DO, OPTION_AFTER,
	OPTION_JSON
};

enum verb { LIST, ADD, DEL };

/**
 * struct request - a command line
 * @words: the verb, and its operands
 * @trigger: what the options say of one
 * @groups: each --group so far
 * @described: an option was given that only "add" takes
 * @has_action: --do was given
 * @json: the listing's form
 */
struct request {
	struct words words;
	struct trigger trigger;
	struct group_choice groups;
	bool described;
	bool has_action;
	bool json;
};

static const char *within_limit(const char *option, const char *text)
{
	if (text && strlen(text) > TCHAN_TRIGGER_TEXT_MAX)
		fail_usage("%s is too long: at most %d bytes", option, TCHAN_TRIGGER_TEXT_MAX);
	return text;
}

static void take_level(struct trigger *trigger, const char *arg)
{
	trigger->level = option_level("--level", arg);
	if (trigger->level < TCHAN_ERR)
		fail_usage("--level '%s': no record is that grave; the gravest level is err", arg);
}

static void take_match(struct trigger *trigger, char *arg)
{
	size_t length = strlen(arg);

	if (trigger->match)
		fail_usage("--match is given twice; add a trigger for each text");
	/* No message keeps the end of its line. */
	while (length && strchr("\r\n", arg[length - 1]))
		arg[--length] = '\0';
	if (!length)
		fail_usage("--match needs a text");
	trigger->match = within_limit("--match", arg);
}

static void take_condition(struct trigger *trigger, const char *arg)
{
	if (trigger->nr_conditions == TCHAN_MAX_CONDITIONS)
		fail_usage("a trigger has at most %d of --where", TCHAN_MAX_CONDITIONS);
	where_parse(within_limit("--where", arg));
	trigger->where[trigger->nr_conditions++] = arg;
}

static void take_action(struct request *request, const char *arg)
{
	const enum tchan_action action = option_choose("--do", arg, tchan_action_names);

	if (request->has_action && action != request->trigger.action)
		fail_usage("--do is given twice; a trigger does one thing");
	request->has_action = true;
	request->trigger.action = action;
}

static void take_after(struct trigger *trigger, const char *arg)
{
	trigger->after_ns = option_duration("--after", arg);
	if (trigger->after_ns > TCHAN_MAX_AFTER_SECONDS * 1000000000ULL)
		fail_usage("--after '%s': a trigger waits for at most %d seconds", arg,
			   TCHAN_MAX_AFTER_SECONDS);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &request->words;
	else if (key == OPTION_GROUP)
		group_choice_add(&request->groups, arg);
	else if (key == OPTION_LEVEL)
		take_level(&request->trigger, arg);
	else if (key == OPTION_MATCH)
		take_match(&request->trigger, arg);
	else if (key == OPTION_WHERE)
		take_condition(&request->trigger, arg);
	else if (key == OPTION_DO)
		take_action(request, arg);
	else if (key == OPTION_AFTER)
		take_after(&request->trigger, arg);
	else if (key == OPTION_JSON)
		request->json = true;
	else
		return ARGP_ERR_UNKNOWN;
	request->described |= key >= OPTION_GROUP && key <= OPTION_AFTER;
	return 0;
}

static const struct argp argp = {
	.options = (const struct argp_option[]){
		{ "group", OPTION_GROUP, "GROUPS", .doc = "Only on records of these groups" },
		{ "level", OPTION_LEVEL, "LEVEL", .doc = "Only on this level, or a graver one" },
		{ "match", OPTION_MATCH, "TEXT", .doc = "Only on a message that has TEXT in it" },
		{ "where", OPTION_WHERE, "EXPR", .doc = "Only on such a field: 'duration>50ms'" },
		{ "do", OPTION_DO, "ACTION", .doc = "keep the lead-up, freeze, or panic" },
		{ "after", OPTION_AFTER, "TIME", .doc = "Record for this long first" },
		{ "json", OPTION_JSON, .doc = "List as JSON Lines, also what was added" },
		{}
	},
	.parser = parse_option,
	.args_doc = "add CHANNEL --do ACTION\nlist\ndel ID...|all",
	.doc = HELP("Have the kernel act on the very record that matches.",
		    "CHANNEL may be a glob. A record has to match all that is given.\n"
		    "'tracectl save' moves what a trigger has kept to disk."),
	.children = (const struct argp_child[]){ { .argp = &words_argp }, {} },
};

/* Takes the verb off the words. */
static enum verb take_verb(struct request *request)
{
	static const char *const verbs[] = { [LIST] = "list", [ADD] = "add", [DEL] = "del", NULL };
	struct words *words = &request->words;
	enum verb verb = LIST;

	if (words->count) {
		verb = option_choose("trigger", *words->items++, verbs);
		words->count--;
	}
	if (request->described && verb != ADD)
		fail_usage("those options describe a new trigger, after 'trigger add CHANNEL'");
	return verb;
}

static struct trigger new_trigger(const struct request *request)
{
	struct trigger trigger = request->trigger;

	if (request->words.count != 1)
		fail_usage("trigger add needs one CHANNEL or glob%s", request->words.count ?
			   "; put a text or a condition in quotes" : "; see 'tracectl list'");
	if (!request->has_action)
		fail_usage("trigger add needs --do keep, --do freeze or --do panic");
	trigger.pattern = request->words.items[0];
	trigger.groups = within_limit("--group", request->groups.text);
	if (strchr(trigger.pattern, ','))
		fail_usage("a trigger has one CHANNEL or glob; add a trigger for each channel");
	channels_check_pattern(trigger.pattern);
	return trigger;
}

static void add(const struct request *request)
{
	const struct trigger trigger = new_trigger(request);
	const u32 id = trigger_add(&trigger);

	if (request->json)
		listing_of_triggers(id, true);
	else
		output_printf("trigger %u\n", id);
}

static u32 parse_id(const char *word)
{
	const u64 id = option_count("trigger del", word);

	if (!id || id > UINT32_MAX)
		fail("no trigger %llu; 'tracectl trigger list' shows them", id);
	return id;
}

static void remove_named(const struct words *words)
{
	char *list = words_join(words), *rest = NULL, *word;
	u32 ids[TCHAN_MAX_TRIGGERS];
	size_t count = 0;

	if (tchan_word_is(tchan_word_of(list), "all")) {
		kernel_remove_trigger(0);
		free(list);
		return;
	}
	for (word = strtok_r(list, ", ", &rest); word && count < ARRAY_SIZE(ids);
	     word = strtok_r(NULL, ", ", &rest))
		ids[count++] = parse_id(word);
	if (!count || word)
		fail_usage("trigger del needs 1 to %d IDs, or 'all'", TCHAN_MAX_TRIGGERS);
	triggers_delete(ids, count);
	free(list);
}

void cmd_trigger(int argc, char **argv)
{
	struct request request = {};
	enum verb verb;

	options_parse(&argp, argc, argv, 0, &request);
	verb = take_verb(&request);
	if (verb == ADD)
		add(&request);
	else if (verb == DEL)
		remove_named(&request.words);
	else if (request.words.count)
		fail_usage("trigger list takes no operand");
	else
		listing_of_triggers(0, request.json);
	output_close();
	free(request.groups.text);
}

static void *parse_line(int argc, char **argv)
{
	struct trigger *trigger = need(malloc(sizeof(*trigger)));
	struct request request = {};

	options_parse_line(&argp, argc, argv, 0, &request);
	if (take_verb(&request) != ADD || request.json)
		fail("a settings file can only add a trigger; to delete one, remove its line");
	*trigger = new_trigger(&request);
	return trigger;
}

static void carry_out_line(const void *parsed, struct rules *rules, struct rule *rule)
{
	struct trigger trigger = *(const struct trigger *)parsed;

	trigger.path = rule->path;
	trigger.line = rule->line;
	rules_add_trigger(rules, &trigger);
}

const struct line_command trigger_line = {
	.name = "trigger",
	.parse = parse_line,
	.carry_out = carry_out_line,
};
