// SPDX-License-Identifier: GPL-2.0
/* The sink of --by-channel: a run's ending, then each channel's events in a section of its own. */
#include "util/map.h"
#include "util/output.h"
#include "util/spool.h"
#include "printer.h"
#include "run_notes.h"
#include "scopes.h"
#include "sections.h"
#include "wall_clock.h"

#define NS_PER_SECOND	1000000000

/* The place in a section's text just after a loss. An @offset of 0 means that nothing was lost. */
struct loss_mark {
	u64 offset;
	u64 time_ns;
};

/**
 * struct lines - events that are printed now, and output later
 * @text: the lines
 * @first: the wall clock at the first event. Whether JSON has to tell it depends on what comes
 *	before @text in the output, so it is not in @text.
 * @last: the wall clock as it stands at the end of @text
 */
struct lines {
	struct spool_text text;
	struct wall_clock first;
	struct wall_clock last;
};

/**
 * struct section - the channels of one name
 * @name: their name, which belongs to the decoder
 * @persistent: all their rings were in reserved RAM
 * @partly: the section is not @persistent, but some of its records were in reserved RAM
 * @records: how many records are in @lines
 * @lines: their events
 * @complete: the last loss, after which the section is complete
 * @refusal: a later loss of records that a freeze refused. It is a gap only if a thaw follows.
 * @thaws: how many thaws the report had counted at @refusal
 */
struct section {
	const char *name;
	bool persistent;
	bool partly;
	u64 records;
	struct lines lines;
	struct loss_mark complete;
	struct loss_mark refusal;
	u64 thaws;
};

/**
 * struct report - one run's sections
 * @run: the run's latest state
 * @system: its kernel and modules, or NULL
 * @sections: the sections, ordered by name
 * @notices: the events that belong to no channel
 * @spool: holds the texts
 * @wall_clock: what the output so far has said of the wall clock
 * @scopes: the scopes that are open
 * @frozen: the recorder was frozen at the last event
 * @thaws: how many there have been
 * @damaged: some damage was skipped, which may have been any channel's
 * @image_cut_off: an image of the run lacks its end, which counts as damage
 * @complete: the latest of the sections' marks
 * @gone: how many sections have no mark, since their records did not survive
 */
struct report {
	struct tchan_run run;
	const struct tchan_system *system;
	struct map sections;
	struct lines notices;
	struct spool spool;
	struct wall_clock wall_clock;
	struct scopes scopes;
	bool frozen;
	u64 thaws;
	bool damaged;
	bool image_cut_off;
	struct loss_mark complete;
	u64 gone;
};

struct sorter {
	struct sink sink;
	bool json;
	const char *cpus;
	struct sink *printer;
	struct buffer printed;
	const struct tchan_system *next_system;
	struct report report;
};

static const struct report empty_report = { .run.ending = TCHAN_ENDING_UNKNOWN };

static int compare_sections(const void *a, const void *b)
{
	return strverscmp(((const struct section *)a)->name, ((const struct section *)b)->name);
}

static const struct map_type section_map = {
	.item_size = sizeof(struct section),
	.compare = compare_sections,
};

static struct section *section_of(struct report *report, const struct tchan_channel_info *channel)
{
	const struct section key = { .name = channel->name, .persistent = true };

	return map_find_or_add(&report->sections, &section_map, &key);
}

static void take_channel(struct sink *sink, const struct tchan_channel_info *channel)
{
	struct sorter *sorter = (struct sorter *)sink;
	struct section *section = section_of(&sorter->report, channel);

	sorter->printer->channel(sorter->printer, channel);
	if (channel->flags & TCHAN_CHANNEL_VOLATILE)
		section->persistent = false;
	section->partly |= channel->flags & TCHAN_CHANNEL_PARTLY;
}

static void settle_refusal(const struct report *report, struct section *section)
{
	if (section->thaws != report->thaws && section->refusal.offset > section->complete.offset)
		section->complete = section->refusal;
}

