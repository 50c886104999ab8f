/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A predicate is a filter in ftrace's syntax, compiled for the members of one tracepoint.
 * Documentation/tracectl.md has the grammar.
 */
#ifndef _TCHAN_LIB_PREDICATE_H
#define _TCHAN_LIB_PREDICATE_H

#include "lib/text/text.h"

struct tchan_predicate;

/**
 * struct tchan_occasion - what a filter can ask about besides the members
 * @pid: of the current task
 * @cpu: the number of this CPU
 * @comm: the task's name, up to any NUL. TCHAN_OCCASION_COMM bytes can be read.
 */
struct tchan_occasion {
	s32 pid;
	u32 cpu;
	const char *comm;
};

#define TCHAN_OCCASION_COMM	16

/*
 * @site is the terminated text of the tracepoint's site, with the descriptors of its members.
 * Returns 0, -ENOMEM, or -EINVAL with the cause appended to @why. It may sleep. The result points
 * into neither string, and the caller frees it with tchan_free().
 */
int tchan_predicate_compile(const char *filter, const char *site,
			    struct tchan_predicate **predicate, struct tchan_text *why);

/* Finds the mistakes that @filter has whatever the members will be. Returns as the above. */
int tchan_predicate_check(const char *filter, struct tchan_text *why);

/*
 * @payload has @size bytes, and is the entry as it is stored: without its first
 * TCHAN_ENTRY_HEADER bytes. A comparison with a member that lies outside it is false. Any context.
 */
bool tchan_predicate_matches(const struct tchan_predicate *predicate, const void *payload,
			     size_t size, const struct tchan_occasion *occasion);

#endif /* _TCHAN_LIB_PREDICATE_H */
