// SPDX-License-Identifier: GPL-2.0
/* The sink of "tracectl explain", which gives its verdict once it has the whole image. */
#include <stdio.h>

#include "lib/image/summary.h"
#include "print/run_notes.h"
#include "util/output.h"
#include "context.h"
#include "diagnose.h"
#include "sink.h"

struct explainer {
	struct sink sink;
	const struct reader *reader;
	enum explain_format format;
	struct evidence evidence;
};

static struct phrase phrase_of_signature(const struct verdict *verdict)
{
	struct phrase phrase = {};

	if (verdict->cause)
		snprintf(phrase.text, sizeof(phrase.text), "%016llx", verdict->signature);
	return phrase;
}

static void print_suspect(const struct verdict *verdict)
{
	const struct frame *suspect = &verdict->suspect;

	output_printf("Suspect:    ");
	if (!suspect->function) {
		output_printf("none; the evidence points at no function\n");
		return;
	}
	output_escaped(phrase_of_frame(suspect).text);
	if (suspect->file) {
		output_printf(" (");
		output_escaped(suspect->file);
		output_printf(":%u)", suspect->line);
	}
	output_printf("%s\n", verdict->thin ? "; the evidence for this is thin" : "");
}

static void print_ending(const struct evidence *evidence)
{
	const struct tchan_run *run = &evidence->run;
	char room[TCHAN_SUMMARY_MAX];
	struct tchan_text text = TCHAN_TEXT(room);

	tchan_text_string(&text, "Ending:     ");
	tchan_ending_describe(run, &text);
	if (run->start_ns) {
		tchan_text_string(&text, "\nKernel:     ");
		tchan_text_escaped_string(&text, run->release);
		tchan_text_string(&text, ", ");
		tchan_text_date(&text, (evidence->end_ns + run->wall_offset_ns) / 1000000000);
		tchan_text_string(&text, " UTC, after ");
		tchan_text_string(&text, phrase_of_age(evidence->end_ns).text);
	}
	output_printf("%.*s\n", (int)text.length, room);
}

static void print_text(const struct verdict *verdict)
{
	output_printf("Cause:      %s: ", cause_name(verdict->cause));
	output_escaped(verdict->summary);
	output_printf("%s\n", verdict->is_over ? ", but that passed" : "");
	if (verdict->cause) {
		print_suspect(verdict);
		output_printf("Signature:  %s\n", phrase_of_signature(verdict).text);
	}
	print_ending(verdict->evidence);
	page_print(&verdict->page);
}

static void print_json(const struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct frame *suspect = &verdict->suspect;

	jsonl_begin("explanation");
	jsonl_string("cause", cause_name(verdict->cause));
	jsonl_string_or_null("function", suspect->function);
	jsonl_string_or_null("module", suspect->module);
	jsonl_string_or_null("signature", phrase_of_signature(verdict).text);
	jsonl_string("summary", verdict->summary);
	jsonl_bool("thin", suspect->function && verdict->thin);
	jsonl_bool("over", verdict->is_over);
	if (suspect->file) {
		jsonl_string("file", suspect->file);
		jsonl_number("line", suspect->line);
	}
	if (verdict->has_culprit) {
		jsonl_number("pid", verdict->culprit.pid);
		jsonl_string("comm", verdict->culprit.comm);
	}
	page_write_json(&verdict->page);
	jsonl_end();
	run_summary_print_json(&evidence->run, tchan_decoder_system(evidence->decoder));
}

static void print_brief(const struct verdict *verdict)
{
	output_printf("cause %s", cause_name(verdict->cause));
	if (verdict->suspect.function) {
		output_printf(" in ");
		output_escaped(phrase_of_frame(&verdict->suspect).text);
	}
	if (verdict->cause)
		output_printf(", signature %s", phrase_of_signature(verdict).text);
}

static void take_chunk(struct sink *sink, const struct tchan_chunk *chunk)
{
	evidence_take_chunk(&((struct explainer *)sink)->evidence, chunk);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	evidence_take_event(&((struct explainer *)sink)->evidence, event);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct explainer *explainer = (struct explainer *)sink;

	if (another)
		fail("%s holds more than one run; give one image at a time",
		     explainer->reader->input_name);
	explainer->evidence.run = *run;
}

static void take_cut_off(struct sink *sink)
{
	((struct explainer *)sink)->evidence.tasks.image_cut_off = true;
}

static void report(struct sink *sink)
{
	struct explainer *explainer = (struct explainer *)sink;
	struct verdict verdict = { .evidence = &explainer->evidence };

	evidence_finish(&explainer->evidence, explainer->reader->decoder);
	diagnose(&verdict);
	context_add_tasks(&verdict);
	context_add_history(&verdict);
	if (explainer->format == EXPLAIN_JSON)
		print_json(&verdict);
	else if (explainer->format == EXPLAIN_TEXT)
		print_text(&verdict);
	else
		print_brief(&verdict);
	page_free(&verdict.page);
	evidence_free(&explainer->evidence);
	free(explainer);
}

struct sink *explain_sink_new(const struct reader *reader, enum explain_format format)
{
	struct explainer *explainer = need(calloc(1, sizeof(*explainer)));

	/* What a task waits for shows in the very frames that other commands hide. */
	frames_show_hidden();
	explainer->sink = (struct sink){
		.chunk = take_chunk,
		.run = take_run,
		.event = take_event,
		.image_cut_off = take_cut_off,
		.close = report,
	};
	explainer->reader = reader;
	explainer->format = format;
	explainer->evidence.run.ending = TCHAN_ENDING_UNKNOWN;
	return &explainer->sink;
}
