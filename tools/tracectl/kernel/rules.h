/* SPDX-License-Identifier: GPL-2.0 */
/* The settings of files, which the module takes in one request: all of them, or none. */
#ifndef TRACECTL_RULES_H
#define TRACECTL_RULES_H

#include "choices.h"
#include "triggers.h"

struct rules;

struct rules *rules_new(void);

/*
 * The module is to take back the rules that it has under the name @file, and to keep those that
 * are added from here on under that name. A name that ends with a slash takes back all below it.
 */
void rules_begin_file(struct rules *rules, const char *file);

/**
 * struct rule - one setting
 * @path: its file, as messages name it
 * @line: its line there
 * @pattern: the channels that it is for, or NULL for the recorder
 * @name: the setting's file in sysfs
 * @value: what would be written to that file
 */
struct rule {
	const char *path;
	unsigned int line;
	const char *pattern;
	const char *name;
	const char *value;
};

/* Only @rule->path and @rule->pattern have to outlast the call. */
void rules_add(struct rules *rules, const struct rule *rule);

/* One that is added before any file is the user's own. Its strings have to outlast @rules. */
void rules_add_choice(struct rules *rules, const struct choice *choice);
void rules_add_trigger(struct rules *rules, const struct trigger *trigger);

const struct choices *rules_choices(const struct rules *rules);

/*
 * Sends @rules, or fails with the line that is to blame. It notes each line whose
 * channel is not known yet, since the name may be a slip. Returns the id of the user's
 * own last trigger, or 0.
 */
u32 rules_send(struct rules *rules, bool only_check);
void rules_free(struct rules *rules);

#endif /* TRACECTL_RULES_H */
