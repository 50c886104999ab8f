// SPDX-License-Identifier: GPL-2.0
/* Tables of tracepoints, of sites, and of the choices among them. */
#include "lib/text/setting.h"
#include "util/output.h"
#include "util/table.h"
#include "hint.h"
#include "listing.h"

static void set_flag(struct table *table, size_t column, bool is_set, const char *yes,
		     const char *no)
{
	table_set_bool(table, column, is_set);
	table_set_text(table, column, "%s", is_set ? yes : no);
}

static const char *state_when_off(const struct candidate *candidate)
{
	return candidate->chosen ? "failed" : "off";
}

enum { E_SYSTEM, E_NAME, E_ON, E_CHOSEN, E_MODULE, E_STACK, E_FILTER, E_OBSTACLE, E_COLUMNS };

static const struct listing tracepoint_listing = {
	.columns = (const struct column[]){
		[E_SYSTEM] = { .key = "system" },
		[E_NAME] = { .title = "TRACEPOINT", .key = "name" },
		[E_ON] = { .title = "STATE", .key = "on" },
		[E_CHOSEN] = { .key = "chosen" },
		[E_MODULE] = { .title = "MODULE", .key = "module", .optional = true },
		[E_STACK] = { .title = "STACK", .key = "stack", .optional = true },
		[E_FILTER] = { .title = "FILTER", .key = "filter", .optional = true },
		[E_OBSTACLE] = { .title = "OBSTACLE", .key = "obstacle", .optional = true },
	},
	.nr_columns = E_COLUMNS,
};

static void add_tracepoint(struct table *table, const struct candidate *candidate)
{
	const struct tchan_candidate *is = &candidate->is;

	table_set_optional(table, E_SYSTEM, is->system);
	table_set_optional(table, E_NAME, is->name);
	table_set_text(table, E_NAME, "%s:%s", is->system ?: "", is->name ?: "");
	set_flag(table, E_ON, is->on, "on", state_when_off(candidate));
	table_set_bool(table, E_CHOSEN, candidate->chosen);
	table_set_optional(table, E_MODULE, is->module);
	set_flag(table, E_STACK, candidate->stack, "yes", "");
	table_set_optional(table, E_FILTER, candidate->filter);
	table_set_optional(table, E_OBSTACLE, is->obstacle);
	table_end_row(table, "tracepoint");
}

enum {
	S_MODULE, S_FILE, S_LINE, S_FUNCTION, S_ON, S_CHOSEN, S_SILENCED, S_SWITCH, S_DMESG,
	S_CHANNEL, S_LEVEL, S_GROUPS, S_KIND, S_SUPPRESSED, S_OBSTACLE, S_FORMAT, S_COLUMNS
};

static const struct listing site_listing = {
	.columns = (const struct column[]){
		[S_MODULE] = { .title = "MODULE", .key = "module" },
		[S_FILE] = { .title = "FILE", .key = "file" },
		[S_LINE] = { .key = "line" },
		[S_FUNCTION] = { .title = "FUNCTION", .key = "function" },
		[S_ON] = { .title = "STATE", .key = "on" },
		[S_CHOSEN] = { .key = "chosen" },
		[S_SILENCED] = { .key = "silenced" },
		[S_SWITCH] = { .title = "SWITCH", .optional = true },
		[S_DMESG] = { .title = "DMESG", .key = "dmesg" },
		[S_CHANNEL] = { .title = "CHANNEL", .key = "channel", .optional = true },
		[S_LEVEL] = { .title = "LEVEL", .key = "level", .optional = true },
		[S_GROUPS] = { .title = "GROUPS", .key = "groups", .optional = true },
		[S_KIND] = { .title = "KIND", .key = "kind", .optional = true },
		[S_SUPPRESSED] = { .title = "SUPPRESSED", .key = "suppressed", .numeric = true,
				   .optional = true },
		[S_OBSTACLE] = { .title = "OBSTACLE", .key = "obstacle", .optional = true },
		[S_FORMAT] = { .title = "FORMAT", .key = "format" },
	},
	.nr_columns = S_COLUMNS,
};

static void set_drivers_site(struct table *table, const struct candidate *candidate)
{
	const struct tchan_candidate *is = &candidate->is;

	table_set_bool(table, S_SILENCED, candidate->silenced);
	table_set_text(table, S_SWITCH, "%s", candidate->chosen ? "on" :
					      candidate->silenced ? "off" : "");
	table_set_optional(table, S_CHANNEL, is->channel);
	table_set_optional(table, S_LEVEL, is->level ? tchan_level_name(is->level) : NULL);
	table_set_optional(table, S_GROUPS, is->groups);
	table_set_string(table, S_KIND, is->type);
	table_set_number(table, S_SUPPRESSED, is->suppressed);
	if (!is->suppressed)
		table_set_text(table, S_SUPPRESSED, "%s", "");
}

