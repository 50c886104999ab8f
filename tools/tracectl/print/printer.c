// SPDX-License-Identifier: GPL-2.0
/* The sink that prints events as text or JSON. */
#include <stdint.h>

#include "lib/image/summary.h"
#include "lib/text/setting.h"
#include "symbols/frames.h"
#include "tracepoints/tracepoints.h"
#include "util/message.h"
#include "util/output.h"
#include "json_cache.h"
#include "printer.h"
#include "run_notes.h"
#include "scopes.h"
#include "typed_json.h"
#include "wall_clock.h"

/**
 * struct printer - the state of a print sink
 * @sink: its operations
 * @has_run: there has been a run
 * @ended: the run has ended, and its summary was printed
 * @crashed: the run has ended abnormally
 * @run: the run's latest state
 * @system: its kernel and modules, or NULL
 * @scopes: the open scopes, which are followed only if the run has @crashed
 * @json: it prints JSON, and not text
 * @tasks: the members that write_task() gives
 * @kinds: those of write_kind()
 * @sites: those of write_site()
 * @wall_clock: what the JSON so far has said of the wall clock
 * @layout: lays out the lines of text
 * @message: room for a message
 */
struct printer {
	struct sink sink;
	bool has_run;
	bool ended;
	bool crashed;
	struct tchan_run run;
	const struct tchan_system *system;
	struct scopes scopes;
	bool json;
	struct json_cache tasks;
	struct json_cache kinds;
	struct json_cache sites;
	struct wall_clock wall_clock;
	struct layout *layout;
	char message[TCHAN_MESSAGE_MAX];
};

static void print_text(struct printer *printer, const struct tchan_event *event)
{
	struct frames frames;

	layout_print(printer->layout, event);
	if (!event->stack || !event->stack->nr_frames)
		return;
	frames = frames_of_event(event);
	for (size_t i = 0; i < frames.count; i++)
		frame_print_line(frames.items[i]);
	frames_free(&frames);
}

static void write_task(const struct tchan_event *event)
{
	jsonl_number("cpu", event->cpu);
	jsonl_number("pid", event->pid);
	if (event->process != TCHAN_NO_PROCESS)
		jsonl_number("process", event->process);
	jsonl_string("comm", event->comm);
}

static void write_kind(const struct tchan_event *event)
{
	jsonl_string("channel", event->channel->name);
	jsonl_groups("groups", event->mask, event->channel->groups);
	jsonl_string("level", tchan_level_name(event->level));
}

static void write_site(const struct tchan_event *event)
{
	static const char *const keys[] = { "file", "line", "function", "module" };
	const struct tchan_site_info *site = event->site;

	jsonl_string("context", tchan_context_name(event->context));
	if (!site || !tchan_site_is_real(site)) {
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			jsonl_null(keys[i]);
		return;
	}
	jsonl_string_or_null("file", tchan_known_place(site->file));
	if (site->def->line)
		jsonl_number("line", site->def->line);
	else
		jsonl_null("line");
	jsonl_string_or_null("function", tchan_known_place(site->function));
	jsonl_string("module", site->module);
}

static void write_stack(const struct tchan_event *event)
{
	const struct tchan_stack_info *stack = event->stack;
	struct frames frames;

	if (!stack->nr_frames) {
		jsonl_string("stack_lost", stack->table_full ? "table full" : "undefined");
		return;
	}
	jsonl_open_array("stack");
	for (unsigned int i = 0; i < stack->nr_frames; i++)
		jsonl_string(NULL, tchan_frame_symbol(stack->frames[i]));
	jsonl_close_array();
	frames = frames_of_event(event);
	frames_to_json(&frames, true);
	frames_free(&frames);
}

static void write_record(struct printer *printer, const struct tchan_event *event)
{
	struct tchan_text message = TCHAN_TEXT(printer->message);
	const struct json_key task = { {
		event->cpu, (u64)event->process << 32 | event->pid,
		tchan_load(event->comm, sizeof(u64)), tchan_load(event->comm + 8, sizeof(u64)),
	} };
	const struct json_key kind = { { (uintptr_t)event->channel, event->mask, event->level } };
	const struct json_key site = { { (uintptr_t)event->site, event->context } };

	_Static_assert(TCHAN_COMM_SIZE == 2 * sizeof(u64), "the key lacks a part of the name");
	event_json_message(event, &message);
	json_cache_write(&printer->tasks, task, write_task, event);
	json_cache_write(&printer->kinds, kind, write_kind, event);
	jsonl_bytes("msg", message.data, message.length);
	json_cache_write(&printer->sites, site, write_site, event);
	typed_json_write(event);
	if (message.cut)
		jsonl_bool("truncated", true);
	if (event->stack)
		write_stack(event);
}

