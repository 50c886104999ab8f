// SPDX-License-Identifier: GPL-2.0
/*
 * A writer can neither wait nor allocate, and under a flood its ring is overwritten within
 * microseconds. So a firing takes three steps:
 *
 *  1. The writer puts a hold on the rings.
 *  2. One work item takes an excerpt, and lets go of the rings.
 *  3. Once the aftermath is over, another adds that to the excerpt, and makes an incident of it.
 *     It has to wipe a bank, for which the holds of later firings should not wait.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/panic.h>
#include <linux/wait.h>

#include "base/defer.h"
#include "base/klog.h"
#include "lib/image/summary.h"
#include "memory/archive.h"
#include "memory/run.h"
#include "ring/ring_hold.h"
#include "settings/trigger_list.h"
#include "firing.h"
#include "lead_up.h"

#define NR_FIRINGS	8

/* A trigger on the kernel log could match these very lines. */
#define say(level, format, ...) tchan_klog_print_unheard(level, pr_fmt(format), ##__VA_ARGS__)

/**
 * struct firing - one that is under way
 * @note: its trigger and record
 * @action: the trigger's
 * @until_ns: when its aftermath ends
 * @excerpt: from step 2 on
 * @err: why that is incomplete, or 0
 */
struct firing {
	struct tchan_trigger_note note;
	enum tchan_action action;
	u64 until_ns;
	struct tchan_excerpt excerpt;
	int err;
};

static struct firing firings[NR_FIRINGS];

/* Each has a bit for each firing: that it is in use, and that it waits for step 2, or for 3. */
static unsigned long taken, holding, gathered;
static DECLARE_WAIT_QUEUE_HEAD(finished);

static struct tchan_trigger_note panic_note;
static bool panic_wanted;

static void __noreturn panic_now(void)
{
	static char words[TCHAN_LINE_SIZE];
	struct tchan_text text = TCHAN_TEXT(words);

	tchan_trigger_describe(&panic_note, &text);
	panic(pr_fmt("%.*s"), (int)text.length, words);
}

static void panic_in_interrupt(struct irq_work *work)
{
	panic_now();
}

void tchan_firing_panic(const struct tchan_trigger_note *note)
{
	static struct irq_work work = IRQ_WORK_INIT_HARD(panic_in_interrupt);
	static atomic_t begun;

	tchan_run_freeze_for(note);
	if (atomic_xchg(&begun, true))
		return;
	panic_note = *note;
	/* The note before its use. Pairs with tchan_firings_poll(). */
	smp_store_release(&panic_wanted, true);
	/* The record of a hard lockup comes from a CPU that will never take another interrupt. */
	if (in_nmi())
		panic_now();
	irq_work_queue(&work);
}

static bool is_due(const struct firing *firing)
{
	return READ_ONCE(firing->until_ns) <= ktime_get_mono_fast_ns();
}

/* Does what the trigger is to do besides keeping. Returns the gravity of the incident. */
static enum tchan_gravity conclude(const struct firing *firing, struct tchan_run *run)
{
	const bool froze = firing->action != TCHAN_ACTION_KEEP &&
			   tchan_run_freeze_for(&firing->note) &&
			   tchan_run_frozen() == TCHAN_FROZEN_TRIGGER;

	tchan_run_describe(run);
	run->trigger = firing->note;
	run->end_ns = firing->until_ns;
	if (froze && firing->action == TCHAN_ACTION_FREEZE) {
		run->ending = TCHAN_ENDING_FREEZE;
		return TCHAN_GRAVITY_FREEZE;
	}
	/* The copy ends before any freeze that there is now. */
	run->ending = TCHAN_ENDING_TRIGGER;
	run->frozen = TCHAN_THAWED;
	run->frozen_ns = 0;
	run->flags &= ~(TCHAN_RUN_FREEZE_KEPT | TCHAN_RUN_OOPS_WAITING);
	return TCHAN_GRAVITY_TRIGGER;
}

static int keep(struct firing *firing)
{
	/* This is too large for the stack, and only one work item comes here. */
	static struct tchan_run run;
	const enum tchan_gravity gravity = conclude(firing, &run);
	struct tchan_saved_run *saved;

	if (firing->err)
		return firing->err;
	/* The lead-up is worth keeping even without its aftermath. */
	if (firing->until_ns > firing->note.time_ns &&
	    tchan_excerpt_take(&firing->excerpt, firing->until_ns))
		say(LOGLEVEL_WARNING, "trigger %u: a part of the aftermath cannot be kept",
		    firing->note.id);

	mutex_lock(&tchan_lead_up_lock);
	saved = tchan_lead_up_copy(gravity, &run, &firing->excerpt);
	if (!IS_ERR(saved)) {
		tchan_archive_add(saved);
		tchan_saved_put(saved);
	}
	mutex_unlock(&tchan_lead_up_lock);
	return PTR_ERR_OR_ZERO(saved);
}

