// SPDX-License-Identifier: GPL-2.0
/* Lists the scopes and the records that led up to a failure, and what of them is missing. */
#include <stdio.h>

#include "util/arith.h"
#include "context.h"

/* A module's load, an error or a decision longer than this before a failure is not mentioned. */
#define SHORTLY_NS	(600 * 1000000000ULL)

/* The records of just anybody are of interest only if they came this close to the end. */
#define JUST_BEFORE_NS	(10 * 1000000000ULL)

#define LINES_OF_EACH	3

/* The lines that were chosen for a list. They lie no more than @reach_ns before @until_ns. */
struct choice {
	const struct line *lines[2 * TAIL_LINES];
	size_t count;
	u64 until_ns;
	u64 reach_ns;
};

/* What a task that hangs has written since it was first reported is of interest too. */
static u64 end_of_lead_up(const struct verdict *verdict)
{
	const enum cause cause = verdict->cause;

	return verdict->has_culprit && (cause == CAUSE_OOPS || verdict->is_over) ?
	       verdict->culprit.time_ns : verdict->evidence->end_ns;
}

static struct choice choice_within(const struct verdict *verdict, u64 reach_ns)
{
	return (struct choice){ .until_ns = end_of_lead_up(verdict), .reach_ns = reach_ns };
}

static bool is_same_line(const struct line *a, const struct line *b)
{
	return a->time_ns == b->time_ns && a->cpu == b->cpu && !strcmp(a->message, b->message);
}

static void choose_line(struct choice *choice, const struct line *line)
{
	if (!line || line->time_ns > choice->until_ns ||
	    choice->until_ns - line->time_ns > choice->reach_ns)
		return;
	for (size_t i = 0; i < choice->count; i++)
		if (is_same_line(choice->lines[i], line))
			return;
	choice->lines[choice->count++] = line;
}

static void choose_tail(struct choice *choice, const struct tail *tail)
{
	for (size_t age = 0; age < LINES_OF_EACH; age++)
		choose_line(choice, tail_line(tail, age));
}

static int by_time(const void *left, const void *right)
{
	const struct line *const *a = left, *const *b = right;

	return compare_u64((*a)->time_ns, (*b)->time_ns);
}

/* Lists the last @most of the lines, the oldest first. */
static void list_choice(struct page *page, enum list list, struct choice *choice, size_t most)
{
	qsort(choice->lines, choice->count, sizeof(void *), by_time);
	for (size_t i = choice->count - MIN(choice->count, most); i < choice->count; i++) {
		const struct line *line = choice->lines[i];

		page_begin_entry();
		jsonl_number("ts_ns", line->time_ns);
		jsonl_number("cpu", line->cpu);
		jsonl_number("pid", line->pid);
		jsonl_string("channel", line->channel);
		jsonl_string("msg", line->message);
		page_end_entry(page, list, "[%s] %s %s: %.120s", phrase_of_time(line->time_ns).text,
			       line->context == TCHAN_CONTEXT_TASK ?
			       phrase_of_task(line->comm, line->pid).text :
			       tchan_context_name(line->context), line->channel, line->message);
	}
}

static void list_records(struct verdict *verdict)
{
	const struct recent *recent = &verdict->evidence->recent;
	const char *module = verdict->suspect.module;
	const struct tail *of_module = module ? recent_of_module(recent, module) : NULL;
	struct choice choice = choice_within(verdict, U64_MAX);
	char what[128], command[128];

	choose_tail(&choice, of_module);
	if (verdict->has_culprit)
		choose_tail(&choice, recent_of_writer(recent, &verdict->culprit));
	if (verdict->cause && !verdict->has_culprit && !module) {
		choice.reach_ns = JUST_BEFORE_NS;
		choose_tail(&choice, &recent->all);
	}
	list_choice(&verdict->page, LIST_RECORDS, &choice, ARRAY_SIZE(choice.lines));
	if (!module || of_module)
		return;
	snprintf(what, sizeof(what), "What %.56s did before, since it has no records.", module);
	snprintf(command, sizeof(command), "tracectl sites --module %.56s --on", module);
	page_lacks(&verdict->page, what, command);
}

