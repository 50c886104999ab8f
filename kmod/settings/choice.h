/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A choice switches the tracepoints or the sites that match it, also those of modules that
 * load later. The choices form a list, and for each candidate the last one that matches decides.
 */
#ifndef _TCHAN_CHOICE_H
#define _TCHAN_CHOICE_H

#include <linux/list.h>
#include <linux/mutex.h>

#include "channel/site_table.h"
#include "lib/match/selector.h"
#include "lib/text/text.h"

/**
 * struct tchan_verdict - what the choices ask of a candidate
 * @on: it is to be recorded
 * @off: it is not to be, whatever its channel's settings are
 * @stack: with a stack
 * @filter: only when this expression holds, unless it is NULL. It is valid under the lock.
 */
struct tchan_verdict {
	bool on;
	bool off;
	bool stack;
	const char *filter;
};

typedef int (*tchan_candidate_fn)(const struct tchan_candidate *candidate, void *data);

/**
 * struct tchan_chooser - the code that has candidates. It is called under tchan_choices_lock.
 * @kind: of its candidates. Several choosers may have the same.
 * @walk: calls @visit for each candidate, in a steady order, until that returns other than 0.
 *	Returns that value, or an error if the candidates cannot be found.
 * @check: if set, called within @walk for a candidate that a new choice with a filter matches.
 *	Returns an error, with its cause in @why, if @filter does not fit that candidate.
 * @follow: called after the choices have changed, to act on each candidate's verdict. What it
 *	cannot switch on gets an obstacle.
 * @visit_sites: if set, calls @visit for each struct tchan_site that it has made and still uses
 * @link: private
 */
struct tchan_chooser {
	enum tchan_choice_kind kind;
	int (*walk)(tchan_candidate_fn visit, void *data);
	int (*check)(const struct tchan_candidate *candidate, const char *filter,
		     struct tchan_text *why);
	void (*follow)(void);
	void (*visit_sites)(tchan_site_fn visit, void *data);

	struct list_head link;
};

/* It is taken before tchan_channels_lock. A chooser takes it in its module notifier too. */
extern struct mutex tchan_choices_lock;

/* These take the lock. Once it is removed, none of a chooser's functions is running. */
void tchan_chooser_add(struct tchan_chooser *chooser);
void tchan_chooser_remove(struct tchan_chooser *chooser);

/* The following need the lock. */
struct tchan_verdict tchan_verdict_on(enum tchan_choice_kind kind,
				      const struct tchan_candidate *candidate);

/* Whether any choice of @kind switches something on. While none does, a chooser can rest. */
bool tchan_choices_want(enum tchan_choice_kind kind);

/* Calls the @walk of each chooser of @kind, until one returns other than 0. */
int tchan_candidates_walk(enum tchan_choice_kind kind, tchan_candidate_fn visit, void *data);

/**
 * struct tchan_choice - an entry of the list
 * @link: in tchan_choices, from the oldest on
 * @kind: what it is about
 * @selector: which of those it matches
 * @to: what it does to them
 * @filter: as in a verdict
 * @stack: as in a verdict
 * @optional: it is no mistake if nothing matches, or if @filter fits nothing
 * @origin: the name of its settings file, or NULL if a user has made it
 * @leaving: a request that is being checked would remove it
 * @strings: what the members point to
 */
struct tchan_choice {
	struct list_head link;
	enum tchan_choice_kind kind;
	struct tchan_selector selector;
	enum tchan_switch to;
	const char *filter;
	bool stack;
	bool optional;
	const char *origin;
	bool leaving;
	char strings[];
};

extern struct list_head tchan_choices;

/* Whether @choice switches on, and nothing matches it now. */
bool tchan_choice_is_waiting(const struct tchan_choice *choice);

/* Returns 0 unless @choice has matches, and its filter fits none of them. @why then says so. */
int tchan_choice_check_filter(const struct tchan_choice *choice, struct tchan_text *why);

/* Has the choosers act on the list. @kinds has a bit for each kind whose choices have changed. */
void tchan_choosers_follow(unsigned int kinds);

void tchan_choosers_visit_sites(tchan_site_fn visit, void *data);

#endif /* _TCHAN_CHOICE_H */