static void take_loss(const struct report *report, struct section *section,
		      const struct tchan_event *event)
{
	const struct loss_mark mark = { section->lines.text.length, event->time_ns };

	settle_refusal(report, section);
	if (report->frozen && event->type == TCHAN_EVENT_LOST &&
	    event->loss == TCHAN_LOSS_REFUSED) {
		section->refusal = mark;
		section->thaws = report->thaws;
	} else {
		section->complete = mark;
	}
}

static void add_line(struct sorter *sorter, struct lines *lines, const struct tchan_event *event)
{
	sorter->printed.length = 0;
	output_divert(&sorter->printed);
	if (sorter->json && lines->text.length) {
		wall_clock_tell(&lines->last, wall_clock_at(event));
	} else if (sorter->json) {
		lines->first = wall_clock_at(event);
		lines->last = lines->first;
	}
	sorter->printer->event(sorter->printer, event);
	output_divert(NULL);
	spool_add(&sorter->report.spool, &lines->text, sorter->printed.data,
		  sorter->printed.length);
}

/* To be called just before @lines are output. */
static void tell_wall_clock(struct sorter *sorter, const struct lines *lines)
{
	if (!sorter->json || !lines->text.length)
		return;
	wall_clock_tell(&sorter->report.wall_clock, lines->first);
	sorter->report.wall_clock = lines->last;
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct sorter *sorter = (struct sorter *)sink;
	struct report *report = &sorter->report;
	struct section *section = event->channel ? section_of(report, event->channel) : NULL;

	scopes_take(&report->scopes, event, false);
	add_line(sorter, section ? &section->lines : &report->notices, event);

	if (section) {
		section->records += event->type == TCHAN_EVENT_RECORD;
		if (event->type == TCHAN_EVENT_LOST || event->dictionary_full)
			take_loss(report, section, event);
	} else if (event->type == TCHAN_EVENT_FROZEN) {
		report->frozen = event->count != TCHAN_THAWED;
		report->thaws += !report->frozen;
	} else if (event->type == TCHAN_EVENT_DAMAGE) {
		report->damaged = true;
	}
}

static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	scopes_take(&((struct sorter *)sink)->report.scopes, event, true);
}

static void take_watermark(struct sink *sink, u64 time_ns)
{
	scopes_advance(&((struct sorter *)sink)->report.scopes, time_ns);
}

static void take_cut_off(struct sink *sink)
{
	struct report *report = &((struct sorter *)sink)->report;

	report->scopes.damaged = true;
	report->damaged = true;
	report->image_cut_off = true;
}

static bool is_gone(const struct report *report, const struct section *section)
{
	return !section->persistent && run_has_ended(&report->run);
}

static void sum_up(void *item, void *context)
{
	struct section *section = item;
	struct report *report = context;

	settle_refusal(report, section);
	if (is_gone(report, section))
		report->gone++;
	else if (section->complete.offset && section->complete.time_ns >= report->complete.time_ns)
		report->complete = section->complete;
}

static void print_since(const struct sorter *sorter, const struct loss_mark *mark)
{
	output_printf("complete on %s from ", sorter->cpus);
	if (mark->offset)
		output_printf("%llu.%09llu", mark->time_ns / NS_PER_SECOND,
			      mark->time_ns % NS_PER_SECOND);
	else
		output_printf("the start");
	output_printf("%s\n", sorter->report.damaged ? ", apart from any damage" : "");
}

static void print_summary(struct sorter *sorter)
{
	struct report *report = &sorter->report;

	if (sorter->json) {
		run_summary_begin_json(&report->run, report->system);
		jsonl_number("complete_from_ns", report->complete.time_ns);
		jsonl_end();
	} else {
		run_summary_print(&report->run, report->system);
		output_printf("# all channels shown%s are ",
			      report->gone ? " that were in reserved RAM" : "");
		print_since(sorter, &report->complete);
	}
	report->wall_clock = (struct wall_clock){ .offset_ns = report->run.wall_offset_ns };
	tell_wall_clock(sorter, &report->notices);
	spool_output(&report->spool, &report->notices.text, 0, report->notices.text.length);
	if (report->image_cut_off)
		run_print_cut_off_notice(sorter->json);
}

