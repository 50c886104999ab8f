/* SPDX-License-Identifier: GPL-2.0 */
/* A trigger watches the records of some channels, and acts on those that match it. */
#ifndef _TCHAN_TRIGGER_H
#define _TCHAN_TRIGGER_H

#include "channel/core.h"
#include "lib/match/condition.h"

/**
 * struct tchan_trigger_spec - a trigger as a user states it. A record has to match all of it.
 * @origin: the name of its settings file, or NULL if a user has made it
 * @pattern: its channels, as for tchan_channel_matches()
 * @groups: a mask as text, or NULL
 * @level: the least grave one that matches, or 0
 * @match: a phrase in the message, or NULL
 * @where: the conditions
 * @nr_conditions: how many there are
 * @action: what it does
 * @after_ns: how long after the record it does that
 */
struct tchan_trigger_spec {
	const char *origin;
	const char *pattern;
	const char *groups;
	enum tchan_level level;
	const char *match;
	const char *where[TCHAN_MAX_CONDITIONS];
	unsigned int nr_conditions;
	enum tchan_action action;
	u64 after_ns;
};

/**
 * struct tchan_trigger - a trigger, and what it has done
 * @link: in tchan_triggers, by rising @id
 * @spec: it owns these strings
 * @rule: @spec as the arguments of "tracectl trigger add"
 * @conditions: parsed from @spec
 * @id: what users call it. It is never used again.
 * @slot: its place in tchan_trigger_slots
 * @any_groups: the bits that its groups have in any of its channels
 * @allowance: how often it may still fire before it has to rest
 * @aftermath_ns: records up to this time belong to its latest firing
 * @fired: how often it has
 * @missed: how often the lead-up could then not be kept
 * @resting: it does not look at records
 * @due: in jiffies, when its @allowance is restored; 0 while that is whole
 * @rest: in jiffies, how long its next rest will be
 * @leaving: a request that is being checked would remove it
 */
struct tchan_trigger {
	struct list_head link;
	struct tchan_trigger_spec spec;
	const char *rule;
	struct tchan_condition conditions[TCHAN_MAX_CONDITIONS];
	u32 id;
	unsigned int slot;
	u64 any_groups;

	atomic_t allowance;
	atomic64_t aftermath_ns;
	atomic64_t fired;
	atomic64_t missed;

	bool resting;
	u64 due;
	unsigned long rest;
	bool leaving;
};

/* Returns a trigger that is in no list; or an error, with any cause appended to @why. */
struct tchan_trigger *tchan_trigger_new(const struct tchan_trigger_spec *spec,
					struct tchan_text *why);
void tchan_triggers_free(struct list_head *triggers);

/*
 * Sets @groups to the bits that @trigger is about in @core, or to 0 for any record. Returns 0,
 * -ENOENT if its pattern does not match, or -EINVAL with the cause if @core lacks its groups.
 */
int tchan_trigger_resolve(const struct tchan_trigger *trigger, const struct tchan_core *core,
			  u64 *groups, struct tchan_text *why);

#endif /* _TCHAN_TRIGGER_H */