/* Of the kernel's reports, those count that the verdict does not rest on: the last of each kind. */
static void list_errors(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct report *last[REPORT_CHECK] = {};
	struct choice choice = choice_within(verdict, verdict->cause ? SHORTLY_NS : U64_MAX);
	const bool is_hang = verdict->cause >= CAUSE_DEADLOCK && verdict->cause <= CAUSE_RCU_STALL;

	for_each_report(report, evidence)
		if (report->kind != REPORT_CHECK && report->kind != REPORT_PANIC &&
		    (report->kind < REPORT_HUNG || !is_hang) &&
		    report->line.time_ns <= choice.until_ns &&
		    !is_same_line(&report->line, &verdict->culprit))
			last[report->kind] = report;
	choose_tail(&choice, &evidence->recent.errors);
	for (size_t kind = 0; kind < ARRAY_SIZE(last); kind++)
		if (last[kind] && choice.count < ARRAY_SIZE(choice.lines))
			choose_line(&choice, &last[kind]->line);
	list_choice(&verdict->page, LIST_ERRORS, &choice, TAIL_LINES);
	/* An oops is too grave to give way to later errors. */
	if (last[REPORT_OOPS])
		verdict_claim(verdict,
			      "The machine had survived an oops at %s, which may be related.",
			      phrase_of_time(last[REPORT_OOPS]->line.time_ns).text);
}

static void list_modules(struct verdict *verdict)
{
	const u64 until_ns = end_of_lead_up(verdict);
	char text[TAIL_LINES * 128] = "";
	int length = 0;

	page_begin_entry();
	jsonl_open_array("changes");
	for (size_t age = 0; age < TAIL_LINES; age++) {
		const struct line *line = tail_line(&verdict->evidence->recent.loads, age);
		char verb[8], name[TCHAN_MODULE_NAME_SIZE];

		if (!line || line->time_ns > until_ns || until_ns - line->time_ns > SHORTLY_NS ||
		    sscanf(line->message, "%7s %55[^,]", verb, name) != 2)
			continue;
		jsonl_open_object(NULL);
		jsonl_string("module", name);
		jsonl_string("change", verb);
		jsonl_number("ts_ns", line->time_ns);
		jsonl_close_object();
		length += snprintf(text + length, sizeof(text) - length, "%s%s %sed %.20s earlier",
				   length ? ", " : "", name, verb,
				   phrase_of_age(until_ns - line->time_ns).text);
	}
	jsonl_close_array();
	if (length)
		page_end_entry(&verdict->page, LIST_MODULES, "%s", text);
}

static void list_scope(const struct scope *scope, void *context)
{
	struct verdict *verdict = context;
	const struct line *culprit = &verdict->culprit;
	const struct tchan_word name = tchan_site_name(scope->site);
	const u64 until_ns = end_of_lead_up(verdict);
	const bool is_own = scope->thread.pinned ? scope->thread.cpu == culprit->cpu :
						   scope->thread.pid == culprit->pid;

	if ((verdict->has_culprit && !is_own) || scope->start_ns > until_ns)
		return;
	page_begin_entry();
	jsonl_string("channel", scope->channel->name);
	jsonl_bytes("name", name.start, tchan_word_length(name));
	jsonl_number("pid", scope->thread.pid);
	jsonl_number("start_ns", scope->start_ns);
	jsonl_bool("certain", scope->certain);
	page_end_entry(&verdict->page, LIST_SCOPES, "%s %s: %.*s, open for %s%s",
		       phrase_of_task(scope->comm, scope->thread.pid).text, scope->channel->name,
		       (int)MIN(tchan_word_length(name), 100), name.start,
		       phrase_of_age(until_ns - scope->start_ns).text,
		       scope->certain ? "" : " (its end may be among lost records)");
}

void context_add_history(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	struct choice decisions = choice_within(verdict, SHORTLY_NS);

	list_records(verdict);
	list_errors(verdict);
	if (verdict->cause) {
		scopes_visit_open(&evidence->scopes, &evidence->run, list_scope, verdict);
		choose_tail(&decisions, &evidence->recent.decisions);
		list_choice(&verdict->page, LIST_DECISIONS, &decisions, LINES_OF_EACH);
		list_modules(verdict);
	}
	if (verdict->suspect.function && !verdict->suspect.file)
		page_lacks(&verdict->page,
			   "The lines of source: give its debug files with --debug-dir.", NULL);
	if (evidence->tasks.damaged || evidence->tasks.image_cut_off)
		page_lacks(&verdict->page, "A part of the history is damaged or missing.", NULL);
}
