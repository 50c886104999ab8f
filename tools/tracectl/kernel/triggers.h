/* SPDX-License-Identifier: GPL-2.0 */
/* The module's triggers. They are added through rules.h. */
#ifndef TRACECTL_TRIGGERS_H
#define TRACECTL_TRIGGERS_H

#include "lib/text/platform.h"

struct nl_msg;

/**
 * struct trigger - what a record has to match, and what is then done
 * @pattern: its channels
 * @groups: a mask as text, or NULL
 * @level: the least grave one that matches, or 0
 * @match: a phrase in the message, or NULL
 * @where: the conditions
 * @nr_conditions: how many there are
 * @action: what it does
 * @after_ns: how long after the record it does that
 * @path: its settings file, or NULL
 * @line: its line there, if that is known
 * @id: this and the rest are only in the module's list
 * @fired: how often it has
 * @missed: how often the lead-up could then not be kept
 * @resting_ns: for how much longer it does not look at records
 * @waiting: no registered channel is for it
 * @unmet: a condition for which no site has a value, or NULL
 */
struct trigger {
	const char *pattern;
	const char *groups;
	enum tchan_level level;
	const char *match;
	const char *where[TCHAN_MAX_CONDITIONS];
	size_t nr_conditions;
	enum tchan_action action;
	u64 after_ns;
	const char *path;
	unsigned int line;
	u32 id;
	u64 fired;
	u64 missed;
	u64 resting_ns;
	bool waiting;
	const char *unmet;
};

struct triggers {
	struct trigger items[TCHAN_MAX_TRIGGERS];
	size_t count;
};

/* These list the triggers by rising id. The first returns 0 or -errno. */
int triggers_try_kernel(struct triggers *triggers);
struct triggers triggers_of_kernel(void);

/* Frees the strings of such a list. */
void triggers_free(struct triggers *triggers);

/* Returns false if @request has no room for it. */
bool trigger_put(struct nl_msg *request, const struct trigger *trigger);

/* An @id of 0 stands for all. */
void kernel_remove_trigger(u32 id);

#endif /* TRACECTL_TRIGGERS_H */
