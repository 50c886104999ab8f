/* SPDX-License-Identifier: GPL-2.0 */
/* Choices of tracepoints and sites, and the candidates that they match. */
#ifndef TRACECTL_CHOICES_H
#define TRACECTL_CHOICES_H

#include "lib/match/selector.h"

struct nl_msg;

/**
 * struct choice - what is to be done with some tracepoints or sites
 * @kind: which of the two
 * @selector: those that are meant
 * @to: what is done with them
 * @filter: they are recorded only when this holds, unless it is NULL
 * @stack: each record gets a stack
 * @optional: it is no mistake if nothing matches
 * @waiting: in the module's list, it switches on and nothing matches it now
 * @path: its settings file, or NULL
 * @line: its line there, if that is known
 */
struct choice {
	enum tchan_choice_kind kind;
	struct tchan_selector selector;
	enum tchan_switch to;
	const char *filter;
	bool stack;
	bool optional;
	bool waiting;
	const char *path;
	unsigned int line;
};

struct choices {
	struct choice *items;
	size_t count;
};

/* Fails beyond TCHAN_MAX_CHOICES. The strings are not copied. */
void choices_add(struct choices *choices, const struct choice *choice);

/* These list the choices that are in force, from the oldest on. The first returns 0 or -errno. */
int choices_try_kernel(struct choices *choices);
struct choices choices_of_kernel(void);

/* Frees such a list, with its strings. */
void choices_free(struct choices *choices);

/* Returns false if @request has no room for it. */
bool choice_put(struct nl_msg *request, int type, const struct choice *choice);

struct choice_text {
	char text[TCHAN_NR_CRITERIA * (TCHAN_CRITERION_MAX + 16) + 32];
};

/* The selector as the command's arguments, such as "block:*" or "--module e1000e". */
struct choice_text choice_pattern(const struct choice *choice);

/* "events" or "sites" */
const char *choice_command(enum tchan_choice_kind kind);

/* What candidates of @kind are called when there are @count of them. */
const char *candidate_noun(enum tchan_choice_kind kind, size_t count);

/**
 * struct candidate - a tracepoint or site of the running kernel
 * @is: what and where it is, and its state
 * @chosen: the choices want it on
 * @silenced: they want it off
 * @filter: that of its choice, or NULL
 * @stack: its choice asks for stacks
 */
struct candidate {
	struct tchan_candidate is;
	bool chosen;
	bool silenced;
	const char *filter;
	bool stack;
};

struct candidates {
	struct candidate *items;
	size_t count;
};

/* Lists those that any of @choices matches, sorted. Returns 0 or -errno. */
int candidates_try_kernel(const struct choices *choices, struct candidates *candidates);
struct candidates candidates_of_kernel(const struct choices *choices);
void candidates_free(struct candidates *candidates);

bool choice_matches(const struct choice *choice, const struct candidate *candidate);
bool choice_has_match(const struct choice *choice, const struct candidates *candidates);

#endif /* TRACECTL_CHOICES_H */