static void print_json(struct printer *printer, const struct tchan_event *event)
{
	static const char *const losses[] = {
		[TCHAN_LOSS_OVERWRITTEN] = "overwritten",
		[TCHAN_LOSS_REFUSED] = "refused",
	};
	static const char *const units[] = {
		[TCHAN_DAMAGE_BLOCKS] = "blocks",
		[TCHAN_DAMAGE_ENTRIES] = "entries",
		[TCHAN_DAMAGE_BYTES] = "bytes",
		[TCHAN_DAMAGE_PAGES] = "pages",
	};

	jsonl_begin(event_type_name(event));
	jsonl_number("ts_ns", event->time_ns);
	switch (event->type) {
	case TCHAN_EVENT_RECORD:
		write_record(printer, event);
		break;
	case TCHAN_EVENT_LOST:
		jsonl_string("channel", event->channel->name);
		jsonl_number("cpu", event->cpu);
		jsonl_number("count", event->count);
		jsonl_string("reason", losses[event->loss]);
		break;
	case TCHAN_EVENT_FROZEN:
		if (event->count != TCHAN_THAWED)
			jsonl_string("reason", tchan_frozen_name(event->count));
		break;
	case TCHAN_EVENT_EVICTED:
		jsonl_number("count", event->count);
		break;
	case TCHAN_EVENT_DAMAGE:
		jsonl_string("unit", units[event->damage]);
		jsonl_number("count", event->count);
		break;
	}
	jsonl_end();
}

static void print_line(struct sink *sink, const struct tchan_event *event)
{
	struct printer *printer = (struct printer *)sink;

	if (printer->json)
		print_json(printer, event);
	else
		print_text(printer, event);
}

static void print_event(struct sink *sink, const struct tchan_event *event)
{
	struct printer *printer = (struct printer *)sink;

	if (printer->crashed)
		scopes_take(&printer->scopes, event, false);
	if (printer->json)
		wall_clock_tell(&printer->wall_clock, wall_clock_at(event));
	print_line(sink, event);
}

static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	struct printer *printer = (struct printer *)sink;

	if (printer->crashed)
		scopes_take(&printer->scopes, event, true);
}

static void take_cut_off(struct sink *sink)
{
	struct printer *printer = (struct printer *)sink;

	printer->scopes.damaged = true;
	/* Text needs no notice: it claims nothing about the end, and a person sees the warning. */
	if (printer->json)
		run_print_cut_off_notice(true);
}

static void finish_run(struct printer *printer)
{
	scopes_print(&printer->scopes, &printer->run, printer->json);
	scopes_reset(&printer->scopes);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	layout_take_run(((struct printer *)sink)->layout, run);
}

static void take_channel(struct sink *sink, const struct tchan_channel_info *channel)
{
	layout_take_channel(((struct printer *)sink)->layout, channel);
}

static void take_system(struct sink *sink, const struct tchan_system *system)
{
	((struct printer *)sink)->system = system;
}

static void print_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct printer *printer = (struct printer *)sink;

	if (another)
		finish_run(printer);
	if (another || !printer->has_run)
		printer->wall_clock = (struct wall_clock){ .offset_ns = run->wall_offset_ns };
	printer->has_run = true;
	take_run(sink, run, another);
	if (!run_has_ended(run) && run->trigger.id &&
	    (another || run->trigger.time_ns != printer->run.trigger.time_ns))
		run_print_trigger(&run->trigger, printer->json);
	printer->run = *run;
	printer->crashed = run_has_ended(run) && !tchan_ending_is_clean(run->ending);
	if (printer->ended && !another)
		return;
	printer->ended = run_has_ended(run);
	if (printer->ended && printer->json)
		run_summary_print_json(run, printer->system);
	else if (printer->ended)
		run_summary_print(run, printer->system);
}

static void print_channel(struct sink *sink, const struct tchan_channel_info *channel)
{
	struct printer *printer = (struct printer *)sink;

	take_channel(sink, channel);
	if (!printer->ended || !(channel->flags & TCHAN_CHANNEL_VOLATILE))
		return;
	if (printer->json) {
		jsonl_begin("volatile");
		jsonl_string("channel", channel->name);
		jsonl_end();
	} else {
		output_printf(channel->flags & TCHAN_CHANNEL_PARTLY ?
			      "# only partly in reserved RAM, so some of its history is gone: " :
			      "# not in reserved RAM, so its history is gone: ");
		output_escaped(channel->name);
		output_printf("\n");
	}
}

static void print_close(struct sink *sink)
{
	struct printer *printer = (struct printer *)sink;

	finish_run(printer);
	json_cache_clear(&printer->tasks);
	json_cache_clear(&printer->kinds);
	json_cache_clear(&printer->sites);
	layout_free(printer->layout);
	free(printer);
}

struct sink *line_sink_new(bool json, const struct layout_options *layout)
{
	struct printer *printer = need(calloc(1, sizeof(*printer)));

	printer->sink.keeps_no_stacks = true;
	printer->sink.run = take_run;
	printer->sink.channel = take_channel;
	printer->sink.event = print_line;
	printer->sink.close = print_close;
	printer->json = json;
	printer->layout = layout_new(layout);
	return &printer->sink;
}

struct sink *print_sink_new(bool json, const struct layout_options *layout)
{
	struct sink *sink = line_sink_new(json, layout);

	sink->system = take_system;
	sink->run = print_run;
	sink->event = print_event;
	sink->channel = print_channel;
	sink->filtered_out = take_filtered_out;
	sink->image_cut_off = take_cut_off;
	return sink;
}
