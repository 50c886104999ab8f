// SPDX-License-Identifier: GPL-2.0
/* Finds the suspect of an oops, a panic or a trigger in the stack of its record. */
#include <stdio.h>

#include "symbols/variables.h"
#include "crash.h"
#include "plumbing.h"

/* The clocks of the run's header and of the records may differ by this much. */
#define SKEW_NS		1000000ULL

/* A function that is in a stack this often has recursed. */
#define RECURSION	4

const struct report *crash_find_oops(const struct evidence *evidence)
{
	for_each_report(report, evidence)
		if (report->kind == REPORT_OOPS &&
		    report->line.time_ns + SKEW_NS >= evidence->run.oops_ns)
			return report;
	return NULL;
}

static void list_variable(const struct variable *variable, void *page)
{
	if (!*variable->value && !variable->is_parameter)
		return;
	page_begin_entry();
	jsonl_string("function", variable->function);
	jsonl_string("name", variable->name);
	jsonl_bool("parameter", variable->is_parameter);
	jsonl_string_or_null("value", variable->value);
	page_end_entry(page, LIST_VARIABLES, "%s: %s %s %s", variable->function,
		       variable->name, *variable->value ? "=" : "is", *variable->value ?
		       variable->value : "in no register");
}

static void list_variables(struct verdict *verdict, const struct report *report)
{
	const struct evidence *evidence = verdict->evidence;

	if (!report->stack || !report->stack->nr_frames)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(evidence->registers); i++) {
		const struct tchan_registers_def *registers = &evidence->registers[i];

		if (registers->count && registers->pid == report->line.pid &&
		    registers->stack == report->stack_id) {
			variables_visit(report->stack->frames[0], registers, list_variable,
					&verdict->page);
			return;
		}
	}
}

/* The function that is in the stack most often, and of several such the first by its name. */
static const struct frame *find_recursion(const struct frames *frames)
{
	const struct frame *best = NULL;
	size_t most = RECURSION - 1;

	for (size_t i = plumbing_skip(frames, 0); i < frames->count;
	     i = plumbing_skip(frames, i + 1)) {
		const struct frame *frame = frames->items[i];
		size_t count = 0;

		for (size_t j = 0; j < frames->count; j++)
			count += !frames->items[j]->inlined &&
				 !strcmp(frames->items[j]->function, frame->function);
		/* The stack is cut somewhere in a cycle, so its functions may differ by one. */
		if (count > most + !!best ||
		    (best && count + 1 >= most && strcmp(frame->function, best->function) < 0)) {
			best = frame;
			most = count;
		}
	}
	return best;
}

/* The frame of the instruction that has trapped. */
static const struct frame *trapped_in(const struct frames *frames)
{
	for (size_t i = 0; i < frames->count; i++)
		if (!frames->items[i]->inlined)
			return frames->items[i];
	return NULL;
}

static const struct frame *suspect_of_trap(struct verdict *verdict, const struct frames *frames)
{
	const struct frame *trap = trapped_in(frames), *code = first_code(frames);
	const struct frame *suspect = verdict_likeliest(verdict, frames);

	if (!trap)
		return NULL;
	if (trap->module)
		return trap;
	if (!strchr(trap->symbol, '+')) {
		verdict_claim(verdict, "The kernel jumped to an address that has no code, %s.",
			      "as through a bad pointer or into an unloaded module");
		return code && code->module ? code : NULL;
	}
	if (suspect && suspect != trap)
		verdict_claim(verdict, "That was in %s, which %s had called.", trap->function,
			      suspect->function);
	verdict->thin = suspect != code;
	return suspect;
}

