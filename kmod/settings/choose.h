/* SPDX-License-Identifier: GPL-2.0 */
/* Changing the list of choices. These functions take tchan_choices_lock where they need it. */
#ifndef _TCHAN_CHOOSE_H
#define _TCHAN_CHOOSE_H

#include "apply.h"
#include "choice.h"

/*
 * Returns a copy of @draft that has its own strings, and is in no list; or an error, with any
 * cause appended to @why.
 */
struct tchan_choice *tchan_choice_new(const struct tchan_choice *draft, struct tchan_text *why);
void tchan_choices_free(struct list_head *choices);

/* Makes the request's choices and triggers, and applies its rules. All of it is done, or none. */
int tchan_choose_and_apply(struct tchan_apply *apply);

void tchan_choices_clear_waiting(void);
void tchan_choices_exit(void);

#endif /* _TCHAN_CHOOSE_H */
