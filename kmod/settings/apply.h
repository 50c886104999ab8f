/* SPDX-License-Identifier: GPL-2.0 */
/* Replacing the rules of some settings files. All of it is done, or none. */
#ifndef _TCHAN_APPLY_H
#define _TCHAN_APPLY_H

#include "rule.h"

struct tchan_choice;
struct tchan_trigger;

/**
 * struct tchan_apply - a request, and why it was refused
 * @rules: the new rules, in their order. The caller frees those that are left here afterwards.
 * @choices: the same for the new choices, which only tchan_choose_and_apply() looks at
 * @triggers: as @choices
 * @replaces: returns whether the request takes back what @file holds at present
 * @only_check: nothing is to change
 * @why: gets the cause of a refusal
 * @blame: the one of @rules that caused it, or NULL
 * @blamed_choice: the one of @choices that caused it, or NULL
 * @blamed_trigger: the one of @triggers that caused it, or NULL
 * @trigger_id: gets the id of the last of @triggers that is not from a file
 */
struct tchan_apply {
	struct list_head rules;
	struct list_head choices;
	struct list_head triggers;
	bool (*replaces)(const struct tchan_apply *apply, const char *file);
	bool only_check;
	struct tchan_text why;
	const struct tchan_rule *blame;
	const struct tchan_choice *blamed_choice;
	const struct tchan_trigger *blamed_trigger;
	u32 trigger_id;
};

int tchan_apply(struct tchan_apply *apply);

#endif /* _TCHAN_APPLY_H */
