// SPDX-License-Identifier: GPL-2.0
/*
 * The sink that writes Trace Event JSON. A slice is one event, written when its end
 * is known, so that a lost record cannot unbalance a track.
 */
#include <stdint.h>
#include <stdio.h>

#include "lib/text/setting.h"
#include "print/json_cache.h"
#include "print/processes.h"
#include "print/scopes.h"
#include "print/typed_json.h"
#include "symbols/frames.h"
#include "tracepoints/tracepoints.h"
#include "util/arith.h"
#include "util/map.h"
#include "util/message.h"
#include "util/output.h"
#include "chrome.h"
#include "cpus.h"
#include "tracks.h"

/* An arrow has to start and end in a slice. */
#define ARROW_SLICE_NS	1

#define PROLOGUE	"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
#define EPILOGUE	"]}\n"

/*
 * A scope that has not ended yet. @args are those of its beginning, after the type. @certain says
 * that no loss can have hidden the scope's end.
 */
struct open_scope {
	const struct track *track;
	u64 start_ns;
	struct tchan_word name;
	const char *category;
	struct buffer args;
	bool certain;
};

struct exporter {
	struct sink sink;
	u64 written;
	u64 arrows;
	struct tchan_run run;
	struct scopes scopes;
	struct processes processes;
	struct tracks tracks;
	struct cpus cpus;
	struct map open_scopes;
	struct json_cache categories;
	struct json_cache origins;
	struct json_cache endings;
	char message[TCHAN_MESSAGE_MAX];
};

static void emit(struct exporter *exporter)
{
	if (exporter->written++) {
		output_write(",", 1);
	} else {
		output_set_epilogue(EPILOGUE);
		output_printf(PROLOGUE);
	}
	jsonl_end();
}

/* The format counts microseconds, so three decimals keep every nanosecond. */
static void write_time(const char *key, u64 ns)
{
	char room[TCHAN_SHORT_TEXT];
	struct tchan_text number = TCHAN_TEXT(room);

	tchan_text_number(&number, ns / 1000, 0, ' ');
	tchan_text_char(&number, '.');
	tchan_text_number(&number, ns % 1000, 3, '0');
	jsonl_literal(key, number.data, number.length);
}

static struct tchan_word word_of(const char *string)
{
	return (struct tchan_word){ string, string + strlen(string) };
}

static void write_ids(const struct track *track)
{
	jsonl_number("pid", track->pid);
	jsonl_number("tid", track->tid);
}

static void begin_at(const char *phase, const struct track *track, u64 time_ns)
{
	jsonl_begin_value();
	jsonl_open_object(NULL);
	jsonl_string("ph", phase);
	if (track->ids.length)
		jsonl_repeat(&track->ids);
	else
		write_ids(track);
	write_time("ts", time_ns);
}

/* Begins an event, and leaves its "args" open. */
static void begin_event(const char *phase, const struct track *track, u64 time_ns,
			const char *category, struct tchan_word name)
{
	begin_at(phase, track, time_ns);
	jsonl_string("cat", category);
	jsonl_bytes("name", name.start, tchan_word_length(name));
	jsonl_open_object("args");
}

/* Each of these three ends an event whose "args" are open. */
static void end_event(struct exporter *exporter)
{
	jsonl_close_object();
	emit(exporter);
}

static void end_slice(struct exporter *exporter, u64 duration_ns)
{
	jsonl_close_object();
	write_time("dur", duration_ns);
	emit(exporter);
}

static void end_instant(struct exporter *exporter, bool global)
{
	jsonl_close_object();
	jsonl_string("s", global ? "g" : "t");
	emit(exporter);
}

static void announce(struct track *track, void *exporter)
{
	const size_t mark = jsonl_begin_draft();

	write_ids(track);
	jsonl_keep(mark, &track->ids);

	begin_event("M", track, 0, "__metadata",
		    word_of(track->tid ? "thread_name" : "process_name"));
	jsonl_string("name", track->name);
	end_event(exporter);
}

