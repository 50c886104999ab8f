/* SPDX-License-Identifier: GPL-2.0 */
/* A selector says which tracepoints or debug sites are meant. */
#ifndef _TCHAN_LIB_SELECTOR_H
#define _TCHAN_LIB_SELECTOR_H

#include "lib/text/platform.h"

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
 * @type: for a driver's own call site, what it records, such as "log"; otherwise NULL
 * @channel: of such a site, or NULL if that is not known
 * @groups: its groups, or NULL if they are not constant
 * @level: its level, or 0 if that is not constant
 * @suppressed: its calls that a limit has kept from being recorded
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
	const char *type;
	const char *channel;
	const char *groups;
	unsigned int level;
	u64 suppressed;
};

/* All but the last are globs. They are in the order of their TCHAN_A_CHOICE_* attributes. */
enum tchan_criterion {
	TCHAN_BY_EITHER,	/* a tracepoint's system or its name */
	TCHAN_BY_SYSTEM,
	TCHAN_BY_NAME,
	TCHAN_BY_MODULE,
	TCHAN_BY_FUNCTION,
	TCHAN_BY_FILE,		/* the whole path, or what follows any of its slashes */
	TCHAN_BY_FORMAT,	/* any part of it */
	TCHAN_NR_CRITERIA,
};

/**
 * struct tchan_selector - what a candidate must have, in any letter case
 * @by: each criterion, or NULL for one that does not count
 * @first_line: the least line number
 * @last_line: the greatest one, or 0 if the line does not count
 */
struct tchan_selector {
	const char *by[TCHAN_NR_CRITERIA];
	u32 first_line;
	u32 last_line;
};

bool tchan_selector_matches(const struct tchan_selector *selector,
			    const struct tchan_candidate *candidate);

/* Whether @wide matches all that @narrow could ever match. In doubt, it returns false. */
bool tchan_selector_covers(const struct tchan_selector *wide, const struct tchan_selector *narrow);

/* Whether a candidate could ever match both. In doubt, it returns true. */
bool tchan_selectors_overlap(const struct tchan_selector *a, const struct tchan_selector *b);

#endif /* _TCHAN_LIB_SELECTOR_H */
