// SPDX-License-Identifier: GPL-2.0
/*
 * The sink that writes Trace Event JSON. A slice is one event, written when its end
 * is known, so that a lost record cannot unbalance a track.
 */
#include <stdio.h>

#include "lib/text/setting.h"
#include "print/scopes.h"
#include "print/typed_json.h"
#include "symbols/frames.h"
#include "util/arith.h"
#include "util/map.h"
#include "util/message.h"
#include "util/output.h"
#include "chrome.h"

/*
 * Each run is shown as two processes. The first has the tasks. The second has a thread for
 * each context of each CPU.
 */
enum { PROCESS_TASKS = 1, PROCESS_CPUS, PROCESSES_PER_RUN = 2, NR_CONTEXTS = 4 };

/* An arrow has to start and end in a slice. */
#define ARROW_SLICE_NS	1

#define PROLOGUE	"{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
#define EPILOGUE	"]}\n"

struct track {
	u64 pid;
	u64 tid;
	char name[sizeof("CPU 4294967295 softirq")];
};

/*
 * A scope that has not ended yet. @slice is complete but for its duration. @certain says that
 * no loss can have hidden the scope's end.
 */
struct open_scope {
	const struct track *track;
	u64 start_ns;
	struct tchan_word name;
	struct json_object *slice;
	bool certain;
};

struct exporter {
	struct sink sink;
	u64 first_pid;
	u64 written;
	u64 arrows;
	struct tchan_run run;
	struct scopes scopes;
	struct map tracks;
	struct map open_scopes;
	char message[TCHAN_MESSAGE_MAX];
};

static void emit(struct exporter *exporter, struct json_object *object)
{
	if (!exporter->written)
		output_set_epilogue(EPILOGUE);
	output_printf("%s", exporter->written++ ? "," : PROLOGUE);
	jsonl_print_last(object);
}

/* The format counts microseconds, so three decimals keep every nanosecond. */
static void set_time(struct json_object *object, const char *key, u64 ns)
{
	char number[32];

	snprintf(number, sizeof(number), "%llu.%03llu", ns / 1000, ns % 1000);
	jsonl_set(object, key, need(json_object_new_double_s((double)ns / 1000, number)));
}

static struct json_object *new_event(const char *phase, const struct track *track, u64 time_ns,
				     const char *category, const char *name)
{
	struct json_object *object = need(json_object_new_object());

	jsonl_set_string(object, "ph", phase);
	jsonl_set_number(object, "pid", track->pid);
	jsonl_set_number(object, "tid", track->tid);
	set_time(object, "ts", time_ns);
	jsonl_set_string(object, "cat", category);
	jsonl_set_string(object, "name", name);
	jsonl_set(object, "args", need(json_object_new_object()));
	return object;
}

static struct json_object *args_of(struct json_object *object)
{
	return json_object_object_get(object, "args");
}

static void emit_name(struct exporter *exporter, const struct track *track, const char *what,
		      const char *name)
{
	struct json_object *object = new_event("M", track, 0, "__metadata", what);

	jsonl_set_string(args_of(object), "name", name);
	emit(exporter, object);
}

static int compare_tracks(const void *left, const void *right)
{
	const struct track *a = left, *b = right;

	return compare_u64(a->pid, b->pid) ?: compare_u64(a->tid, b->tid);
}

static const struct map_type track_map = {
	.item_size = sizeof(struct track),
	.compare = compare_tracks,
};

/*
 * Idle tasks and interrupts get a track for each CPU. All idle tasks have the id 0, and an
 * interrupt's records do not belong to the task that it interrupted.
 */
static struct track track_key(const struct exporter *exporter, u32 pid, u32 cpu,
			      enum tchan_context context)
{
	const bool is_task = pid && context == TCHAN_CONTEXT_TASK;

	return (struct track){
		.pid = exporter->first_pid + (is_task ? PROCESS_TASKS : PROCESS_CPUS),
		.tid = is_task ? pid : (u64)cpu * NR_CONTEXTS + context + 1,
	};
}

static const struct track *track_of(struct exporter *exporter, u32 pid, const char *comm, u32 cpu,
				    enum tchan_context context)
{
	struct track key = track_key(exporter, pid, cpu, context);
	struct track *track = map_find_or_add(&exporter->tracks, &track_map, &key);

	if (key.pid == exporter->first_pid + PROCESS_TASKS)
		snprintf(key.name, sizeof(key.name), "%s", comm);
	else
		snprintf(key.name, sizeof(key.name), "CPU %u %s", cpu,
			 context == TCHAN_CONTEXT_TASK ? "idle" : tchan_context_name(context));
	if (strcmp(key.name, track->name)) {
		*track = key;
		emit_name(exporter, track, "thread_name", track->name);
	}
	return track;
}

