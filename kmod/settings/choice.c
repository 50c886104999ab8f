// SPDX-License-Identifier: GPL-2.0
/* What the list of choices says, and the choosers that act on it. choose.c changes the list. */
#include <linux/sched.h>

#include "choice.h"

DEFINE_MUTEX(tchan_choices_lock);	/* see choice.h */
LIST_HEAD(tchan_choices);

static LIST_HEAD(choosers);

void tchan_chooser_add(struct tchan_chooser *chooser)
{
	mutex_lock(&tchan_choices_lock);
	list_add_tail(&chooser->link, &choosers);
	mutex_unlock(&tchan_choices_lock);
}

void tchan_chooser_remove(struct tchan_chooser *chooser)
{
	mutex_lock(&tchan_choices_lock);
	list_del(&chooser->link);
	mutex_unlock(&tchan_choices_lock);
}

struct tchan_verdict tchan_verdict_on(enum tchan_choice_kind kind,
				      const struct tchan_candidate *candidate)
{
	const struct tchan_choice *choice;

	lockdep_assert_held(&tchan_choices_lock);
	/* Choosers ask this for thousands of candidates in a row. */
	cond_resched();
	list_for_each_entry_reverse(choice, &tchan_choices, link)
		if (choice->kind == kind && tchan_selector_matches(&choice->selector, candidate))
			return (struct tchan_verdict){
				.on = choice->to == TCHAN_SWITCH_ON,
				.off = choice->to == TCHAN_SWITCH_OFF,
				.stack = choice->stack,
				.filter = choice->filter,
			};
	return (struct tchan_verdict){};
}

bool tchan_choices_want(enum tchan_choice_kind kind)
{
	const struct tchan_choice *choice;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(choice, &tchan_choices, link)
		if (choice->kind == kind && choice->to == TCHAN_SWITCH_ON)
			return true;
	return false;
}

int tchan_candidates_walk(enum tchan_choice_kind kind, tchan_candidate_fn visit, void *data)
{
	const struct tchan_chooser *chooser;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(chooser, &choosers, link) {
		const int result = chooser->kind == kind ? chooser->walk(visit, data) : 0;

		if (result)
			return result;
		cond_resched();
	}
	return 0;
}

static int stop_at_match(const struct tchan_candidate *candidate, void *selector)
{
	return tchan_selector_matches(selector, candidate);
}

bool tchan_choice_is_waiting(const struct tchan_choice *choice)
{
	struct tchan_selector selector = choice->selector;

	return choice->to == TCHAN_SWITCH_ON &&
	       !tchan_candidates_walk(choice->kind, stop_at_match, &selector);
}

/* A search for a candidate that a filter fits. @cause is why it did not fit the first one. */
struct fitting {
	const struct tchan_choice *choice;
	const struct tchan_chooser *chooser;
	unsigned int misfits;
	struct tchan_text cause;
};

static int stop_at_fit(const struct tchan_candidate *candidate, void *data)
{
	struct fitting *fitting = data;
	struct tchan_text unused = {};
	struct tchan_text *cause = fitting->misfits ? &unused : &fitting->cause;
	int err;

	if (!tchan_selector_matches(&fitting->choice->selector, candidate))
		return 0;
	tchan_text_string(cause, candidate->system ?: "");
	tchan_text_char(cause, ':');
	tchan_text_string(cause, candidate->name ?: "");
	tchan_text_string(cause, ": ");
	err = fitting->chooser->check(candidate, fitting->choice->filter, cause);
	if (!err || err == -ENOMEM)
		return err ?: 1;
	fitting->misfits++;
	cond_resched();
	return 0;
}

int tchan_choice_check_filter(const struct tchan_choice *choice, struct tchan_text *why)
{
	struct fitting fitting = { .choice = choice, .cause = *why };

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(fitting.chooser, &choosers, link) {
		int result = 0;

		if (choice->filter && fitting.chooser->kind == choice->kind &&
		    fitting.chooser->check)
			result = fitting.chooser->walk(stop_at_fit, &fitting);
		if (result)
			return min(result, 0);
	}
	if (!fitting.misfits)
		return 0;
	*why = fitting.cause;
	if (fitting.misfits > 1) {
		tchan_text_string(why, " (the filter fits none of the ");
		tchan_text_number(why, fitting.misfits, 0, ' ');
		tchan_text_string(why, " tracepoints that match)");
	}
	return -EINVAL;
}

void tchan_choosers_follow(unsigned int kinds)
{
	const struct tchan_chooser *chooser;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(chooser, &choosers, link)
		if (kinds & BIT(chooser->kind))
			chooser->follow();
}

void tchan_choosers_visit_sites(tchan_site_fn visit, void *data)
{
	const struct tchan_chooser *chooser;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(chooser, &choosers, link)
		if (chooser->visit_sites)
			chooser->visit_sites(visit, data);
}