static const struct frame *suspect_of_oops(struct verdict *verdict, const struct frames *frames)
{
	if (is_overflow(verdict->summary)) {
		const struct frame *recursing = find_recursion(frames);

		verdict_claim(verdict, recursing ? "The stack overflowed, in a recursion." :
			      "The stack overflowed, and no function stands out in it.");
		return recursing;
	}
	if (plumbing_is_allocating(frames)) {
		verdict_claim(verdict, "The allocator found its own lists corrupt, so %s.",
			      "its caller is only the victim");
		page_lacks(&verdict->page, "Who has corrupted the memory.",
			   "boot with slub_debug=FZPU");
		return NULL;
	}
	return suspect_of_trap(verdict, frames);
}

/* The line of a BUG() or a WARN() tells it from others in its function. Directories may differ. */
static void sign_place(struct verdict *verdict, const char *message)
{
	const char *place = strstr(message, " at ");
	char text[sizeof(verdict->summary)];

	if (place && sscanf(place, " at %199[^ !]", text) == 1)
		verdict_sign(verdict, basename(text));
}

static void sign_trap(struct verdict *verdict, const struct frames *frames,
		      const struct frame *suspect)
{
	verdict_sign_frame(verdict, suspect);
	/* Of a fault in the kernel's own code, the module that called it is only a part. */
	if (verdict->thin || (!suspect && !plumbing_is_allocating(frames)))
		verdict_sign_frame(verdict, first_code(frames) ?: frames->caller);
}

void crash_judge_oops(struct verdict *verdict, const struct report *report)
{
	const struct tchan_run *run = &verdict->evidence->run;
	const char *what = report ? report->line.message : *run->oops ? run->oops : run->message;
	struct frames frames = frames_of_interrupted(report ? report->stack : NULL);
	const struct frame *suspect;
	char kind[64];

	if (tchan_glob("oops: *", what))
		what += strlen("oops: ");
	verdict_set(verdict, CAUSE_OOPS, "%s", what);
	if (report)
		verdict_cite(verdict, report);
	else
		verdict_claim(verdict,
			      "The run's header tells of the oops, but its record is lost.");
	suspect = suspect_of_oops(verdict, &frames);
	verdict_show(verdict, &frames, suspect);
	if (report)
		list_variables(verdict, report);

	verdict_sign(verdict, "oops");
	snprintf(kind, sizeof(kind), "%.*s", (int)strcspn(what, ",/"), what);
	verdict_sign_text(verdict, strstr(what, "BUG at ") ? "BUG" : kind);
	if (strstr(what, "BUG at ") && suspect == trapped_in(&frames))
		sign_place(verdict, what);
	sign_trap(verdict, &frames, suspect);
	frames_free(&frames);
}

bool crash_judge_oops_behind(struct verdict *verdict, const struct frames *waiter)
{
	const struct report *found = NULL;

	for_each_report(report, verdict->evidence) {
		struct frames frames =
			frames_of(report->kind == REPORT_OOPS ? report->stack : NULL);

		if (!found && frames_share_module(&frames, waiter))
			found = report;
		frames_free(&frames);
	}
	if (!found)
		return false;
	verdict_claim(verdict, "%s waits for a lock that has no living holder. %s",
		      phrase_of_frame(first_code(waiter)).text,
		      "A task died in that module before, and kept its locks:");
	crash_judge_oops(verdict, found);
	return true;
}

static void judge_warning(struct verdict *verdict, const struct report *report)
{
	struct frames frames = frames_of_interrupted(report->stack);
	const struct frame *suspect;

	verdict_cite(verdict, report);
	suspect = suspect_of_trap(verdict, &frames);
	verdict_show(verdict, &frames, suspect);
	verdict_sign(verdict, "warning");
	if (suspect == trapped_in(&frames))
		sign_place(verdict, report->line.message);
	sign_trap(verdict, &frames, suspect);
	frames_free(&frames);
}

/* For a record of a driver's own, whose call site says where it was. */
static void judge_site(struct verdict *verdict, const struct report *report)
{
	const struct tchan_site_info *site = report->site;

	verdict_cite(verdict, report);
	verdict_sign_text(verdict, report->line.message);
	if (!tchan_site_is_real(site) || !tchan_known_place(site->function) ||
	    !strcmp(site->module, "tracechan"))
		return;
	verdict->suspect = (struct frame){
		.function = site->function,
		.module = tchan_known_place(site->module),
		.file = tchan_known_place(site->file),
		.line = site->def->line,
	};
	verdict_sign_frame(verdict, &verdict->suspect);
}

