// SPDX-License-Identifier: GPL-2.0
/* Goes from how a run ended to its first cause. */
#include "lib/image/summary.h"
#include "crash.h"
#include "diagnose.h"
#include "stuck_cpus.h"
#include "stuck_tasks.h"

enum panic_kind {
	PANIC_BY_CALLER,	/* the code that calls panic() is the one in trouble */
	PANIC_BY_MESSENGER,	/* the trouble lies outside the kernel's code */
	PANIC_ON_REQUEST,	/* a person or a watchdog has asked for it, perhaps over a hang */
	PANIC_FOR_HANG,
	PANIC_FOR_MEMORY,
	PANIC_BY_TRIGGER,
};

static const struct panic {
	const char *message;
	enum panic_kind kind;
	enum cause detected;
} panics[] = {
	{ "hung_task: *", PANIC_FOR_HANG, CAUSE_HUNG_TASK },
	{ "softlockup: *", PANIC_FOR_HANG, CAUSE_SOFT_LOCKUP },
	{ "Hard LOCKUP*", PANIC_FOR_HANG, CAUSE_HARD_LOCKUP },
	{ "RCU Stall*", PANIC_FOR_HANG, CAUSE_RCU_STALL },
	{ "Out of memory*", PANIC_FOR_MEMORY, CAUSE_NONE },
	{ "System is deadlocked on memory*", PANIC_FOR_MEMORY, CAUSE_NONE },
	{ "tracechan: trigger *", PANIC_BY_TRIGGER, CAUSE_NONE },
	{ "sysrq triggered crash*", PANIC_ON_REQUEST, CAUSE_NONE },
	{ "NMI*", PANIC_ON_REQUEST, CAUSE_NONE },
	{ "*An NMI occurred*", PANIC_ON_REQUEST, CAUSE_NONE },
	{ "Software Watchdog Timer expired*", PANIC_ON_REQUEST, CAUSE_NONE },
	{ "*watchdog pre*timeout*", PANIC_ON_REQUEST, CAUSE_NONE },
	{ "Attempted to kill *", PANIC_BY_MESSENGER, CAUSE_NONE },
	{ "*achine check*", PANIC_BY_MESSENGER, CAUSE_NONE },
	{ "Fatal hardware error*", PANIC_BY_MESSENGER, CAUSE_NONE },
	{ "*", PANIC_BY_CALLER, CAUSE_NONE },
};

/* A stuck CPU makes tasks hang, and so does a deadlock. */
static bool judge_hang(struct verdict *verdict)
{
	return stuck_cpus_judge(verdict, false) || stuck_tasks_judge_deadlock(verdict) ||
	       stuck_tasks_judge_hung(verdict);
}

static void judge_detected_hang(struct verdict *verdict, enum cause detected)
{
	const bool of_tasks = detected == CAUSE_HUNG_TASK;

	if (of_tasks ? judge_hang(verdict) || stuck_tasks_judge_reported(verdict) :
		       stuck_cpus_judge(verdict, false) || stuck_cpus_judge(verdict, true))
		return;
	verdict_set(verdict, detected, "%s", verdict->evidence->run.message);
	verdict_claim(verdict, "The panic's message says so, but the hang has no record.");
	page_lacks(&verdict->page, "What was stuck.", "tracectl set exceptions all");
	verdict_sign(verdict, cause_name(detected));
}

static void judge_panic(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct panic *panic = panics;

	while (!tchan_glob(panic->message, evidence->run.message))
		panic++;
	if (panic->kind == PANIC_FOR_HANG)
		judge_detected_hang(verdict, panic->detected);
	else if (panic->kind == PANIC_FOR_MEMORY)
		crash_judge_oom(verdict, evidence_latest(evidence, REPORT_PANIC));
	else if (panic->kind == PANIC_BY_TRIGGER)
		crash_judge_trigger(verdict);
	else if (panic->kind != PANIC_ON_REQUEST || !judge_hang(verdict))
		crash_judge_panic(verdict, panic->kind == PANIC_BY_CALLER);
}

static void judge_reset(struct verdict *verdict)
{
	const struct tchan_run *run = &verdict->evidence->run;

	if (judge_hang(verdict))
		return;
	verdict_sign(verdict, tchan_ending_name(run->ending));
	if (run->ending == TCHAN_ENDING_EMERGENCY) {
		verdict_set(verdict, CAUSE_RESET, "a restart without a shutdown, as by SysRq-b");
		verdict_claim(verdict,
			      "The kernel was asked to restart, and had reported no hang.");
		return;
	}
	verdict_set(verdict, CAUSE_RESET, "the machine was reset without warning");
	if (run->ending == TCHAN_ENDING_RESET)
		verdict_claim(verdict,
			      "It was last seen running at %s. No oops, panic or hang led up to that.",
			      phrase_of_time(run->end_ns).text);
	else
		verdict_claim(verdict,
			      "The record of the ending is damaged, so that is only likely.");
	page_lacks(&verdict->page,
		   "Whether a watchdog, a triple fault or the hardware reset it, and what was running.",
		   "tracectl apply hangs");
}

/* Nothing has ended the run, so this looks for the worst that has happened in it. */
static void judge_unended(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct tchan_run *run = &evidence->run;
	const struct report *oom = evidence_latest(evidence, REPORT_OOM);
	const bool is_live = run->ending == TCHAN_ENDING_RUNNING;

	if (!tchan_ending_is_clean(run->ending) && judge_hang(verdict))
		return;
	if (run->oops_ns || evidence_latest(evidence, REPORT_OOPS)) {
		crash_judge_oops(verdict, crash_find_oops(evidence));
		if (is_live)
			page_lacks(&verdict->page,
				   "Later records may have displaced its lead-up; see tracectl explain --kept.",
				   NULL);
	} else if (run->frozen == TCHAN_FROZEN_TRIGGER) {
		crash_judge_trigger(verdict);
	} else if (run->frozen == TCHAN_FROZEN_CHECK || run->frozen == TCHAN_FROZEN_DRIVER) {
		crash_judge_freeze(verdict);
	} else if (stuck_cpus_judge(verdict, true) || stuck_tasks_judge_reported(verdict)) {
		verdict->is_over = true;
	} else if (oom) {
		crash_judge_oom(verdict, oom);
	} else {
		verdict_set(verdict, CAUSE_NONE, "no oops, panic or hang is on record");
	}
}

void diagnose(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct tchan_run *run = &evidence->run;

	if (evidence_ends_in_oops(evidence)) {
		crash_judge_oops(verdict, crash_find_oops(evidence));
		return;
	}
	switch (run->ending) {
	case TCHAN_ENDING_PANIC:
		judge_panic(verdict);
		break;
	case TCHAN_ENDING_RESET:
	case TCHAN_ENDING_EMERGENCY:
	case TCHAN_ENDING_UNKNOWN:
		judge_reset(verdict);
		break;
	case TCHAN_ENDING_TRIGGER:
	case TCHAN_ENDING_FREEZE:
		if (!run->trigger.id)
			crash_judge_freeze(verdict);
		else if (evidence->fired.kind < REPORT_HUNG ||
			 evidence->fired.kind == REPORT_CHECK || !judge_hang(verdict))
			crash_judge_trigger(verdict);
		break;
	default:
		judge_unended(verdict);
	}
}
