// SPDX-License-Identifier: GPL-2.0
/*
 * An oops is reported before the kernel decides whether to panic, and where nothing may
 * sleep. So the hook only freezes the recorder. Once the task that oopsed is seen to exit,
 * a work item copies the run to the archive, and lets the recorder go on.
 *
 * Until the copy is complete the rings stay as they are, so a reset at any moment leaves
 * the lead-up in reserved RAM.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/delay.h>
#include <linux/sched/task.h>
#include <linux/sysfs.h>
#include <linux/wait.h>

#include "base/defer.h"
#include "base/param.h"
#include "lib/image/summary.h"
#include "memory/archive.h"
#include "memory/run.h"
#include "firing.h"
#include "incident.h"
#include "lead_up.h"

/* A task that takes longer to die is stuck, and the machine has still not panicked. */
#define EXIT_TIMEOUT	(30 * HZ)
#define SETTLE_TIMEOUT	(3 * HZ)
#define RETRY_DELAY	(5 * HZ)

enum on_oops { ON_OOPS_KEEP, ON_OOPS_FREEZE, ON_OOPS_CONTINUE };

/* The bits of @reports. */
enum { REPORTED_OOPS, REPORTED_OOPS_TO_KEEP, REPORTED_FREEZE, WORKING };

static unsigned long reports;
static atomic_t oopses_in_hook;
static struct task_struct *dying;
static bool dying_may_panic_late;
static DECLARE_WAIT_QUEUE_HEAD(settled);

/* The incident whose lead-up is still to be copied, and the run then. The work item owns both. */
static enum tchan_gravity waiting;
static struct tchan_run waiting_run;

/* The copy for the latest oops, and what has become of it. */
static DEFINE_MUTEX(oops_copy_lock);
static struct {
	u32 serial;
	enum tchan_lead_up where;
	char saved_as[TCHAN_SAVED_AS_MAX + 1];
} oops_copy;

struct tchan_recorder_setting tchan_on_oops_setting = {
	.row.name = "on_oops",
	.row.kind = TCHAN_KIND_CHOICE,
	.row.choices = (const char *const []){ "keep", "freeze", "continue", NULL },
	.value = ON_OOPS_KEEP,
};

static int parse_on_oops(const char *value, void *unused, struct tchan_text *why)
{
	struct tchan_wish wish;
	const int err = tchan_wish_parse(&tchan_on_oops_setting.row, value, &wish, why);

	if (!err)
		WRITE_ONCE(tchan_on_oops_setting.value, wish.value);
	return err;
}

static int show_on_oops(char *buffer, const struct kernel_param *param)
{
	const struct tchan_recorder_setting *setting = &tchan_on_oops_setting;

	return sysfs_emit(buffer, "%s\n", setting->row.choices[READ_ONCE(setting->value)]);
}

TCHAN_PARAM_OPS(on_oops_ops, parse_on_oops, show_on_oops);
module_param_cb(on_oops, &on_oops_ops, NULL, 0444);
MODULE_PARM_DESC(on_oops, "keep the lead-up and record on (default), freeze, or continue");

static void note_oops_copy(u32 serial, enum tchan_lead_up where)
{
	mutex_lock(&oops_copy_lock);
	oops_copy.serial = serial;
	oops_copy.where = where;
	*oops_copy.saved_as = '\0';
	mutex_unlock(&oops_copy_lock);
}

enum tchan_lead_up tchan_incident_lead_up(char *saved_as)
{
	struct tchan_saved_run *kept = tchan_archive_get(TCHAN_SOURCE_KEPT);
	enum tchan_lead_up where;

	mutex_lock(&oops_copy_lock);
	where = oops_copy.where;
	if (where == TCHAN_LEAD_UP_QUEUED && kept && kept->serial == oops_copy.serial)
		where = TCHAN_LEAD_UP_KEPT;
	if (where == TCHAN_LEAD_UP_FROZEN && !tchan_run_frozen())
		where = TCHAN_LEAD_UP_LIVE;
	strscpy(saved_as, oops_copy.saved_as, sizeof(oops_copy.saved_as));
	mutex_unlock(&oops_copy_lock);
	tchan_saved_put(kept);
	return where;
}

static void describe(struct tchan_run *run, enum tchan_gravity gravity)
{
	const bool is_oops = gravity == TCHAN_GRAVITY_CRASH;

	tchan_run_describe(run);
	tchan_run_describe_freeze(run);
	run->ending = is_oops ? TCHAN_ENDING_OOPS : TCHAN_ENDING_FREEZE;
	run->end_ns = is_oops ? run->oops_ns : run->frozen_ns;
	run->wall_offset_ns = (is_oops ? run->oops_wall_ns : run->frozen_wall_ns) - run->end_ns;
	if (is_oops)
		memcpy(run->message, run->oops, sizeof(run->message));
}