static const char *string_of(struct exporter *exporter, struct tchan_word word)
{
	snprintf(exporter->message, sizeof(exporter->message), "%.*s",
		 (int)tchan_word_length(word), word.start);
	return exporter->message;
}

static struct tchan_word message_of(struct exporter *exporter, const struct tchan_event *event)
{
	struct tchan_text message = TCHAN_TEXT(exporter->message);

	event_json_message(event, &message);
	return (struct tchan_word){ message.data, message.data + message.length };
}

static bool is_typed(const struct tchan_event *event)
{
	return event->site && event->site->def->type > TCHAN_SITE_CHECK;
}

static struct json_key origin_of(const struct tchan_event *record)
{
	const uintptr_t channel = (uintptr_t)record->channel;

	return (struct json_key){ { channel, record->mask, record->level, record->cpu } };
}

/* For a record whose call site is known. */
static void write_origin(const struct tchan_event *event)
{
	jsonl_number("cpu", event->cpu);
	jsonl_string("level", tchan_level_name(event->level));
	jsonl_groups("groups", event->mask, event->channel->groups);
}

/* Writes the arguments that follow "type". */
static void write_args(struct exporter *exporter, const struct tchan_event *event)
{
	if (!event->site) {
		if (event->channel)
			jsonl_number("cpu", event->cpu);
		return;
	}
	json_cache_write(&exporter->origins, origin_of(event), write_origin, event);
	typed_json_write(event);
	if (is_typed(event)) {
		const struct tchan_word message = message_of(exporter, event);

		jsonl_bytes("msg", message.start, tchan_word_length(message));
	}
	if (event->stack) {
		struct frames frames = frames_of_event(event);

		frames_to_json(&frames, true);
		frames_free(&frames);
	}
}

/*
 * A plain message is named by its text. A typed record is named by its call site, so that
 * viewers group the records of one site.
 */
static struct tchan_word name_of(struct exporter *exporter, const struct tchan_event *event)
{
	return is_typed(event) ? tchan_site_name(event->site) : message_of(exporter, event);
}

/* As begin_event(), with the arguments of @event. */
static void describe(struct exporter *exporter, const char *phase, const struct track *track,
		     u64 time_ns, struct tchan_word name, const struct tchan_event *event)
{
	const char *category = event->channel ? event->channel->name : "tracechan";

	begin_event(phase, track, time_ns, category, name);
	jsonl_string("type", event_type_name(event));
	write_args(exporter, event);
}

/* Whether nothing but its message tells the record from others of the same origin. */
static bool is_plain(const struct tchan_event *event)
{
	return tchan_event_is(event, TCHAN_SITE_LOG) && !event->has_about && !event->stack;
}

static void write_category(const struct tchan_event *event)
{
	jsonl_string("cat", event->channel->name);
}

static void write_plain_ending(const struct tchan_event *event)
{
	jsonl_open_object("args");
	jsonl_string("type", event_type_name(event));
	write_origin(event);
	jsonl_close_object();
	jsonl_string("s", "t");
}

/* Most records are plain. This gives them the usual instant, mostly from repeated members. */
static void take_plain(struct exporter *exporter, const struct track *track,
		       const struct tchan_event *event)
{
	const struct json_key category = { { (uintptr_t)event->channel } };
	const struct tchan_word message = message_of(exporter, event);

	begin_at("I", track, event->time_ns);
	json_cache_write(&exporter->categories, category, write_category, event);
	jsonl_bytes("name", message.start, tchan_word_length(message));
	json_cache_write(&exporter->endings, origin_of(event), write_plain_ending, event);
	emit(exporter);
}

static int compare_scopes(const void *left, const void *right)
{
	const struct open_scope *a = left, *b = right;
	const size_t length = tchan_word_length(a->name);

	return tracks_compare(a->track, b->track) ?: compare_u64(a->start_ns, b->start_ns) ?:
	       compare_u64(length, tchan_word_length(b->name)) ?:
	       memcmp(a->name.start, b->name.start, length);
}