static void print_title(const struct sorter *sorter, const struct section *section)
{
	static const char *const places[] = {
		", not in reserved RAM", ", only partly in reserved RAM"
	};
	static const char *const losses[] = {
		", so its history is gone", ", so some of its history is gone"
	};
	bool gone = is_gone(&sorter->report, section);

	if (!sorter->json) {
		output_printf("\n== ");
		output_escaped(section->name);
		output_printf(": %llu record%s%s%s ==\n", section->records,
			      section->records == 1 ? "" : "s",
			      section->persistent ? "" : places[section->partly],
			      gone ? losses[section->partly] : "");
		return;
	}
	jsonl_begin("channel");
	jsonl_string("name", section->name);
	jsonl_number("records", section->records);
	jsonl_bool("persistent", section->persistent);
	if (gone)
		jsonl_null("complete_from_ns");
	else
		jsonl_number("complete_from_ns", section->complete.time_ns);
	jsonl_end();
}

static void print_mark(const struct sorter *sorter, const struct section *section)
{
	if (!sorter->json) {
		output_printf("-- ");
		print_since(sorter, &section->complete);
		return;
	}
	jsonl_begin("complete");
	jsonl_string("channel", section->name);
	jsonl_number("ts_ns", section->complete.time_ns);
	jsonl_end();
}

static void print_section(void *item, void *context)
{
	const struct section *section = item;
	struct sorter *sorter = context;
	struct spool *spool = &sorter->report.spool;

	print_title(sorter, section);
	tell_wall_clock(sorter, &section->lines);
	spool_output(spool, &section->lines.text, 0, section->complete.offset);
	if (!is_gone(&sorter->report, section))
		print_mark(sorter, section);
	spool_output(spool, &section->lines.text, section->complete.offset,
		     section->lines.text.length);
}

static void finish_report(struct sorter *sorter)
{
	struct report *report = &sorter->report;

	map_for_each(&report->sections, sum_up, report);
	print_summary(sorter);
	map_for_each(&report->sections, print_section, sorter);
	scopes_print(&report->scopes, &report->run, sorter->json);
	scopes_reset(&report->scopes);
	spool_free(&report->spool);
	map_clear(&report->sections, &section_map);
	*report = empty_report;
}

static void take_system(struct sink *sink, const struct tchan_system *system)
{
	((struct sorter *)sink)->next_system = system;
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct sorter *sorter = (struct sorter *)sink;

	if (another) {
		finish_report(sorter);
		output_printf("%s", sorter->json ? "" : "\n");
	}
	sorter->report.run = *run;
	sorter->report.system = sorter->next_system;
	sorter->printer->run(sorter->printer, run, another);
}

static void close_sorter(struct sink *sink)
{
	struct sorter *sorter = (struct sorter *)sink;

	finish_report(sorter);
	sorter->printer->close(sorter->printer);
	free(sorter->printed.data);
	free(sorter);
}

struct sink *sections_sink_new(bool json, const struct layout_options *layout, bool all_cpus)
{
	struct sorter *sorter = need(calloc(1, sizeof(*sorter)));

	sorter->sink.keeps_no_stacks = true;
	sorter->sink.system = take_system;
	sorter->sink.run = take_run;
	sorter->sink.channel = take_channel;
	sorter->sink.event = take_event;
	sorter->sink.filtered_out = take_filtered_out;
	sorter->sink.watermark = take_watermark;
	sorter->sink.image_cut_off = take_cut_off;
	sorter->sink.close = close_sorter;
	sorter->json = json;
	sorter->cpus = all_cpus ? "all CPUs" : "the chosen CPUs";
	sorter->printer = line_sink_new(json, layout);
	sorter->report = empty_report;
	return &sorter->sink;
}