static void finish(struct firing *firing)
{
	const struct tchan_trigger_note *note = &firing->note;
	int err;

	/* Whoever deletes a trigger does not expect it to stop the machine later on. */
	if (!tchan_trigger_exists(note->id))
		firing->action = TCHAN_ACTION_KEEP;
	err = keep(firing);
	tchan_excerpt_free(&firing->excerpt);
	if (err) {
		tchan_trigger_count_missed(note->id);
		say(LOGLEVEL_WARNING, "trigger %u has fired, but its lead-up is not kept, since %s",
		    note->id, tchan_lead_up_obstacle(err));
	} else {
		say(LOGLEVEL_NOTICE, "trigger %u has fired on %s, and its lead-up is kept; %s",
		    note->id, note->channel,
		    tchan_run_frozen() ? "the recorder is frozen" : "recording goes on");
		tchan_archive_announce();
	}
	if (firing->action == TCHAN_ACTION_PANIC)
		tchan_firing_panic(note);
	clear_bit(firing - firings, &gathered);
	clear_bit_unlock(firing - firings, &taken);
	wake_up_all(&finished);
}

/* Returns the one whose aftermath ends first, of those that wait for step 3; or NULL. */
static struct firing *next_to_finish(void)
{
	struct firing *firing, *first = NULL;

	for (firing = firings; firing < firings + NR_FIRINGS; firing++)
		if (test_bit_acquire(firing - firings, &gathered) &&
		    (!first || firing->until_ns < first->until_ns))
			first = firing;
	return first;
}

static void finish_due(struct work_struct *work);
static TCHAN_DEFERRAL(finishing, finish_due);

static void finish_due(struct work_struct *work)
{
	struct firing *firing;

	while ((firing = next_to_finish())) {
		const s64 left_ns = firing->until_ns - ktime_get_mono_fast_ns();

		if (left_ns > 0) {
			tchan_defer_by(&finishing, nsecs_to_jiffies(left_ns) + 1);
			return;
		}
		finish(firing);
	}
}

static void gather(struct work_struct *work)
{
	struct firing *firing;

	for (firing = firings; firing < firings + NR_FIRINGS; firing++) {
		if (!test_and_clear_bit(firing - firings, &holding))
			continue;
		tchan_excerpt_init(&firing->excerpt);
		firing->err = tchan_excerpt_take(&firing->excerpt, firing->until_ns);
		tchan_rings_let_go();
		/* This is a full barrier, so the excerpt is there before the bit. */
		test_and_set_bit(firing - firings, &gathered);
		tchan_defer_by(&finishing, 0);
	}
}

static TCHAN_DEFERRAL(gathering, gather);

bool tchan_firing_begin(const struct tchan_trigger_note *note, enum tchan_action action,
			u64 after_ns)
{
	struct firing *firing = firings;

	while (test_and_set_bit_lock(firing - firings, &taken))
		if (++firing == firings + NR_FIRINGS)
			return false;
	tchan_rings_hold();
	firing->note = *note;
	firing->action = action;
	WRITE_ONCE(firing->until_ns, note->time_ns + after_ns);
	/* This is a full barrier, so the firing is there before the bit. */
	test_and_set_bit(firing - firings, &holding);
	tchan_defer(&gathering);
	return true;
}

void tchan_firings_poll(void)
{
	/* Pairs with tchan_firing_panic(). */
	if (smp_load_acquire(&panic_wanted))
		panic_now();
	if (READ_ONCE(holding))
		tchan_defer_by(&gathering, 0);
}

static bool is_any_due(void)
{
	const struct firing *firing;

	for (firing = firings; firing < firings + NR_FIRINGS; firing++)
		if (test_bit(firing - firings, &taken) && is_due(firing))
			return true;
	return false;
}

void tchan_firings_settle(unsigned long timeout)
{
	wait_event_interruptible_timeout(finished, !is_any_due(), timeout);
}

void tchan_firings_exit(void)
{
	struct firing *firing;

	tchan_defer_cancel(&gathering);
	gather(NULL);
	tchan_defer_cancel(&finishing);
	while ((firing = next_to_finish())) {
		firing->until_ns = min(firing->until_ns, ktime_get_mono_fast_ns());
		finish(firing);
	}
}