static void release_scope(void *open)
{
	free(((struct open_scope *)open)->args.data);
}

static const struct map_type scope_map = {
	.item_size = sizeof(struct open_scope),
	.compare = compare_scopes,
	.release = release_scope,
};

static void resume_slice(const struct open_scope *open)
{
	begin_event("X", open->track, open->start_ns, open->category, open->name);
	jsonl_string("type", tchan_site_type_name(TCHAN_SITE_BEGIN));
	jsonl_repeat(&open->args);
}

static void take_scope(struct exporter *exporter, const struct track *track,
		       const struct tchan_event *event)
{
	struct open_scope key = {
		.track = track,
		.start_ns = event->args[TCHAN_SCOPE_START_NS].value,
		.name = tchan_site_name(event->site),
		.category = event->channel->name,
	};
	struct open_scope *open = map_find(&exporter->open_scopes, &scope_map, &key);

	/* A scope has recursed within one tick of the clock. The second end makes its own slice. */
	if (open && tchan_event_is(event, TCHAN_SITE_BEGIN))
		return;
	if (tchan_event_is(event, TCHAN_SITE_BEGIN)) {
		const size_t mark = jsonl_begin_draft();

		write_args(exporter, event);
		jsonl_keep(mark, &key.args);
		map_add(&exporter->open_scopes, &scope_map, &key);
		return;
	}
	if (open) {
		resume_slice(open);
		map_remove(&exporter->open_scopes, &scope_map, open);
	} else {
		describe(exporter, "X", track, key.start_ns, key.name, event);
	}
	end_slice(exporter, event->args[TCHAN_SCOPE_DURATION_NS].value);
}

/* Returns NULL if @scope has no slice waiting. */
static struct open_scope *slice_of(const struct exporter *exporter, const struct scope *scope)
{
	const struct scope_thread *thread = &scope->thread;
	const struct doer doer = { thread->pid, scope->process, thread->cpu, thread->context };
	const struct track track = tracks_key(&exporter->tracks, doer);
	const struct open_scope key = {
		.track = &track,
		.start_ns = scope->start_ns,
		.name = tchan_site_name(scope->site),
	};

	return map_find(&exporter->open_scopes, &scope_map, &key);
}

/* A slice has its true length even if the filters leave out its end. */
static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	struct exporter *exporter = (struct exporter *)sink;
	const struct scope *ended = scopes_take(&exporter->scopes, event, true);
	const struct open_scope *open = ended ? slice_of(exporter, ended) : NULL;

	processes_take(&exporter->processes, event);
	cpus_take(&exporter->cpus, event, false);
	if (open)
		take_scope(exporter, open->track, event);
}

static void take_certainty(const struct scope *scope, void *exporter)
{
	struct open_scope *open = slice_of(exporter, scope);

	if (open)
		open->certain = scope->certain;
}

static void emit_unfinished(void *item, void *context)
{
	const struct open_scope *open = item;
	struct exporter *exporter = context;

	resume_slice(open);
	jsonl_bool("unfinished", true);
	jsonl_bool("certain", open->certain);
	end_slice(exporter, scopes_age(&exporter->scopes, &exporter->run, open->start_ns));
}

/* Returns the field called @name, or an empty field if there is none. */
static struct tchan_field field_of(const struct tchan_event *event, const char *name)
{
	struct tchan_field field;

	tchan_for_each_field(&field, event)
		if (tchan_word_is(field.name, name) && field.kind != TCHAN_VALUE_UNKNOWN)
			return field;
	return (struct tchan_field){ .string = { name, name } };
}

static struct tchan_word string_field(const struct tchan_event *event, const char *name)
{
	const struct tchan_field field = field_of(event, name);

	return field.kind == TCHAN_VALUE_STRING ? field.string : (struct tchan_word){ name, name };
}

