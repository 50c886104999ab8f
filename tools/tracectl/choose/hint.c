// SPDX-License-Identifier: GPL-2.0
/* Finds the part of a pattern that matches nothing, and the nearest name that the kernel has. */
#include <stdio.h>

#include "util/message.h"
#include "util/suggest.h"
#include "hint.h"

/* One command may ask about many patterns, so the list is fetched once, and is kept. */
static const struct candidates *all_of(enum tchan_choice_kind kind)
{
	static struct candidates lists[TCHAN_CHOOSE_SITES + 1];

	if (!lists[kind].count)
		lists[kind] = candidates_of_kernel(&(struct choices){
			&(struct choice){ .kind = kind }, 1 });
	return &lists[kind];
}

static const struct tchan_candidate *first_match(const struct candidates *all,
						 const struct tchan_selector *selector)
{
	for (size_t i = 0; all->items && i < all->count; i++)
		if (tchan_selector_matches(selector, &all->items[i].is))
			return &all->items[i].is;
	return NULL;
}

static void offer(struct suggestion *suggestion, const struct tchan_candidate *candidate,
		  enum tchan_criterion criterion)
{
	const char *const names[TCHAN_NR_CRITERIA] = {
		[TCHAN_BY_EITHER] = candidate->name,
		[TCHAN_BY_SYSTEM] = candidate->system,
		[TCHAN_BY_NAME] = candidate->name,
		[TCHAN_BY_MODULE] = candidate->module,
		[TCHAN_BY_FUNCTION] = candidate->function,
		[TCHAN_BY_FILE] = candidate->file ? basename(candidate->file) : NULL,
	};

	if (criterion == TCHAN_BY_EITHER && candidate->system)
		suggestion_offer(suggestion, candidate->system);
	if (names[criterion])
		suggestion_offer(suggestion, names[criterion]);
}

/* Only the candidates that @so_far matches are offered. */
static struct hint nearest_name(const struct candidates *all, const struct tchan_selector *so_far,
				enum tchan_criterion criterion, const char *glob)
{
	const char *name = criterion == TCHAN_BY_FILE ? basename(glob) : glob;
	char *typed = need(strndup(name, strcspn(name, "*")));
	struct suggestion suggestion = { .typed = typed };
	struct hint hint = {};

	for (size_t i = 0; *typed && i < all->count; i++)
		if (tchan_selector_matches(so_far, &all->items[i].is))
			offer(&suggestion, &all->items[i].is, criterion);
	if (suggestion.best)
		snprintf(hint.text, sizeof(hint.text), "; did you mean '%s'?", suggestion.best);
	free(typed);
	return hint;
}

static struct hint nearest_line(const struct candidates *all, const struct tchan_selector *so_far,
				unsigned int wanted)
{
	unsigned int least = ~0U;
	struct hint hint = {};

	for (size_t i = 0; i < all->count; i++) {
		const struct tchan_candidate *site = &all->items[i].is;
		const unsigned int distance = site->line > wanted ? site->line - wanted :
								    wanted - site->line;

		if (!site->line || distance >= least || !tchan_selector_matches(so_far, site))
			continue;
		least = distance;
		snprintf(hint.text, sizeof(hint.text), "; the nearest site is at line %u",
			 site->line);
	}
	return hint;
}

struct hint hint_for(const struct choice *choice)
{
	const struct candidates *all = all_of(choice->kind);
	const char *const *by = choice->selector.by;
	struct tchan_selector so_far = {};
	const struct tchan_candidate *namesake;
	struct hint hint = {};

	/* The name may be right, and the system wrong. */
	if (by[TCHAN_BY_NAME] && !strchr(by[TCHAN_BY_NAME], '*')) {
		namesake = first_match(all, &(struct tchan_selector){
			.by[TCHAN_BY_NAME] = by[TCHAN_BY_NAME] });
		if (namesake) {
			snprintf(hint.text, sizeof(hint.text), "; did you mean '%s:%s'?",
				 namesake->system, namesake->name);
			return hint;
		}
	}
	for (int i = 0; i < TCHAN_NR_CRITERIA; i++) {
		struct tchan_selector further = so_far;

		further.by[i] = by[i];
		if (by[i] && !first_match(all, &further))
			return nearest_name(all, &so_far, i, by[i]);
		so_far = further;
	}
	return nearest_line(all, &so_far, choice->selector.first_line);
}
