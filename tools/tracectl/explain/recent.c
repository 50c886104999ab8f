// SPDX-License-Identifier: GPL-2.0
/* Sorts each record into the tails that it belongs to. */
#include "lib/image/fields.h"
#include "util/arith.h"
#include "recent.h"

/* Beyond this many writers, the half that has been silent for longest is forgotten. */
#define MAX_WRITERS	16384

/* The lines of one report of the kernel's are no further apart than this. */
#define REPORT_GAP_NS	500000000ULL

/*
 * While it is printing one of the kernel's reports, @report_ns is the time of its latest line, and
 * @is_warning says whether that is a WARN.
 */
struct writer {
	u64 key;
	u64 last_ns;
	u64 report_ns;
	bool is_warning;
	struct tail tail;
};

struct module_tail {
	const char *name;
	struct tail tail;
};

static int compare_modules(const void *left, const void *right)
{
	const struct module_tail *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static const struct map_type writer_map = {
	.item_size = sizeof(struct writer),
	.compare = compare_leading_u64,
};

static const struct map_type module_map = {
	.item_size = sizeof(struct module_tail),
	.compare = compare_modules,
};

static const struct map_type cpu_map = {
	.item_size = sizeof(struct cpu_lines),
	.compare = compare_leading_u64,
};

struct line line_of(const struct tchan_event *event)
{
	struct line line = {
		.time_ns = event->time_ns,
		.cpu = event->cpu,
		.pid = event->pid,
		.context = event->context,
		.level = event->level,
		.channel = event->channel->name,
	};
	struct tchan_text text = { .data = line.message, .size = sizeof(line.message) - 1 };

	memcpy(line.comm, event->comm, sizeof(line.comm));
	tchan_event_message(event, &text);
	line.message[text.length] = '\0';
	return line;
}

static void tail_add(struct tail *tail, const struct line *line)
{
	tail->lines[tail->count++ % TAIL_LINES] = *line;
}

const struct line *tail_line(const struct tail *tail, size_t age)
{
	if (!tail || age >= tchan_min(tail->count, TAIL_LINES))
		return NULL;
	return &tail->lines[(tail->count - 1 - age) % TAIL_LINES];
}

static u64 key_of(const struct line *line)
{
	if (line->pid && line->context == TCHAN_CONTEXT_TASK)
		return line->pid;
	return (u64)(line->context + 1) << 32 | line->cpu;
}

static int by_last_record(const void *left, const void *right)
{
	const struct writer *a = left, *b = right;

	return compare_u64(a->last_ns, b->last_ns);
}

static struct writer *writer_of(struct recent *recent, const struct line *line)
{
	static struct writer key;

	if (recent->writers.count == MAX_WRITERS) {
		struct writer **writers = map_sorted(&recent->writers, by_last_record);

		for (size_t i = 0; i < MAX_WRITERS / 2; i++)
			map_remove(&recent->writers, &writer_map, writers[i]);
		free(writers);
	}
	key.key = key_of(line);
	return map_find_or_add(&recent->writers, &writer_map, &key);
}

static bool begins_report(const char *message)
{
	static const char *const starts[] = {
		"*--\\[ cut here *", "---\\[ end *", "WARNING: *", "BUG: *",
		"kernel BUG at *", "Oops*", "general protection fault*", "divide error*",
		"invalid opcode*", "stack segment*", "Unable to handle kernel*", "Internal error*",
		"Kernel panic*", "INFO: task *", "INFO: NMI handler*", "*watchdog: *",
		"rcu: INFO: *", "NMI backtrace for*", "Sending NMI*", "* invoked oom-killer*",
		"tracechan: *",
	};

	for (size_t i = 0; i < ARRAY_SIZE(starts); i++)
		if (tchan_glob(starts[i], message))
			return true;
	return false;
}

/* An oops or a hang fills the kernel log with lines that say nothing of what led up to it. */
static bool is_part_of_report(struct writer *writer, const struct line *line)
{
	const bool goes_on = writer->report_ns && line->time_ns - writer->report_ns < REPORT_GAP_NS;

	if (!goes_on && !begins_report(line->message))
		return false;
	writer->is_warning = (goes_on && writer->is_warning) ||
			     tchan_glob("WARNING: *", line->message);
	writer->report_ns = line->time_ns;
	/* What follows the end of a warning is the task's own again, but an oops goes on. */
	if (writer->is_warning && tchan_glob("---\\[ end trace*", line->message))
		writer->report_ns = 0;
	return true;
}

static void take_ordinary(struct recent *recent, const struct tchan_event *event,
			  const struct line *line)
{
	struct writer *writer = writer_of(recent, line);

	writer->last_ns = line->time_ns;
	if (!strcmp(line->channel, "kmsg") && is_part_of_report(writer, line))
		return;
	tail_add(&writer->tail, line);
	tail_add(&recent->all, line);
	if (line->level == TCHAN_ERR)
		tail_add(&recent->errors, line);
	if (tchan_event_is(event, TCHAN_SITE_DECISION))
		tail_add(&recent->decisions, line);
	if (event->site) {
		static struct module_tail key;
		struct module_tail *module;

		key.name = event->site->module;
		module = map_find_or_add(&recent->modules, &module_map, &key);
		tail_add(&module->tail, line);
	}
}

void recent_take(struct recent *recent, const struct tchan_event *event, const struct line *line)
{
	struct cpu_lines *cpu = map_find_or_add(&recent->cpus, &cpu_map,
						&(struct cpu_lines){ .cpu = line->cpu });

	cpu->last = *line;
	if (line->context == TCHAN_CONTEXT_TASK) {
		cpu->task_ns = line->time_ns;
		cpu->task_pid = line->pid;
	}
	if (!strcmp(line->channel, "modules"))
		tail_add(&recent->loads, line);
	else if (strcmp(line->channel, "exceptions") && strcmp(line->channel, "locks") &&
		 strcmp(line->channel, "sched"))
		take_ordinary(recent, event, line);
}

const struct tail *recent_of_writer(const struct recent *recent, const struct line *line)
{
	const struct writer *writer =
		map_find(&recent->writers, &writer_map, &(u64){ key_of(line) });

	return writer && writer->tail.count ? &writer->tail : NULL;
}

const struct tail *recent_of_module(const struct recent *recent, const char *module)
{
	const struct module_tail *found = map_find(&recent->modules, &module_map, &module);

	return found ? &found->tail : NULL;
}

const struct cpu_lines *recent_of_cpu(const struct recent *recent, u32 cpu)
{
	return map_find(&recent->cpus, &cpu_map, &(u64){ cpu });
}

void recent_free(struct recent *recent)
{
	map_clear(&recent->writers, &writer_map);
	map_clear(&recent->modules, &module_map);
	map_clear(&recent->cpus, &cpu_map);
}