static void take_wait(struct exporter *exporter, const struct track *track,
		      const struct tchan_event *event)
{
	char name[128];

	snprintf(name, sizeof(name), "wait for %.100s",
		 string_of(exporter, string_field(event, "lock")));
	describe(exporter, "X", track, field_of(event, "from").magnitude, word_of(name), event);
	end_slice(exporter, field_of(event, "wait").magnitude);
}

static void emit_arrow_end(struct exporter *exporter, const char *phase, const struct track *track,
			   u64 time_ns)
{
	begin_event(phase, track, time_ns, "sched", word_of("wake"));
	jsonl_close_object();
	jsonl_number("id", exporter->arrows);
	jsonl_string("bp", "e");
	emit(exporter);
}

/* A wake-up names its two tasks, but not their processes. */
static const struct track *track_of_named(struct exporter *exporter, u32 pid,
					  struct tchan_word comm, u32 cpu,
					  enum tchan_context context)
{
	const struct doer doer = { pid, processes_find(&exporter->processes, pid), cpu, context };

	return tracks_get(&exporter->tracks, doer, string_of(exporter, comm));
}

static void take_wake(struct exporter *exporter, const struct tchan_event *event)
{
	const u32 waker = field_of(event, "waker").magnitude;
	const u64 now = event->time_ns, slept = MIN(field_of(event, "slept").magnitude, now);
	const struct track *from, *to;

	from = track_of_named(exporter, waker, string_field(event, "waker_comm"),
			      field_of(event, "waker_cpu").magnitude,
			      waker ? TCHAN_CONTEXT_TASK : event->context ?: TCHAN_CONTEXT_HARDIRQ);
	to = track_of_named(exporter, field_of(event, "task").magnitude,
			    string_field(event, "task_comm"), event->cpu, TCHAN_CONTEXT_TASK);
	exporter->arrows++;
	if (slept) {
		begin_event("X", to, now - slept, "sched", word_of("sleep"));
		end_slice(exporter, slept);
	}
	describe(exporter, "X", from, now, name_of(exporter, event), event);
	end_slice(exporter, ARROW_SLICE_NS);
	emit_arrow_end(exporter, "s", from, now);
	begin_event("X", to, now + ARROW_SLICE_NS, "sched", word_of("woken"));
	end_slice(exporter, ARROW_SLICE_NS);
	emit_arrow_end(exporter, "f", to, now + ARROW_SLICE_NS);
}

static void take_counter(struct exporter *exporter, const struct tchan_event *event)
{
	const struct track process = tracks_whole(&exporter->tracks);
	char name[256];

	snprintf(name, sizeof(name), "%.64s: %.180s", event->channel->name,
		 string_of(exporter, tchan_site_name(event->site)));
	begin_event("C", &process, event->time_ns, event->channel->name, word_of(name));
	jsonl_signed("value", (s64)event->args[TCHAN_COUNTER_VALUE].value);
	end_event(exporter);
}

/* An interrupt's slice goes around the records that were written in it. */
static void emit_cpu_slice(const struct cpu_slice *slice, void *context)
{
	const struct doer doer = { .cpu = slice->cpu, .context = slice->context };
	const bool is_task = slice->context == TCHAN_CONTEXT_TASK;
	struct exporter *exporter = context;
	const struct track *track = is_task ? tracks_get_cpu(&exporter->tracks, slice->cpu) :
					      tracks_get(&exporter->tracks, doer, "");

	begin_event("X", track, slice->start_ns, "cpu",
		    word_of(slice->is_unknown ? "(unknown)" : slice->name));
	jsonl_string("type", slice->is_unknown ? "unknown" : tchan_context_name(slice->context));
	jsonl_number("cpu", slice->cpu);
	if (is_task && !slice->is_unknown)
		jsonl_number("pid", slice->pid);
	if (slice->is_unfinished)
		jsonl_bool("unfinished", true);
	end_slice(exporter, slice->end_ns - slice->start_ns);
}

