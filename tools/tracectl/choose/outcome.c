// SPDX-License-Identifier: GPL-2.0
/* Makes choices, and then asks the kernel what is on, and why the rest is not. */
#include "kernel/rules.h"
#include "util/message.h"
#include "util/output.h"
#include "hint.h"
#include "outcome.h"

#define MAX_OBSTACLES_NAMED	12

/* Of some matches, those that are on, and those that are chosen but are not on. */
struct tally {
	size_t on;
	size_t blocked;
};

/* Changing takes other rights than reading. Without the second, there is nothing to tell. */
static bool list_if_readable(const struct choices *choices, struct candidates *candidates)
{
	const int err = candidates_try_kernel(choices, candidates);

	if (err == -EPERM || err == -EACCES)
		return false;
	if (err)
		*candidates = candidates_of_kernel(choices);
	return true;
}

static bool any_matches(const struct choices *choices, const struct candidate *candidate)
{
	for (size_t i = 0; i < choices->count; i++)
		if (choice_matches(&choices->items[i], candidate))
			return true;
	return false;
}

static void note_unmatched(const struct choices *choices, const struct candidates *candidates)
{
	for (const struct choice *at = choices->items; at < choices->items + choices->count; at++)
		if (!at->optional && !choice_has_match(at, candidates))
			note("no %s matches '%s'%s%s", candidate_noun(at->kind, 1),
			     choice_pattern(at).text,
			     at->to == TCHAN_SWITCH_ON ?
			     " yet, so it waits for a module to load" : "",
			     hint_for(at).text);
}

static void note_obstacle(const struct tchan_candidate *is)
{
	const char *cause = is->obstacle ?: "the cause is unknown";

	if (is->name)
		note("%s:%s is not recorded: %s", is->system, is->name, cause);
	else if (is->file)
		note("%s:%u is not recorded: %s", is->file, is->line, cause);
	else
		note("a site of %s is not recorded: %s", is->module ?: "the kernel", cause);
}

/* It names the blocked ones as it counts. */
static struct tally tally_of(const struct choices *choices, const struct candidates *candidates)
{
	struct tally tally = {};

	for (size_t i = 0; i < candidates->count; i++) {
		const struct candidate *candidate = &candidates->items[i];

		if (!any_matches(choices, candidate))
			continue;
		tally.on += candidate->is.on;
		if (candidate->chosen && !candidate->is.on && tally.blocked++ < MAX_OBSTACLES_NAMED)
			note_obstacle(&candidate->is);
	}
	if (tally.blocked > MAX_OBSTACLES_NAMED)
		note("%zu more are not recorded; 'tracectl %s' lists them with the causes",
		     tally.blocked - MAX_OBSTACLES_NAMED, choice_command(choices->items->kind));
	return tally;
}

/* The choices of one command or line share their kind, their switch and their options. */
static bool note_failure(const struct choice *choice, struct tally tally)
{
	if (tally.on || !tally.blocked || choice->optional)
		return false;
	note("no %s that matches could be switched on", candidate_noun(choice->kind, 1));
	return true;
}

static void send_all(const struct choices *choices)
{
	struct rules *rules = rules_new();

	for (size_t i = 0; i < choices->count; i++)
		rules_add_choice(rules, &choices->items[i]);
	rules_send(rules, false);
	rules_free(rules);
}

static size_t count_on(const struct candidates *candidates)
{
	size_t count = 0;

	for (size_t i = 0; i < candidates->count; i++)
		count += candidates->items[i].is.on;
	return count;
}

static void tell_switched_on(const struct choices *choices, size_t were_on, bool quiet)
{
	struct candidates after = candidates_of_kernel(choices);
	struct tally tally;

	note_unmatched(choices, &after);
	tally = tally_of(choices, &after);
	if (note_failure(choices->items, tally))
		exit(EXIT_FAILURE);
	if (!quiet && after.count) {
		output_printf("%zu %s on", tally.on,
			      candidate_noun(choices->items->kind, tally.on));
		if (were_on && !tally.blocked)
			output_printf(" (%zu already)", were_on);
		if (tally.blocked)
			output_printf(", and %zu not", tally.blocked);
		output_printf("\n");
	}
	candidates_free(&after);
}

static size_t count_waiting(void)
{
	struct choices choices = choices_of_kernel();
	size_t count = 0;

	for (size_t i = 0; i < choices.count; i++)
		count += choices.items[i].waiting;
	choices_free(&choices);
	return count;
}

/* Counts the sites of drivers that have a switch of their own, and so ignore their channel. */
static size_t count_switched(const struct candidates *candidates, bool only_on)
{
	size_t count = 0;

	for (const struct candidate *at = candidates->items;
	     at < candidates->items + candidates->count; at++)
		count += at->is.type && (only_on ? at->is.on : at->chosen || at->silenced);
	return count;
}

static void tell_switched_off(const struct choice *choice, const struct candidates *before)
{
	const bool reset = choice->to == TCHAN_SWITCH_RESET;
	const size_t released = reset ? count_switched(before, false) : 0;
	const size_t off = count_on(before) - (reset ? count_switched(before, true) : 0);

	if (off || !released)
		output_printf("%zu %s switched off%s", off, candidate_noun(choice->kind, off),
			      released ? ", and " : "");
	if (released)
		output_printf(released == 1 ? "%zu site follows its channel again" :
					      "%zu sites follow their channels again", released);
}

static void switch_off(const struct choices *choices, const struct candidates *before, bool quiet)
{
	const size_t were_waiting = count_waiting();
	size_t waiting;

	send_all(choices);
	waiting = count_waiting();
	if (waiting >= were_waiting)
		note_unmatched(choices, before);
	if (quiet)
		return;
	tell_switched_off(choices->items, before);
	if (waiting < were_waiting)
		output_printf(", and %zu waiting %s taken back", were_waiting - waiting,
			      were_waiting - waiting == 1 ? "choice" : "choices");
	output_printf("\n");
}

void choices_make(const struct choices *choices, bool quiet)
{
	struct candidates before;

	if (!list_if_readable(choices, &before)) {
		send_all(choices);
		note("the choice is made, but what it matches cannot be read here");
	} else if (choices->items->to == TCHAN_SWITCH_ON) {
		send_all(choices);
		tell_switched_on(choices, count_on(&before), quiet);
	} else {
		switch_off(choices, &before, quiet);
	}
	candidates_free(&before);
}

/* Returns the choices of the line that starts at @first. */
static struct choices line_at(const struct choices *choices, size_t first)
{
	struct choices line = { choices->items + first, 1 };

	while (first + line.count < choices->count &&
	       line.items[line.count].path == line.items->path &&
	       line.items[line.count].line == line.items->line)
		line.count++;
	return line;
}

void choices_review(const struct choices *choices, bool applied)
{
	struct candidates candidates;
	bool failed = false;

	if (!choices->count || !list_if_readable(choices, &candidates))
		return;
	for (size_t first = 0; first < choices->count;) {
		const struct choices line = line_at(choices, first);

		first += line.count;
		if (line.items->to != TCHAN_SWITCH_ON)
			continue;
		message_set_place(line.items->path, line.items->line);
		note_unmatched(&line, &candidates);
		if (applied)
			failed |= note_failure(line.items, tally_of(&line, &candidates));
	}
	message_set_place(NULL, 0);
	candidates_free(&candidates);
	if (failed)
		fail("the rest of the settings were made");
}
