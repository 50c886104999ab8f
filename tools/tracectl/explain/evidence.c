// SPDX-License-Identifier: GPL-2.0
/* Gathers the reports of an image, and passes its other records on to what keeps them. */
#include <stdio.h>

#include "lib/image/chunk.h"
#include "tasks/snapshot.h"
#include "evidence.h"

#define MAX_REPORTS	8192
#define FIRST_REPORTS	256

/* The bit of the kernel's taint for a module from outside its tree. */
#define TAINT_OUT_OF_TREE	(1U << 12)

void evidence_take_chunk(struct evidence *evidence, const struct tchan_chunk *chunk)
{
	threads_image_chunk(&evidence->tasks, chunk);
	if (chunk->type == TCHAN_CHUNK_REGISTERS && chunk->id < ARRAY_SIZE(evidence->registers) &&
	    tchan_chunk_body_size(chunk) >= sizeof(*evidence->registers))
		memcpy(&evidence->registers[chunk->id], chunk + 1, sizeof(*evidence->registers));
}

static bool find_kind(const struct tchan_event *event, enum report_kind *kind)
{
	static const struct {
		const char *group;
		enum report_kind kind;
	} kinds[] = {
		{ "oops", REPORT_OOPS }, { "bug", REPORT_OOPS }, { "warn", REPORT_WARN },
		{ "panic", REPORT_PANIC }, { "oom", REPORT_OOM }, { "hung", REPORT_HUNG },
		{ "stall", REPORT_STALL }, { "lockup", REPORT_SOFT_LOCKUP },
	};
	const char *group;

	*kind = REPORT_CHECK;
	if (!event->mask || strcmp(event->channel->name, "exceptions"))
		return tchan_event_is(event, TCHAN_SITE_CHECK);
	group = event->channel->groups[tchan_lowest_bit(event->mask)] ?: "";
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (!strcmp(group, kinds[i].group))
			*kind = kinds[i].kind;
	if (tchan_event_is_named(event, "hard lockup"))
		*kind = REPORT_HARD_LOCKUP;
	return *kind != REPORT_CHECK;
}

static void describe_hang(struct report *report, const struct tchan_event *event)
{
	const struct tchan_word state = tchan_event_field(event, "state").string;
	const struct tchan_field cpu = tchan_event_field(event, "cpu");
	const u64 lasted_ns = tchan_event_field(event, "blocked").magnitude ?:
			      tchan_event_field(event, "stuck").magnitude ?:
			      tchan_event_field(event, "stalled").magnitude;

	report->has_task = event->has_about;
	report->on_cpu = cpu.kind && !tchan_word_is(state, "preempted") &&
			 !tchan_word_is(state, "asleep");
	report->since_ns = event->time_ns - tchan_min(event->time_ns, lasted_ns);
	report->line.context = TCHAN_CONTEXT_TASK;
	report->line.pid = event->has_about ? event->about_pid : 0;
	snprintf(report->line.comm, sizeof(report->line.comm), "%s",
		 event->has_about ? event->about_comm : "?");
	if (cpu.kind)
		report->line.cpu = cpu.magnitude;
}

static struct report report_of(enum report_kind kind, const struct tchan_event *event,
			       const struct line *line)
{
	struct report report = {
		.kind = kind,
		.line = *line,
		.has_task = true,
		.since_ns = event->time_ns,
		.stack_id = event->stack_id,
		.stack = event->stack,
		.site = event->site,
	};

	if (kind >= REPORT_HUNG && kind <= REPORT_HARD_LOCKUP)
		describe_hang(&report, event);
	/* To x86, a double fault is a kind of NMI. */
	if (kind == REPORT_OOPS && line->context == TCHAN_CONTEXT_NMI && is_overflow(line->message))
		report.line.context = TCHAN_CONTEXT_TASK;
	return report;
}