static int keep(enum tchan_gravity gravity, const struct tchan_run *run)
{
	struct tchan_saved_run *saved;

	mutex_lock(&tchan_lead_up_lock);
	saved = tchan_lead_up_copy(gravity, run, NULL);
	if (!IS_ERR(saved)) {
		if (gravity == TCHAN_GRAVITY_CRASH)
			note_oops_copy(saved->serial, TCHAN_LEAD_UP_QUEUED);
		tchan_archive_add(saved);
		tchan_saved_put(saved);
	}
	mutex_unlock(&tchan_lead_up_lock);
	return PTR_ERR_OR_ZERO(saved);
}

static void log_outcome(enum tchan_gravity gravity, int err)
{
	char saved_as[TCHAN_SAVED_AS_MAX + 1], line[200];
	struct tchan_text text = TCHAN_TEXT(line);

	if (err)
		pr_warn("cannot keep a copy of the lead-up, since %s\n",
			tchan_lead_up_obstacle(err));
	if (gravity == TCHAN_GRAVITY_FREEZE) {
		pr_warn("a %s has frozen the recorder: read the lead-up with tracectl dump, and go on with tracectl thaw\n",
			waiting_run.frozen == TCHAN_FROZEN_TRIGGER ? "trigger" : "driver");
		return;
	}
	tchan_lead_up_describe(tchan_incident_lead_up(saved_as), saved_as, &text);
	pr_warn("%.*s; %s\n", (int)text.length, line,
		tchan_run_frozen() ? "the recorder stays frozen" : "recording goes on");
}

/* Whether the kernel has had its last chance to panic over this task's oops. */
static bool has_got_away(const struct task_struct *task)
{
	if (READ_ONCE(dying_may_panic_late))
		return READ_ONCE(task->__state) == TASK_DEAD;
	/* Only that task changes its flags. */
	return data_race(task->flags) & PF_EXITING;
}

static void await_death(void)
{
	struct task_struct *task = READ_ONCE(dying);
	const unsigned long deadline = jiffies + EXIT_TIMEOUT;

	if (!task)
		return;
	while (!has_got_away(task) && time_before(jiffies, deadline))
		usleep_range(1000, 2000);
	WRITE_ONCE(dying, NULL);
	put_task_struct(task);
}

/* Returns what there is to keep. What oopses meanwhile is part of the same incident. */
static enum tchan_gravity take_reports(void)
{
	enum tchan_gravity gravity = TCHAN_GRAVITY_NONE;
	bool oopsed = false;

	if (test_and_clear_bit(REPORTED_FREEZE, &reports))
		gravity = TCHAN_GRAVITY_FREEZE;
	for (;; oopsed = true) {
		if (test_and_clear_bit(REPORTED_OOPS_TO_KEEP, &reports))
			gravity = TCHAN_GRAVITY_CRASH;
		else if (!test_and_clear_bit(REPORTED_OOPS, &reports))
			break;
		note_oops_copy(0, TCHAN_LEAD_UP_FROZEN);
		await_death();
	}
	if (oopsed)
		tchan_run_survived();
	if (oopsed && gravity != TCHAN_GRAVITY_CRASH)
		log_outcome(TCHAN_GRAVITY_CRASH, 0);
	return gravity;
}

static void deal_with_reports(struct work_struct *work);
static TCHAN_DEFERRAL(deferral, deal_with_reports);

static void keep_waiting(bool is_news)
{
	const enum tchan_gravity gravity = waiting;
	const int err = keep(gravity, &waiting_run);
	const bool done = !err || err == -ENOBUFS;

	if (done)
		WRITE_ONCE(waiting, TCHAN_GRAVITY_NONE);
	tchan_run_note_waiting(waiting == TCHAN_GRAVITY_CRASH ? waiting_run.frozen_ns : 0);
	/* An oops that has come meanwhile needs the rings as they are, and its own turn. */
	if (done && !atomic_read_acquire(&oopses_in_hook) &&
	    !test_bit(REPORTED_OOPS_TO_KEEP, &reports))
		tchan_run_resume();
	if (done || is_news)
		log_outcome(gravity, err);
	if (!err)
		tchan_archive_announce();
	else if (!done)
		tchan_defer_by(&deferral, RETRY_DELAY);
}

static bool is_still_frozen(u64 frozen_ns)
{
	struct tchan_run run;

	tchan_run_describe(&run);
	return run.frozen && run.frozen_ns == frozen_ns;
}

