/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The triggers that are in force. The list changes under both tchan_choices_lock and
 * tchan_channels_lock, so either is enough to walk it.
 *
 * Each trigger has a slot, and with it a trait (see channel/gate.h). Every site starts with all of
 * those traits, and loses one when its first record shows that it can never match that trigger.
 * From then on the site takes the fast path again.
 */
#ifndef _TCHAN_TRIGGER_LIST_H
#define _TCHAN_TRIGGER_LIST_H

#include "apply.h"
#include "trigger.h"

extern struct list_head tchan_triggers;

/* For writers, with preemption off. A slot is NULL while it is free. */
extern struct tchan_trigger __rcu *tchan_trigger_slots[TCHAN_MAX_TRIGGERS];

/*
 * The two steps of a request, under tchan_choices_lock. The first changes nothing. After it has
 * succeeded, the second cannot fail. A trigger that is there already stays, with its id and counts.
 */
int tchan_triggers_check(struct tchan_apply *apply);
void tchan_triggers_commit(struct tchan_apply *apply);

/* Removes one trigger, or all of them if @id is 0. Returns 0 or -ENOENT. */
int tchan_triggers_remove(u32 id);

/* Gives a channel that registers its triggers. Under tchan_channels_lock, as is the next. */
void tchan_triggers_welcome(struct tchan_core *core);

/* Whether no registered channel has this trigger. */
bool tchan_trigger_is_waiting(const struct tchan_trigger *trigger);

/* Returns whether @trigger may keep another lead-up now. Any context, with preemption off. */
bool tchan_trigger_take_allowance(struct tchan_trigger *trigger);

bool tchan_trigger_exists(u32 id);

/* Counts a lead-up that could not be kept, if that trigger is still there. */
void tchan_trigger_count_missed(u32 id);

void tchan_triggers_exit(void);

#endif /* _TCHAN_TRIGGER_LIST_H */