void crash_judge_trigger(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct tchan_trigger_note *note = &evidence->run.trigger;
	const struct report *fired = &evidence->fired;

	if (note->id)
		verdict_set(verdict, CAUSE_TRIGGER, "trigger %u, which is %s", note->id,
			    note->rule);
	else
		verdict_set(verdict, CAUSE_TRIGGER, "%s", evidence->run.message);
	verdict_sign(verdict, "trigger");
	if (!fired->site) {
		verdict_claim(verdict, "The record that it fired on is lost. %s", note->message);
		verdict_sign_text(verdict, note->id ? note->message : evidence->run.message);
	} else if (fired->kind == REPORT_WARN) {
		judge_warning(verdict, fired);
	} else {
		judge_site(verdict, fired);
	}
}

/* With on_check, a WARN counts as a failed check of the channel "exceptions". */
static void judge_check(struct verdict *verdict)
{
	const struct report *check = evidence_latest(verdict->evidence, REPORT_CHECK);
	const struct report *warning = evidence_latest(verdict->evidence, REPORT_WARN);

	if (warning && (!check || warning->line.time_ns > check->line.time_ns))
		judge_warning(verdict, warning);
	else if (check)
		judge_site(verdict, check);
	else
		verdict_claim(verdict, "The record of that check is lost.");
}

void crash_judge_freeze(struct verdict *verdict)
{
	const bool by_check = verdict->evidence->run.frozen == TCHAN_FROZEN_CHECK;

	verdict_set(verdict, CAUSE_TRIGGER, "%s has frozen the recorder",
		    by_check ? "a failed check" : "a driver");
	verdict_sign(verdict, "freeze");
	if (by_check)
		judge_check(verdict);
	else
		verdict_claim(verdict, "tchan_freeze() does not say who has called it.");
}

void crash_judge_panic(struct verdict *verdict, bool is_callers_doing)
{
	const char *message = verdict->evidence->run.message;
	const struct report *report = evidence_latest(verdict->evidence, REPORT_PANIC);
	const struct report *warning = evidence_latest(verdict->evidence, REPORT_WARN);
	struct frames frames = frames_of(report ? report->stack : NULL);
	const struct frame *suspect = is_callers_doing ? verdict_likeliest(verdict, &frames) : NULL;

	verdict_set(verdict, CAUSE_PANIC, "%s", message);
	verdict_sign(verdict, "panic");
	if (warning && (tchan_glob("panic_on_warn set*", message) ||
			tchan_glob("kernel: panic_on_warn set*", message))) {
		judge_warning(verdict, warning);
	} else if (strstr(message, ": check failed: ")) {
		judge_check(verdict);
	} else {
		if (report)
			verdict_cite(verdict, report);
		if (is_callers_doing)
			verdict_show(verdict, &frames, suspect);
		else
			verdict_claim(verdict,
				      "The code that panics with these words is not at fault.");
		verdict->thin = suspect && suspect != first_code(&frames);
		verdict->has_culprit &= is_callers_doing;
		verdict_sign_text(verdict, message);
		verdict_sign_frame(verdict, suspect);
	}
	frames_free(&frames);
}

void crash_judge_oom(struct verdict *verdict, const struct report *report)
{
	verdict_set(verdict, CAUSE_OOM, "the machine ran out of memory");
	verdict_sign(verdict, "oom");
	if (report)
		verdict_cite(verdict, report);
	verdict->has_culprit = false;
	verdict_claim(verdict, "The task that asked last need not be the one that used it up.");
	page_lacks(&verdict->page, "Who used the memory; the channel kmsg has the kernel's totals.",
		   "tracectl events kmem:mm_page_alloc --stack --on");
}
