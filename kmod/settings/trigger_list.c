// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/stringify.h>

#include "base/defer.h"
#include "base/klog.h"
#include "base/trouble.h"
#include "channel/gate.h"
#include "choice.h"
#include "trigger_list.h"

/*
 * A trigger that fires BURST times in one PERIOD rests, and meanwhile costs nothing. If it does so
 * again as soon as it has woken, it rests for twice as long.
 */
#define BURST		5
#define PERIOD		(60UL * HZ)
#define MAX_REST	(3600UL * HZ)

#define TOO_MANY	"with those made before, this is more than " \
			__stringify(TCHAN_MAX_TRIGGERS) " triggers; see tracectl trigger list"

LIST_HEAD(tchan_triggers);
struct tchan_trigger __rcu *tchan_trigger_slots[TCHAN_MAX_TRIGGERS];

static unsigned long trait_of(const struct tchan_trigger *trigger)
{
	return TCHAN_TRIGGER_TRAIT(trigger->slot);
}

/* Makes the channels follow a change of which triggers there are, or of which are awake. */
static void route_channels(void)
{
	const struct tchan_trigger *trigger;
	unsigned long all = 0, awake = 0;
	struct tchan_core *core;

	lockdep_assert_held(&tchan_channels_lock);
	list_for_each_entry(trigger, &tchan_triggers, link) {
		all |= trait_of(trigger);
		awake |= trigger->resting ? 0 : trait_of(trigger);
	}
	WRITE_ONCE(tchan_awake_triggers, awake);
	tchan_for_each_channel(core) {
		WRITE_ONCE(core->triggers, core->triggers & all);
		tchan_gates_route(core);
	}
}

/* Has a site judged anew by the triggers with these @traits. No writer may be using them. */
static void reopen_case(struct tchan_site *site, void *traits)
{
	unsigned int bit;

	for_each_set_bit(bit, traits, BITS_PER_LONG) {
		clear_bit(bit, &site->suspects);
		set_bit(bit, &site->traits);
	}
}

/* A driver's site may be called with several channels, in which one group has different bits. */
static void add_groups(struct tchan_trigger *trigger, u64 groups)
{
	const u64 before = trigger->any_groups;
	unsigned long trait = trait_of(trigger);

	WRITE_ONCE(trigger->any_groups, before | groups);
	if (!before || !(groups & ~before))
		return;
	synchronize_rcu();
	tchan_site_tables_visit(reopen_case, &trait);
}

static void arm(struct tchan_trigger *trigger, struct tchan_core *core)
{
	static char cause[TCHAN_WHY_SIZE];
	struct tchan_text why = TCHAN_TEXT(cause);
	u64 groups;
	const int err = tchan_trigger_resolve(trigger, core, &groups, &why);

	lockdep_assert_held(&tchan_channels_lock);
	/* A glob is meant only for the channels that have its groups. */
	if (err == -EINVAL && !strcmp(trigger->spec.pattern, core->name))
		tchan_trouble("trigger %u: %.*s", trigger->id, (int)why.length, cause);
	if (err)
		return;
	add_groups(trigger, groups);
	WRITE_ONCE(core->trigger_groups[trigger->slot], groups);
	/* The groups before their use. Pairs with tchan_triggers_of(). */
	smp_store_release(&core->triggers, core->triggers | trait_of(trigger));
}

void tchan_triggers_welcome(struct tchan_core *core)
{
	struct tchan_trigger *trigger;

	list_for_each_entry(trigger, &tchan_triggers, link)
		arm(trigger, core);
}

bool tchan_trigger_is_waiting(const struct tchan_trigger *trigger)
{
	const struct tchan_core *core;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core)
		if (core->driver && core->triggers & trait_of(trigger))
			return false;
	return true;
}

/* Returns one in @list that is @like this one, comes from the same file, and is not after it. */
static struct tchan_trigger *find_twin(const struct list_head *list,
				       const struct tchan_trigger *like)
{
	struct tchan_trigger *trigger;

	list_for_each_entry(trigger, list, link) {
		if (trigger == like)
			break;
		if (!strcmp(trigger->rule, like->rule) &&
		    !strcmp(trigger->spec.origin ?: "", like->spec.origin ?: ""))
			return trigger;
	}
	return NULL;
}

/* It is a mistake if its pattern matches channels, and none of them has its groups. */
static int check_groups(const struct tchan_trigger *trigger, struct tchan_text *why)
{
	struct tchan_text first = *why, unused = {};
	const struct tchan_core *core;
	int verdict = 0;
	u64 groups;

	lockdep_assert_held(&tchan_channels_lock);
	tchan_for_each_channel(core) {
		const int err = tchan_trigger_resolve(trigger, core, &groups,
						      verdict ? &unused : &first);

		if (!err)
			return 0;
		if (err == -EINVAL)
			verdict = err;
	}
	*why = first;
	return verdict;
}

int tchan_triggers_check(struct tchan_apply *apply)
{
	struct tchan_trigger *trigger;
	unsigned int count = 0;
	int err = 0;

	lockdep_assert_held(&tchan_choices_lock);
	list_for_each_entry(trigger, &tchan_triggers, link) {
		trigger->leaving = trigger->spec.origin &&
				   apply->replaces(apply, trigger->spec.origin) &&
				   !find_twin(&apply->triggers, trigger);
		count += !trigger->leaving;
	}
	mutex_lock(&tchan_channels_lock);
	list_for_each_entry(trigger, &apply->triggers, link) {
		count += !find_twin(&tchan_triggers, trigger) &&
			 !find_twin(&apply->triggers, trigger);
		if (count > TCHAN_MAX_TRIGGERS) {
			tchan_text_string(&apply->why, TOO_MANY);
			err = -ENOSPC;
		}
		err = err ?: check_groups(trigger, &apply->why);
		if (err) {
			apply->blamed_trigger = trigger;
			break;
		}
	}
	mutex_unlock(&tchan_channels_lock);
	return err;
}

