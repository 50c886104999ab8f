// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "tracepoints/tracepoints.h"
#include "util/arith.h"
#include "cpus.h"

#define SCHED_CHANNEL	"events.sched"
#define IRQ_CHANNEL	"events.irq"
#define VECTORS_CHANNEL	"events.irq_vectors"

/**
 * struct activity - what a CPU is doing in one context
 * @slice: so far; its @end_ns is when it was last seen
 * @channel: that of the record which began it, or NULL if nothing has begun
 * @number: the task, interrupt or softirq, which the record that ends it must name too
 * @chosen: the record that began it passed the filters
 */
struct activity {
	struct cpu_slice slice;
	const char *channel;
	u64 number;
	bool chosen;
};

struct cpu {
	u64 number;
	struct activity in[TCHAN_CONTEXT_HARDIRQ + 1];
};

static const struct map_type cpu_map = {
	.item_size = sizeof(struct cpu),
	.compare = compare_leading_u64,
};

static struct activity *activity_of(struct cpus *cpus, u32 number, enum tchan_context context)
{
	struct cpu *cpu = map_find(&cpus->all, &cpu_map, &(u64){ number });

	if (!cpu)
		cpu = map_add(&cpus->all, &cpu_map, &(struct cpu){ .number = number });
	return &cpu->in[context];
}

static void end(struct cpus *cpus, struct activity *activity, u64 time_ns, bool chosen)
{
	struct cpu_slice *slice = &activity->slice;
	const bool is_idle = slice->context == TCHAN_CONTEXT_TASK && !slice->pid;

	slice->end_ns = time_ns;
	if (activity->channel && (chosen || activity->chosen) && time_ns >= slice->start_ns &&
	    (slice->is_unknown ? time_ns > slice->start_ns : !is_idle))
		cpus->emit(slice, cpus->context);
	activity->channel = NULL;
}

static void begin(struct activity *activity, const struct tchan_event *event,
		  enum tchan_context context, u64 number, bool chosen)
{
	*activity = (struct activity){
		.slice = {
			.cpu = event->cpu,
			.context = context,
			.start_ns = event->time_ns,
			.end_ns = event->time_ns,
		},
		.channel = event->channel->name,
		.number = number,
		.chosen = chosen,
	};
}

static void set_name(struct activity *activity, const char *prefix, struct tchan_word name)
{
	struct tchan_text text = TCHAN_TEXT(activity->slice.name);

	text.size--;
	tchan_text_string(&text, prefix);
	tchan_text_word(&text, name);
}

static struct tchan_word string_member(const struct tchan_event *event, const char *name)
{
	const struct tchan_field field = tracepoint_field(event, name);

	return field.kind == TCHAN_VALUE_STRING ? field.string : tchan_word_of("?");
}

static void take_switch(struct cpus *cpus, const struct tchan_event *event, bool chosen)
{
	const struct tchan_field next = tracepoint_field(event, "next_pid");
	struct activity *task = activity_of(cpus, event->cpu, TCHAN_CONTEXT_TASK);

	/* Each CPU's ring reaches back to another time, and an empty track would mean idle. */
	if (!task->channel && cpus->first_ns) {
		begin(task, event, TCHAN_CONTEXT_TASK, 0, false);
		task->slice.start_ns = cpus->first_ns;
		task->slice.is_unknown = true;
	}
	/* A filter in the kernel, or a time with the event off, leaves no count of lost records. */
	task->slice.is_unknown |= task->number != tracepoint_field(event, "prev_pid").magnitude;
	end(cpus, task, event->time_ns, chosen);

	begin(task, event, TCHAN_CONTEXT_TASK, next.magnitude, chosen);
	task->slice.pid = next.magnitude;
	task->slice.is_unknown = next.kind != TCHAN_VALUE_COUNT;
	set_name(task, "", string_member(event, "next_comm"));
}

/* Takes either end of an interrupt or a softirq. Returns the activity, if it has begun. */
static struct activity *take_handler(struct cpus *cpus, const struct tchan_event *event,
				     enum tchan_context context, const char *member, bool is_entry,
				     bool chosen)
{
	struct activity *handler = activity_of(cpus, event->cpu, context);
	const u64 number = tracepoint_field(event, member).magnitude;

	/* Without both of its records, a handler's length is not known, and it gets no slice. */
	if (!is_entry && handler->number == number && !handler->slice.is_unknown)
		end(cpus, handler, event->time_ns, chosen);
	handler->channel = NULL;
	if (!is_entry)
		return NULL;
	begin(handler, event, context, number, chosen);
	return handler;
}

/* Only the format has the name of a softirq: "vec=1 [action=TIMER]". */
static void name_softirq(struct activity *softirq, const struct tchan_event *event)
{
	char room[sizeof(softirq->slice.name)] = "";
	struct tchan_text text = { .data = room, .size = sizeof(room) - 1 };
	const char *name;

	tracepoint_text(event, &text);
	name = strrchr(room, '=');
	name = name ? name + 1 : room;
	set_name(softirq, "softirq ", (struct tchan_word){ name, strchrnul(name, ']') });
}