static const char *string_of(struct exporter *exporter, struct tchan_word word)
{
	snprintf(exporter->message, sizeof(exporter->message), "%.*s",
		 (int)tchan_word_length(word), word.start);
	return exporter->message;
}

/*
 * A plain message is named by its text. A typed record is named by its call site, so that
 * viewers group the records of one site.
 */
static struct json_object *describe(struct exporter *exporter, const char *phase,
				    const struct track *track, u64 time_ns,
				    const struct tchan_event *event)
{
	const char *category = event->channel ? event->channel->name : "tracechan";
	struct json_object *object = new_event(phase, track, time_ns, category, "");
	struct tchan_text message = TCHAN_TEXT(exporter->message);
	struct json_object *args = args_of(object);

	tchan_event_message(event, &message);
	jsonl_set_bytes(object, "name", message.data, message.length);
	jsonl_set_string(args, "type", event_type_name(event));
	if (event->channel)
		jsonl_set_number(args, "cpu", event->cpu);
	if (!event->site)
		return object;
	jsonl_set_string(args, "level", tchan_level_name(event->level));
	jsonl_set(args, "groups", jsonl_groups(event->mask, event->channel->groups));
	typed_json_set(args, event);
	if (event->site->def->type > TCHAN_SITE_CHECK) {
		jsonl_set_bytes(args, "msg", message.data, message.length);
		jsonl_set_string(object, "name", string_of(exporter, tchan_site_name(event->site)));
	}
	if (event->stack) {
		struct frames frames = frames_of_event(event);

		jsonl_set(args, "frames", frames_json(&frames));
		frames_free(&frames);
	}
	return object;
}

static void emit_slice(struct exporter *exporter, struct json_object *slice, u64 duration_ns)
{
	set_time(slice, "dur", duration_ns);
	emit(exporter, slice);
}

static int compare_scopes(const void *left, const void *right)
{
	const struct open_scope *a = left, *b = right;
	const size_t length = tchan_word_length(a->name);

	return compare_tracks(a->track, b->track) ?: compare_u64(a->start_ns, b->start_ns) ?:
	       compare_u64(length, tchan_word_length(b->name)) ?:
	       memcmp(a->name.start, b->name.start, length);
}

static const struct map_type scope_map = {
	.item_size = sizeof(struct open_scope),
	.compare = compare_scopes,
};

static void take_scope(struct exporter *exporter, const struct track *track,
		       const struct tchan_event *event)
{
	struct open_scope key = {
		.track = track,
		.start_ns = event->args[TCHAN_SCOPE_START_NS].value,
		.name = tchan_site_name(event->site),
	};
	struct open_scope *open = map_find(&exporter->open_scopes, &scope_map, &key);

	/* A scope has recursed within one tick of the clock. The second end makes its own slice. */
	if (open && tchan_event_is(event, TCHAN_SITE_BEGIN))
		return;
	key.slice = open ? open->slice : describe(exporter, "X", track, key.start_ns, event);
	if (tchan_event_is(event, TCHAN_SITE_BEGIN)) {
		map_add(&exporter->open_scopes, &scope_map, &key);
		return;
	}
	if (open)
		map_remove(&exporter->open_scopes, &scope_map, open);
	emit_slice(exporter, key.slice, event->args[TCHAN_SCOPE_DURATION_NS].value);
}

/* Returns NULL if @scope has no slice waiting. */
static struct open_scope *slice_of(const struct exporter *exporter, const struct scope *scope)
{
	const struct scope_thread *thread = &scope->thread;
	const struct track track = track_key(exporter, thread->pid, thread->cpu, thread->context);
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

	jsonl_set_bool(args_of(open->slice), "unfinished", true);
	jsonl_set_bool(args_of(open->slice), "certain", open->certain);
	emit_slice(exporter, open->slice,
		   scopes_age(&exporter->scopes, &exporter->run, open->start_ns));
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
	struct json_object *slice = describe(exporter, "X", track,
					     field_of(event, "from").magnitude, event);
	char name[128];

	snprintf(name, sizeof(name), "wait for %.100s",
		 string_of(exporter, string_field(event, "lock")));
	jsonl_set_string(slice, "name", name);
	emit_slice(exporter, slice, field_of(event, "wait").magnitude);
}

static void emit_arrow_end(struct exporter *exporter, const char *phase, const struct track *track,
			   u64 time_ns)
{
	struct json_object *object = new_event(phase, track, time_ns, "sched", "wake");

	jsonl_set_number(object, "id", exporter->arrows);
	jsonl_set_string(object, "bp", "e");
	emit(exporter, object);
}

