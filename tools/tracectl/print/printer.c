// SPDX-License-Identifier: GPL-2.0
/* The sink that prints events as text or JSON. */
#include <linkhash.h>

#include "lib/image/summary.h"
#include "lib/text/setting.h"
#include "symbols/frames.h"
#include "util/message.h"
#include "util/output.h"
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
 * @scopes: the open scopes, which are followed only if the run has @crashed
 * @log: the JSON object that all records share, for speed; NULL for text
 * @channel: the channel whose name is in @log
 * @mask: the mask whose groups are in @log
 * @site: the call site whose file and line are in @log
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
	struct scopes scopes;
	struct json_object *log;
	const struct tchan_channel_info *channel;
	u64 mask;
	const struct tchan_site_info *site;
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

static void set_site(struct json_object *log, const struct tchan_site_info *site)
{
	static const char *const keys[] = { "file", "line", "function", "module" };

	if (!site || !tchan_site_is_real(site)) {
		for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
			jsonl_set(log, keys[i], NULL);
		return;
	}
	jsonl_set_string(log, "file", site->file);
	jsonl_set_number(log, "line", site->def->line);
	jsonl_set_string(log, "function", site->function);
	jsonl_set_string(log, "module", site->module);
}

static void set_stack(struct json_object *log, const struct tchan_event *event)
{
	const struct tchan_stack_info *stack = event->stack;
	struct json_object *symbols;
	struct frames frames;

	if (!stack->nr_frames) {
		jsonl_set_string(log, "stack_lost", stack->table_full ? "table full" : "undefined");
		return;
	}
	symbols = need(json_object_new_array());
	for (unsigned int i = 0; i < stack->nr_frames; i++)
		jsonl_append(symbols, json_object_new_string(tchan_frame_symbol(stack->frames[i])));
	jsonl_set(log, "stack", symbols);
	frames = frames_of_event(event);
	jsonl_set(log, "frames", frames_json(&frames));
	frames_free(&frames);
}

/* Takes away all but the first @count keys. */
static void trim(struct json_object *log, int count)
{
	struct lh_entry *entry, *next;

	lh_foreach_safe(json_object_get_object(log), entry, next) {
		if (count-- <= 0)
			json_object_object_del(log, lh_entry_k(entry));
	}
}

static void print_json_record(struct printer *printer, const struct tchan_event *event)
{
	struct tchan_text message = TCHAN_TEXT(printer->message);
	struct json_object *log = printer->log;
	int common_keys;

	tchan_event_message(event, &message);
	jsonl_set_string(log, "type", event_type_name(event));
	jsonl_set_number(log, "ts_ns", event->time_ns);
	jsonl_set_number(log, "cpu", event->cpu);
	jsonl_set_number(log, "pid", event->pid);
	jsonl_set_string(log, "comm", event->comm);
	if (event->channel != printer->channel || event->mask != printer->mask) {
		jsonl_set_string(log, "channel", event->channel->name);
		jsonl_set(log, "groups", jsonl_groups(event->mask, event->channel->groups));
	}
	jsonl_set_string(log, "level", tchan_level_name(event->level));
	jsonl_set_bytes(log, "msg", message.data, message.length);
	jsonl_set_string(log, "context", tchan_context_name(event->context));
	if (!event->site || event->site != printer->site)
		set_site(log, event->site);
	printer->channel = event->channel;
	printer->mask = event->mask;
	printer->site = event->site;

	common_keys = json_object_object_length(log);
	typed_json_set(log, event);
	if (message.cut)
		jsonl_set_bool(log, "truncated", true);
	if (event->stack)
		set_stack(log, event);
	jsonl_print(log);
	if (json_object_object_length(log) > common_keys)
		trim(log, common_keys);
}

static struct json_object *new_event(const struct tchan_event *event)
{
	struct json_object *object = jsonl_new(event_type_name(event));

	jsonl_set_number(object, "ts_ns", event->time_ns);
	return object;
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
	};
	struct json_object *object = NULL;

	switch (event->type) {
	case TCHAN_EVENT_RECORD:
		print_json_record(printer, event);
		return;
	case TCHAN_EVENT_LOST:
		object = new_event(event);
		jsonl_set_string(object, "channel", event->channel->name);
		jsonl_set_number(object, "cpu", event->cpu);
		jsonl_set_number(object, "count", event->count);
		jsonl_set_string(object, "reason", losses[event->loss]);
		break;
	case TCHAN_EVENT_FROZEN:
		object = new_event(event);
		if (event->count != TCHAN_THAWED)
			jsonl_set_string(object, "reason", tchan_frozen_name(event->count));
		break;
	case TCHAN_EVENT_EVICTED:
		object = new_event(event);
		jsonl_set_number(object, "count", event->count);
		break;
	case TCHAN_EVENT_DAMAGE:
		object = new_event(event);
		jsonl_set_string(object, "unit", units[event->damage]);
		jsonl_set_number(object, "count", event->count);
		break;
	}
	jsonl_print_last(object);
}

static void print_line(struct sink *sink, const struct tchan_event *event)
{
	struct printer *printer = (struct printer *)sink;

	if (printer->log)
		print_json(printer, event);
	else
		print_text(printer, event);
}

static void print_event(struct sink *sink, const struct tchan_event *event)
{
	struct printer *printer = (struct printer *)sink;

	if (printer->crashed)
		scopes_take(&printer->scopes, event, false);
	if (printer->log)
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
	if (printer->log)
		run_print_cut_off_notice(true);
}

static void finish_run(struct printer *printer)
{
	scopes_print(&printer->scopes, &printer->run, printer->log);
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

static void print_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct printer *printer = (struct printer *)sink;

	if (another)
		finish_run(printer);
	if (another || !printer->has_run)
		printer->wall_clock = (struct wall_clock){ .offset_ns = run->wall_offset_ns };
	printer->has_run = true;
	take_run(sink, run, another);
	printer->run = *run;
	printer->crashed = run_has_ended(run) && !tchan_ending_is_clean(run->ending);
	if (printer->ended && !another)
		return;
	printer->ended = run_has_ended(run);
	if (printer->ended && printer->log)
		jsonl_print_last(run_summary_json(run));
	else if (printer->ended)
		run_summary_print(run);
}

static void print_channel(struct sink *sink, const struct tchan_channel_info *channel)
{
	struct printer *printer = (struct printer *)sink;

	take_channel(sink, channel);
	if (!printer->ended || !(channel->flags & TCHAN_CHANNEL_VOLATILE))
		return;
	if (printer->log) {
		struct json_object *object = jsonl_new("volatile");

		jsonl_set_string(object, "channel", channel->name);
		jsonl_print_last(object);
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
	json_object_put(printer->log);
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
	printer->log = json ? jsonl_new("log") : NULL;
	printer->layout = layout_new(layout);
	return &printer->sink;
}

struct sink *print_sink_new(bool json, const struct layout_options *layout)
{
	struct sink *sink = line_sink_new(json, layout);

	sink->run = print_run;
	sink->event = print_event;
	sink->channel = print_channel;
	sink->filtered_out = take_filtered_out;
	sink->image_cut_off = take_cut_off;
	return sink;
}