static bool is_builtin(const struct tchan_event *event, const char *channel, const char *name)
{
	return tchan_event_is(event, TCHAN_SITE_EVENT) && !strcmp(event->channel->name, channel) &&
	       tchan_word_is(tchan_site_name(event->site), name);
}

/* Nobody knows who wrote the kernel's messages from before the recorder was loaded. */
static bool has_writer(const struct tchan_event *record)
{
	return record->pid || strcmp(record->comm, "<unknown>");
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct exporter *exporter = (struct exporter *)sink;
	const struct track whole = tracks_whole(&exporter->tracks), *track = &whole;
	const struct doer doer = { event->pid, event->process, event->cpu, event->context };

	scopes_take(&exporter->scopes, event, false);
	processes_take(&exporter->processes, event);
	cpus_take(&exporter->cpus, event, true);
	if (event->type == TCHAN_EVENT_RECORD && has_writer(event))
		track = tracks_get(&exporter->tracks, doer, event->comm);

	if (is_plain(event)) {
		take_plain(exporter, track, event);
	} else if (tchan_event_is(event, TCHAN_SITE_BEGIN) ||
		   tchan_event_is(event, TCHAN_SITE_END)) {
		take_scope(exporter, track, event);
	} else if (tchan_event_is(event, TCHAN_SITE_COUNTER)) {
		take_counter(exporter, event);
	} else if (is_builtin(event, "locks", "wait end")) {
		take_wait(exporter, track, event);
	} else if (is_builtin(event, "sched", "wake")) {
		take_wake(exporter, event);
	} else {
		describe(exporter, "I", track, event->time_ns, name_of(exporter, event), event);
		end_instant(exporter, track == &whole);
	}
}

static void take_watermark(struct sink *sink, u64 time_ns)
{
	scopes_advance(&((struct exporter *)sink)->scopes, time_ns);
}

static void take_cut_off(struct sink *sink)
{
	struct exporter *exporter = (struct exporter *)sink;
	const struct track whole = tracks_whole(&exporter->tracks);

	begin_event("I", &whole, exporter->scopes.last_ns, "tracechan",
		    word_of("the image is cut off"));
	jsonl_string("type", "cut_off");
	end_instant(exporter, true);
	exporter->scopes.damaged = true;
}

static void finish_run(struct exporter *exporter)
{
	cpus_finish(&exporter->cpus);
	scopes_visit_open(&exporter->scopes, &exporter->run, take_certainty, exporter);
	map_for_each(&exporter->open_scopes, emit_unfinished, exporter);
	map_clear(&exporter->open_scopes, &scope_map);
	scopes_reset(&exporter->scopes);
	processes_clear(&exporter->processes);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct exporter *exporter = (struct exporter *)sink;

	if (another)
		finish_run(exporter);
	exporter->run = *run;
	if (another || !exporter->written)
		tracks_begin_run(&exporter->tracks, another);
}

static void close_exporter(struct sink *sink)
{
	struct exporter *exporter = (struct exporter *)sink;

	finish_run(exporter);
	output_set_epilogue(NULL);
	output_printf("%s" EPILOGUE, exporter->written ? "" : PROLOGUE);
	tracks_free(&exporter->tracks);
	json_cache_clear(&exporter->categories);
	json_cache_clear(&exporter->origins);
	json_cache_clear(&exporter->endings);
	free(exporter);
}

struct sink *chrome_sink_new(void)
{
	struct exporter *exporter = need(calloc(1, sizeof(*exporter)));

	exporter->sink.run = take_run;
	exporter->sink.event = take_event;
	exporter->sink.filtered_out = take_filtered_out;
	exporter->sink.watermark = take_watermark;
	exporter->sink.image_cut_off = take_cut_off;
	exporter->sink.close = close_exporter;
	exporter->tracks = (struct tracks){ .announce = announce, .context = exporter };
	exporter->cpus = (struct cpus){ .emit = emit_cpu_slice, .context = exporter };
	return &exporter->sink;
}