static bool take_suffix(struct tchan_word *name, const char *suffix)
{
	const size_t length = strlen(suffix);

	if (tchan_word_length(*name) < length || memcmp(name->end - length, suffix, length))
		return false;
	name->end -= length;
	return true;
}

static void take_tracepoint(struct cpus *cpus, const struct tchan_event *event, bool chosen)
{
	const char *channel = event->channel->name;
	struct tchan_word name = tchan_site_name(event->site);
	const bool is_entry = take_suffix(&name, "_entry");
	struct activity *begun;
	char prefix[32];

	if (!is_entry && !take_suffix(&name, "_exit")) {
		if (tchan_word_is(name, "sched_switch") && !strcmp(channel, SCHED_CHANNEL))
			take_switch(cpus, event, chosen);
	} else if (!strcmp(channel, VECTORS_CHANNEL)) {
		begun = take_handler(cpus, event, TCHAN_CONTEXT_HARDIRQ, "vector", is_entry,
				     chosen);
		if (begun)
			set_name(begun, "", name);
	} else if (!strcmp(channel, IRQ_CHANNEL) && tchan_word_is(name, "softirq")) {
		begun = take_handler(cpus, event, TCHAN_CONTEXT_SOFTIRQ, "vec", is_entry, chosen);
		if (begun)
			name_softirq(begun, event);
	} else if (!strcmp(channel, IRQ_CHANNEL) && tchan_word_is(name, "irq_handler")) {
		begun = take_handler(cpus, event, TCHAN_CONTEXT_HARDIRQ, "irq", is_entry, chosen);
		if (!begun)
			return;
		snprintf(prefix, sizeof(prefix), "irq %llu ", begun->number);
		set_name(begun, prefix, string_member(event, "name"));
	}
}

/* A gap without a channel, such as a freeze, may have hidden any record. */
static void take_gap(void *item, void *context)
{
	const struct tchan_event *gap = context;
	struct cpu *cpu = item;

	for (size_t i = 0; i < ARRAY_SIZE(cpu->in); i++) {
		struct activity *activity = &cpu->in[i];

		if (!activity->channel ||
		    (gap->channel && strcmp(gap->channel->name, activity->channel)))
			continue;
		activity->slice.is_unknown = true;
		if (gap->time_ns > activity->slice.end_ns)
			activity->slice.end_ns = gap->time_ns;
	}
}

static void take_sighting(struct cpu *cpu, const struct tchan_event *event)
{
	struct cpu_slice *task = &cpu->in[TCHAN_CONTEXT_TASK].slice;

	if (task->pid == event->pid || task->is_unknown)
		task->end_ns = event->time_ns;
	if (event->context == TCHAN_CONTEXT_SOFTIRQ || event->context == TCHAN_CONTEXT_HARDIRQ)
		cpu->in[event->context].slice.end_ns = event->time_ns;
}

void cpus_take(struct cpus *cpus, const struct tchan_event *event, bool chosen)
{
	struct cpu *cpu = NULL;

	if (chosen && !cpus->first_ns && event->type == TCHAN_EVENT_RECORD)
		cpus->first_ns = event->time_ns;
	if (tchan_event_is(event, TCHAN_SITE_TRACEPOINT))
		take_tracepoint(cpus, event, chosen);
	if (!cpus->all.count)
		return;

	if (event->channel)
		cpu = map_find(&cpus->all, &cpu_map, &(u64){ event->cpu });
	/* A stand-in has the text of a tracepoint that the dictionary had no room for. */
	if (cpu && event->type == TCHAN_EVENT_RECORD && tchan_site_is_real(event->site))
		take_sighting(cpu, event);
	else if (cpu)
		take_gap(cpu, (void *)event);
	/* The thaw follows the time that a freeze hides. A run may well end frozen. */
	else if (!event->channel &&
		 (event->type != TCHAN_EVENT_FROZEN || event->count == TCHAN_THAWED))
		map_for_each(&cpus->all, take_gap, (void *)event);
}

static void finish_cpu(void *item, void *cpus)
{
	struct cpu *cpu = item;

	for (size_t i = 0; i < ARRAY_SIZE(cpu->in); i++) {
		struct activity *activity = &cpu->in[i];

		activity->slice.is_unfinished = true;
		if (i == TCHAN_CONTEXT_TASK || !activity->slice.is_unknown)
			end(cpus, activity, activity->slice.end_ns, false);
	}
}

void cpus_finish(struct cpus *cpus)
{
	map_for_each(&cpus->all, finish_cpu, cpus);
	map_clear(&cpus->all, &cpu_map);
	cpus->first_ns = 0;
}