/* Removes those that are marked as leaving, and makes their slots as good as new. */
static void remove_leaving(void)
{
	struct tchan_trigger *trigger, *next;
	unsigned long traits = 0;
	LIST_HEAD(gone);

	lockdep_assert_held(&tchan_choices_lock);
	mutex_lock(&tchan_channels_lock);
	list_for_each_entry_safe(trigger, next, &tchan_triggers, link) {
		if (!trigger->leaving)
			continue;
		RCU_INIT_POINTER(tchan_trigger_slots[trigger->slot], NULL);
		list_move(&trigger->link, &gone);
		traits |= trait_of(trigger);
	}
	if (traits)
		route_channels();
	mutex_unlock(&tchan_channels_lock);
	if (!traits)
		return;
	synchronize_rcu();
	tchan_site_tables_visit(reopen_case, &traits);
	tchan_choosers_visit_sites(reopen_case, &traits);
	tchan_triggers_free(&gone);
}

static void add(struct tchan_trigger *trigger)
{
	struct tchan_core *core;
	static u32 last_id;

	while (rcu_access_pointer(tchan_trigger_slots[trigger->slot]))
		trigger->slot++;
	trigger->id = ++last_id;
	trigger->rest = PERIOD;
	atomic_set(&trigger->allowance, BURST);
	rcu_assign_pointer(tchan_trigger_slots[trigger->slot], trigger);

	mutex_lock(&tchan_channels_lock);
	list_move_tail(&trigger->link, &tchan_triggers);
	tchan_for_each_channel(core)
		arm(trigger, core);
	route_channels();
	mutex_unlock(&tchan_channels_lock);
}

void tchan_triggers_commit(struct tchan_apply *apply)
{
	struct tchan_trigger *trigger, *next;

	remove_leaving();
	list_for_each_entry_safe(trigger, next, &apply->triggers, link) {
		const struct tchan_trigger *twin = find_twin(&tchan_triggers, trigger);

		if (!twin)
			add(trigger);
		if (!trigger->spec.origin)
			apply->trigger_id = twin ? twin->id : trigger->id;
	}
}

int tchan_triggers_remove(u32 id)
{
	struct tchan_trigger *trigger;
	bool found = !id;

	mutex_lock(&tchan_choices_lock);
	list_for_each_entry(trigger, &tchan_triggers, link) {
		trigger->leaving = !id || trigger->id == id;
		found |= trigger->leaving;
	}
	remove_leaving();
	mutex_unlock(&tchan_choices_lock);
	return found ? 0 : -ENOENT;
}

static void begin_rest(struct tchan_trigger *trigger, u64 now)
{
	/* A trigger on the kernel log could match this very line. */
	tchan_klog_print_unheard(LOGLEVEL_NOTICE,
				 pr_fmt("trigger %u has fired %d times, and rests for %lu s"),
				 trigger->id, BURST, trigger->rest / HZ);
	trigger->resting = true;
	trigger->due = now + trigger->rest;
	trigger->rest = min(2 * trigger->rest, MAX_REST);
}

static void review_one(struct tchan_trigger *trigger, u64 now)
{
	const int allowance = atomic_read(&trigger->allowance);

	if (!allowance && !trigger->resting) {
		begin_rest(trigger, now);
	} else if (trigger->due && now >= trigger->due) {
		/* One that wakes is on probation for a period. */
		trigger->due = trigger->resting ? now + PERIOD : 0;
		trigger->rest = trigger->resting ? trigger->rest : PERIOD;
		trigger->resting = false;
		atomic_set(&trigger->allowance, BURST);
	} else if (allowance < BURST && !trigger->due) {
		trigger->due = now + PERIOD;
	}
}

static void review_all(struct work_struct *work);
static TCHAN_DEFERRAL(review, review_all);

static void review_all(struct work_struct *work)
{
	struct tchan_trigger *trigger;
	u64 now, next = U64_MAX;

	mutex_lock(&tchan_channels_lock);
	now = get_jiffies_64();
	list_for_each_entry(trigger, &tchan_triggers, link) {
		review_one(trigger, now);
		next = min(next, trigger->due ?: U64_MAX);
	}
	route_channels();
	mutex_unlock(&tchan_channels_lock);
	if (next != U64_MAX)
		tchan_defer_by(&review, next - now);
}

bool tchan_trigger_take_allowance(struct tchan_trigger *trigger)
{
	if (atomic_dec_if_positive(&trigger->allowance) < 0)
		return false;
	/* Without a review, a trigger that has used up its allowance would never wake. */
	if (!tchan_defer(&review))
		atomic_inc(&trigger->allowance);
	return true;
}

/* Under rcu_read_lock(). */
static struct tchan_trigger *find_by_id(u32 id)
{
	unsigned int slot;

	for (slot = 0; slot < TCHAN_MAX_TRIGGERS; slot++) {
		struct tchan_trigger *trigger = rcu_dereference(tchan_trigger_slots[slot]);

		if (trigger && trigger->id == id)
			return trigger;
	}
	return NULL;
}

bool tchan_trigger_exists(u32 id)
{
	bool exists;

	rcu_read_lock();
	exists = find_by_id(id);
	rcu_read_unlock();
	return exists;
}

void tchan_trigger_count_missed(u32 id)
{
	struct tchan_trigger *trigger;

	rcu_read_lock();
	trigger = find_by_id(id);
	if (trigger)
		atomic64_inc(&trigger->missed);
	rcu_read_unlock();
}

void tchan_triggers_exit(void)
{
	tchan_triggers_remove(0);
	tchan_defer_cancel(&review);
}