static void deal_with_reports(struct work_struct *work)
{
	enum tchan_gravity news;

	set_bit(WORKING, &reports);
	/* A user who thaws the recorder has given up what was waiting. */
	if (waiting && !is_still_frozen(waiting_run.frozen_ns)) {
		if (waiting == TCHAN_GRAVITY_CRASH)
			note_oops_copy(0, TCHAN_LEAD_UP_LIVE);
		WRITE_ONCE(waiting, TCHAN_GRAVITY_NONE);
	}
	news = take_reports();
	/* Of several incidents in one freeze, the copy describes the first of the gravest. */
	if (news > waiting) {
		describe(&waiting_run, news);
		WRITE_ONCE(waiting, news);
	}
	if (waiting)
		keep_waiting(news);
	clear_bit(WORKING, &reports);
	wake_up_all(&settled);
}

bool tchan_incident_oops_begins(void)
{
	const enum on_oops action = READ_ONCE(tchan_on_oops_setting.value);

	/* The count first, so that the work item does not end this pause for an earlier oops. */
	atomic_inc_return(&oopses_in_hook);
	if (action == ON_OOPS_KEEP)
		tchan_run_pause();
	else if (action == ON_OOPS_FREEZE)
		tchan_run_freeze(TCHAN_FROZEN_OOPS);
	return action != ON_OOPS_CONTINUE;
}

void tchan_incident_oops_recorded(bool to_keep)
{
	/* The current task has another reference, so this is never its last. */
	if (cmpxchg(&dying, NULL, get_task_struct(current)))
		refcount_dec(&current->usage);
	else
		WRITE_ONCE(dying_may_panic_late,
			   current->flags & PF_EXITING || is_global_init(current));
	/* The bit before the count falls, so that the work item always sees one of the two. */
	set_bit(to_keep ? REPORTED_OOPS_TO_KEEP : REPORTED_OOPS, &reports);
	atomic_dec_return(&oopses_in_hook);
	tchan_defer(&deferral);
}

void tchan_incident_report_freeze(void)
{
	set_bit(REPORTED_FREEZE, &reports);
	tchan_defer(&deferral);
}

void tchan_incident_freeze(enum tchan_frozen reason)
{
	if (tchan_run_freeze(reason))
		tchan_incident_report_freeze();
}

void tchan_incident_poll(void)
{
	if (READ_ONCE(reports) & ~BIT(WORKING))
		tchan_defer_by(&deferral, 0);
	tchan_firings_poll();
}

void tchan_incident_settle(void)
{
	might_sleep();
	tchan_incident_poll();
	wait_event_interruptible_timeout(settled, !READ_ONCE(reports), SETTLE_TIMEOUT);
	tchan_firings_settle(SETTLE_TIMEOUT);
}

static u64 get_frozen(void)
{
	tchan_incident_settle();
	return !!tchan_run_frozen();
}

static void set_frozen(u64 frozen)
{
	tchan_incident_settle();
	if (frozen)
		tchan_run_freeze(TCHAN_FROZEN_USER);
	else
		tchan_run_thaw();
}

struct tchan_recorder_setting tchan_frozen_setting = {
	.row.name = "frozen",
	.row.kind = TCHAN_KIND_CHOICE,
	.row.choices = (const char *const []){ "0", "1", NULL },
	.get = get_frozen,
	.set = set_frozen,
};

static int incident_released(struct notifier_block *block, unsigned long event, void *data)
{
	const struct tchan_release *release = data;

	tchan_run_note_kept(release->saved->bank.header.run.frozen_ns);

	mutex_lock(&oops_copy_lock);
	if (release->saved->serial == oops_copy.serial) {
		oops_copy.where = release->saved_as ? TCHAN_LEAD_UP_SAVED : TCHAN_LEAD_UP_CLEARED;
		strscpy(oops_copy.saved_as, release->saved_as ?: "", sizeof(oops_copy.saved_as));
	}
	mutex_unlock(&oops_copy_lock);

	/* There may be room now. */
	if (READ_ONCE(waiting)) {
		set_bit(WORKING, &reports);
		tchan_defer_by(&deferral, 0);
	}
	return NOTIFY_OK;
}

static struct notifier_block release_notifier = { .notifier_call = incident_released };

int tchan_incident_init(void)
{
	return blocking_notifier_chain_register(&tchan_release_notifier, &release_notifier);
}

void tchan_incident_exit(void)
{
	blocking_notifier_chain_unregister(&tchan_release_notifier, &release_notifier);
	tchan_defer_cancel(&deferral);
	if (dying)
		put_task_struct(dying);
}
