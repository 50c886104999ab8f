/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A choice switches the tracepoints or the debug sites that match it, also those of modules that
 * load later. The choices form a list, and for each candidate the last one that matches decides.
 */
#ifndef _TCHAN_CHOICE_H
#define _TCHAN_CHOICE_H

#include <linux/list.h>
#include <linux/mutex.h>

#include "lib/text/text.h"

enum tchan_choice_kind {
	TCHAN_CHOOSE_EVENTS,
	TCHAN_CHOOSE_SITES,
};

/**
 * struct tchan_candidate - a tracepoint or a site, as choices and listings see it
 * @module: the module that has it. For built-in code, a site's KBUILD_MODNAME, or NULL.
 * @system: of a tracepoint
 * @name: of a tracepoint
 * @file: of a site, or NULL if that is not known
 * @function: of a site, or NULL
 * @format: of a site, or NULL
 * @line: of a site, or 0
 * @on: it is being recorded
 * @printed: the administrator has the site on for the kernel log
 * @obstacle: why it cannot be recorded, or NULL
 */
struct tchan_candidate {
	const char *module;
	const char *system;
	const char *name;
	const char *file;
	const char *function;
	const char *format;
	unsigned int line;
	bool on;
	bool printed;
	const char *obstacle;
};

/**
 * struct tchan_verdict - what the choices ask of a candidate
 * @on: it is to be recorded
 * @stack: with a stack
 * @filter: only when this expression holds, unless it is NULL. It is valid under the lock.
 */
struct tchan_verdict {
	bool on;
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
 * @link: private
 */
struct tchan_chooser {
	enum tchan_choice_kind kind;
	int (*walk)(tchan_candidate_fn visit, void *data);
	int (*check)(const struct tchan_candidate *candidate, const char *filter,
		     struct tchan_text *why);
	void (*follow)(void);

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

#endif /* _TCHAN_CHOICE_H */