static void add_site(struct table *table, const struct candidate *candidate)
{
	const struct tchan_candidate *is = &candidate->is;

	table_set_optional(table, S_MODULE, is->module);
	table_set_optional(table, S_FILE, is->file);
	table_set_json(table, S_LINE, NULL);
	if (is->line) {
		table_set_number(table, S_LINE, is->line);
		table_set_text(table, S_FILE, "%s:%u", is->file ?: "", is->line);
	}
	table_set_optional(table, S_FUNCTION, is->function);
	set_flag(table, S_ON, is->on, "on", state_when_off(candidate));
	table_set_bool(table, S_CHOSEN, candidate->chosen);
	set_flag(table, S_DMESG, is->printed, "on", "off");
	table_set_optional(table, S_OBSTACLE, is->obstacle);
	table_set_optional(table, S_FORMAT, is->format);
	if (is->type)
		set_drivers_site(table, candidate);
	table_end_row(table, is->type ? "call_site" : "debug_site");
}

static bool waits_within(const struct choice *choice, const struct choice *pattern)
{
	return choice->waiting && choice->kind == pattern->kind &&
	       (tchan_selector_covers(&pattern->selector, &choice->selector) ||
		tchan_selector_covers(&choice->selector, &pattern->selector));
}

/* A pattern that matches nothing is a mistake, unless a choice waits for what it names. */
static void check_patterns(const struct choices *patterns, const struct candidates *matches,
			   const struct choices *in_force)
{
	for (size_t i = 0; i < patterns->count; i++) {
		const struct choice *pattern = &patterns->items[i];
		bool known = !strcmp(choice_pattern(pattern).text, "*") ||
			     choice_has_match(pattern, matches);

		for (size_t j = 0; j < in_force->count; j++)
			known |= waits_within(&in_force->items[j], pattern);
		if (!known)
			fail("no %s of the kernel or a loaded module matches '%s'%s",
			     candidate_noun(pattern->kind, 1), choice_pattern(pattern).text,
			     hint_for(pattern).text);
	}
}

static void note_waiting(const struct choices *patterns, const struct choices *in_force,
			 bool optional_too)
{
	for (size_t i = 0; i < in_force->count; i++) {
		const struct choice *choice = &in_force->items[i];
		bool wanted = false;

		for (size_t j = 0; j < patterns->count; j++)
			wanted |= waits_within(choice, &patterns->items[j]);
		if (wanted && (optional_too || !choice->optional))
			note("'%s' is chosen, and waits for a module to load",
			     choice_pattern(choice).text);
	}
}

void listing_of_candidates(const struct choices *patterns, bool only_chosen, bool json)
{
	const bool events = patterns->items->kind == TCHAN_CHOOSE_EVENTS;
	struct candidates matches = candidates_of_kernel(patterns);
	struct choices in_force = choices_of_kernel();
	struct table *table;

	if (!patterns->items->optional)
		check_patterns(patterns, &matches, &in_force);
	table = table_new(events ? &tracepoint_listing : &site_listing, json);
	for (size_t i = 0; i < matches.count; i++)
		if (!only_chosen || matches.items[i].chosen || matches.items[i].is.on)
			(events ? add_tracepoint : add_site)(table, &matches.items[i]);
	table_finish(table);
	output_flush();
	note_waiting(patterns, &in_force, !matches.count);
	choices_free(&in_force);
	candidates_free(&matches);
}

enum {
	C_COMMAND, C_PATTERN, C_SWITCH, C_WAITING, C_OPTIONAL, C_STACK, C_FILTER, C_FILE, C_COLUMNS
};

static const struct listing choice_listing = {
	.columns = (const struct column[]){
		[C_COMMAND] = { .key = "command" },
		[C_PATTERN] = { .title = "PATTERN", .key = "pattern" },
		[C_SWITCH] = { .title = "SWITCH", .key = "switch" },
		[C_WAITING] = { .title = "WAITING", .key = "waiting", .optional = true },
		[C_OPTIONAL] = { .key = "optional" },
		[C_STACK] = { .title = "STACK", .key = "stack", .optional = true },
		[C_FILTER] = { .title = "FILTER", .key = "filter", .optional = true },
		[C_FILE] = { .title = "FROM", .key = "file", .optional = true },
	},
	.nr_columns = C_COLUMNS,
};

void listing_of_choices(enum tchan_choice_kind kind, bool json)
{
	struct choices choices = choices_of_kernel();
	struct table *table = table_new(&choice_listing, json);

	for (const struct choice *at = choices.items; at < choices.items + choices.count; at++) {
		if (at->kind != kind)
			continue;
		table_set_string(table, C_COMMAND, choice_command(kind));
		table_set_string(table, C_PATTERN, choice_pattern(at).text);
		table_set_string(table, C_SWITCH, at->to == TCHAN_SWITCH_ON ? "on" :
						  at->to == TCHAN_SWITCH_OFF ? "off" : "reset");
		set_flag(table, C_WAITING, at->waiting, "yes", "");
		table_set_bool(table, C_OPTIONAL, at->optional);
		set_flag(table, C_STACK, at->stack, "yes", "");
		table_set_optional(table, C_FILTER, at->filter);
		table_set_optional(table, C_FILE, at->path);
		table_end_row(table, "choice");
	}
	table_finish(table);
	choices_free(&choices);
}
