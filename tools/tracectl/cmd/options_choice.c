// SPDX-License-Identifier: GPL-2.0
/* The options that "events" and "sites" share, and what those commands do once they are parsed. */
#include "choose/listing.h"
#include "choose/outcome.h"
#include "choose/pattern.h"
#include "util/output.h"
#include "options_choice.h"

enum {
	OPTION_ON = 0x100, OPTION_OFF, OPTION_OPTIONAL, OPTION_ENABLED, OPTION_CHOICES, OPTION_JSON
};

void choice_options_switch(struct choice_options *options, enum tchan_switch to)
{
	if (options->switched && options->model.to != to)
		fail_usage(options->model.kind == TCHAN_CHOOSE_EVENTS ?
			   "--off goes with none of --on, --filter and --stack" :
			   "give only one of --on, --off and --reset");
	options->switched = true;
	options->model.to = to;
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct choice_options *options = state->input;

	if (key == OPTION_ON)
		choice_options_switch(options, TCHAN_SWITCH_ON);
	else if (key == OPTION_OFF)
		choice_options_switch(options, TCHAN_SWITCH_OFF);
	else if (key == OPTION_OPTIONAL)
		options->model.optional = true;
	else if (key == OPTION_ENABLED)
		options->enabled = true;
	else if (key == OPTION_CHOICES)
		options->choices = true;
	else if (key == OPTION_JSON)
		options->json = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

const struct argp choice_argp = {
	.options = (const struct argp_option[]){
		{ "on", OPTION_ON, .doc = "Record them, also those of modules that load later" },
		{ "off", OPTION_OFF, .doc = "Stop recording them" },
		{ "optional", OPTION_OPTIONAL, .doc = "Say nothing if nothing matches" },
		{ "enabled", OPTION_ENABLED, .doc = "List only those that are switched on" },
		{ "choices", OPTION_CHOICES, .doc = "List the choices that are in force" },
		{ "json", OPTION_JSON, .doc = "List as JSON Lines, also after a switch" },
		{}
	},
	.parser = parse_option,
};

static struct choices take_choices(struct choice_options *options)
{
	const struct choices choices = pattern_combine(&options->model, options->lists,
						       ARRAY_SIZE(options->lists));

	for (size_t i = 0; i < ARRAY_SIZE(options->lists); i++)
		free(options->lists[i].items);
	return choices;
}

void choice_options_run(struct choice_options *options)
{
	const struct choices choices = take_choices(options);
	const bool list = !options->switched || options->json || options->enabled;

	if (options->choices && !options->switched &&
	    (choices.count > 1 || strcmp(choice_pattern(choices.items).text, "*")))
		fail_usage("--choices lists them all, and takes no pattern");
	if (options->switched) {
		choices_make(&choices, list || options->choices);
		/* The user has just been told what matches nothing. */
		choices.items->optional = true;
	}
	if (options->choices)
		listing_of_choices(options->model.kind, options->json);
	else if (list)
		listing_of_candidates(&choices, options->enabled, options->json);
	output_close();
	free(choices.items);
}

void *choice_options_as_line(struct choice_options *options)
{
	struct choices *choices = need(malloc(sizeof(*choices)));

	if (!options->switched || options->enabled || options->choices || options->json)
		fail("a settings file cannot list; %s needs --on or --off, and no listing's option",
		     choice_command(options->model.kind));
	*choices = take_choices(options);
	return choices;
}

void choice_line_carry_out(const void *parsed, struct rules *rules, struct rule *rule)
{
	const struct choices *choices = parsed;

	for (size_t i = 0; i < choices->count; i++) {
		struct choice choice = choices->items[i];

		choice.path = rule->path;
		choice.line = rule->line;
		rules_add_choice(rules, &choice);
	}
}