static void keep_report(struct buffer *reports, struct report report)
{
	const size_t first = FIRST_REPORTS * sizeof(report);
	const size_t half = MAX_REPORTS / 2 * sizeof(report);

	if (reports->length == 2 * half) {
		memmove(reports->data + first, reports->data + half, half);
		reports->length = first + half;
	}
	buffer_append(reports, &report, sizeof(report));
}

/* A trigger that panics leaves no note, but its message quotes the record. */
static bool has_fired_on(const struct tchan_run *run, const struct line *line)
{
	const struct tchan_trigger_note *note = &run->trigger;
	char quote[TCHAN_NAME_SIZE + 48];

	if (note->id)
		return line->time_ns == note->time_ns && line->cpu == note->cpu &&
		       !strcmp(line->channel, note->channel);
	if (run->ending != TCHAN_ENDING_PANIC || !tchan_glob("tracechan: trigger *", run->message))
		return false;
	snprintf(quote, sizeof(quote), " on %.63s: %.40s", line->channel, line->message);
	return strstr(run->message, quote);
}

bool evidence_ends_in_oops(const struct evidence *evidence)
{
	const struct tchan_run *run = &evidence->run;

	if (run->ending == TCHAN_ENDING_OOPS)
		return true;
	if (run->oops_ns)
		return !(run->flags & TCHAN_RUN_OOPS_SURVIVED);
	/* Format 1 does not say when an oops was. */
	return run->ending == TCHAN_ENDING_PANIC && tchan_glob("Fatal exception*", run->message);
}

/* What comes later than this is the aftermath. */
static u64 end_of_lead_up(const struct evidence *evidence)
{
	const struct tchan_run *run = &evidence->run;

	if (run->oops_ns && evidence_ends_in_oops(evidence))
		return run->oops_ns;
	return run->trigger.id && run->ending != TCHAN_ENDING_RUNNING ? run->trigger.time_ns :
									U64_MAX;
}

void evidence_take_event(struct evidence *evidence, const struct tchan_event *event)
{
	const bool is_lead_up = event->time_ns <= end_of_lead_up(evidence);
	enum report_kind kind;
	struct line line;

	threads_image_event(&evidence->tasks, event);
	if (is_lead_up || event->type != TCHAN_EVENT_RECORD)
		scopes_take(&evidence->scopes, event, false);
	if (event->type != TCHAN_EVENT_RECORD)
		return;
	line = line_of(event);
	if (find_kind(event, &kind))
		keep_report(&evidence->reports, report_of(kind, event, &line));
	if (has_fired_on(&evidence->run, &line))
		evidence->fired = report_of(kind, event, &line);
	if (is_lead_up)
		recent_take(&evidence->recent, event, &line);
}

void evidence_finish(struct evidence *evidence, const struct tchan_decoder *decoder)
{
	evidence->decoder = decoder;
	threads_image_finish(&evidence->tasks, decoder);
	snapshot_add_tasks(&evidence->tasks.threads, decoder);
	evidence->end_ns = evidence->tasks.threads.now_ns;
}

const struct report *evidence_latest(const struct evidence *evidence, enum report_kind kind)
{
	const struct report *latest = NULL;

	for_each_report(report, evidence)
		if (report->kind == kind)
			latest = report;
	return latest;
}

bool evidence_is_out_of_tree(const struct evidence *evidence, const char *module)
{
	const struct tchan_system *system = tchan_decoder_system(evidence->decoder);

	for (size_t i = 0; module && system && i < system->nr_modules; i++)
		if (!strcmp(system->modules[i].name, module))
			return system->modules[i].taint & TAINT_OUT_OF_TREE;
	return false;
}

void evidence_free(struct evidence *evidence)
{
	free(evidence->reports.data);
	free(evidence->tasks.lock_chunks.data);
	recent_free(&evidence->recent);
	scopes_reset(&evidence->scopes);
	threads_free(&evidence->tasks.threads);
}