static void take_wake(struct exporter *exporter, const struct tchan_event *event)
{
	const u32 waker = field_of(event, "waker").magnitude;
	const u64 now = event->time_ns, slept = MIN(field_of(event, "slept").magnitude, now);
	const struct track *from, *to;

	from = track_of(exporter, waker, string_of(exporter, string_field(event, "waker_comm")),
			field_of(event, "waker_cpu").magnitude,
			waker ? TCHAN_CONTEXT_TASK : event->context ?: TCHAN_CONTEXT_HARDIRQ);
	to = track_of(exporter, field_of(event, "task").magnitude,
		      string_of(exporter, string_field(event, "task_comm")), event->cpu,
		      TCHAN_CONTEXT_TASK);
	exporter->arrows++;
	if (slept)
		emit_slice(exporter, new_event("X", to, now - slept, "sched", "sleep"), slept);
	emit_slice(exporter, describe(exporter, "X", from, now, event), ARROW_SLICE_NS);
	emit_arrow_end(exporter, "s", from, now);
	emit_slice(exporter, new_event("X", to, now + ARROW_SLICE_NS, "sched", "woken"),
		   ARROW_SLICE_NS);
	emit_arrow_end(exporter, "f", to, now + ARROW_SLICE_NS);
}

static void take_counter(struct exporter *exporter, const struct tchan_event *event)
{
	const struct track process = { .pid = exporter->first_pid + PROCESS_TASKS };
	struct json_object *object;
	char name[256];

	snprintf(name, sizeof(name), "%.64s: %.180s", event->channel->name,
		 string_of(exporter, tchan_site_name(event->site)));
	object = new_event("C", &process, event->time_ns, event->channel->name, name);
	jsonl_set(args_of(object), "value",
		  need(json_object_new_int64((s64)event->args[TCHAN_COUNTER_VALUE].value)));
	emit(exporter, object);
}

static bool is_builtin(const struct tchan_event *event, const char *channel, const char *name)
{
	return tchan_event_is(event, TCHAN_SITE_EVENT) && !strcmp(event->channel->name, channel) &&
	       tchan_word_is(tchan_site_name(event->site), name);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct exporter *exporter = (struct exporter *)sink;
	const struct track whole = { .pid = exporter->first_pid + PROCESS_TASKS }, *track = &whole;
	struct json_object *instant;

	scopes_take(&exporter->scopes, event, false);
	if (event->type == TCHAN_EVENT_RECORD)
		track = track_of(exporter, event->pid, event->comm, event->cpu, event->context);

	if (tchan_event_is(event, TCHAN_SITE_BEGIN) || tchan_event_is(event, TCHAN_SITE_END)) {
		take_scope(exporter, track, event);
	} else if (tchan_event_is(event, TCHAN_SITE_COUNTER)) {
		take_counter(exporter, event);
	} else if (is_builtin(event, "locks", "wait end")) {
		take_wait(exporter, track, event);
	} else if (is_builtin(event, "sched", "wake")) {
		take_wake(exporter, event);
	} else {
		instant = describe(exporter, "I", track, event->time_ns, event);
		jsonl_set_string(instant, "s", track == &whole ? "g" : "t");
		emit(exporter, instant);
	}
}

static void take_watermark(struct sink *sink, u64 time_ns)
{
	scopes_advance(&((struct exporter *)sink)->scopes, time_ns);
}

static void take_cut_off(struct sink *sink)
{
	struct exporter *exporter = (struct exporter *)sink;
	const struct track whole = { .pid = exporter->first_pid + PROCESS_TASKS };
	struct json_object *instant = new_event("I", &whole, exporter->scopes.last_ns, "tracechan",
						"the image is cut off");

	jsonl_set_string(args_of(instant), "type", "cut_off");
	jsonl_set_string(instant, "s", "g");
	emit(exporter, instant);
	exporter->scopes.damaged = true;
}

static void finish_run(struct exporter *exporter)
{
	scopes_visit_open(&exporter->scopes, &exporter->run, take_certainty, exporter);
	map_for_each(&exporter->open_scopes, emit_unfinished, exporter);
	map_clear(&exporter->open_scopes, &scope_map);
	scopes_reset(&exporter->scopes);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct exporter *exporter = (struct exporter *)sink;

	if (another) {
		finish_run(exporter);
		exporter->first_pid += PROCESSES_PER_RUN;
	}
	exporter->run = *run;
	if (exporter->written && !another)
		return;
	emit_name(exporter, &(struct track){ .pid = exporter->first_pid + PROCESS_TASKS },
		  "process_name", "tasks");
	emit_name(exporter, &(struct track){ .pid = exporter->first_pid + PROCESS_CPUS },
		  "process_name", "interrupts");
}

static void close_exporter(struct sink *sink)
{
	struct exporter *exporter = (struct exporter *)sink;

	finish_run(exporter);
	output_set_epilogue(NULL);
	output_printf("%s" EPILOGUE, exporter->written ? "" : PROLOGUE);
	map_clear(&exporter->tracks, &track_map);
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
	return &exporter->sink;
}
