/* SPDX-License-Identifier: GPL-2.0 */
/* The last few records of each task, of each module and of each kind, in bounded memory. */
#ifndef TRACECTL_EXPLAIN_RECENT_H
#define TRACECTL_EXPLAIN_RECENT_H

#include "lib/image/event.h"
#include "util/map.h"

#define TAIL_LINES	4

/* A record, with the start of its message. @channel belongs to the decoder. */
struct line {
	u64 time_ns;
	u32 cpu;
	u32 pid;
	enum tchan_context context;
	enum tchan_level level;
	const char *channel;
	char comm[TCHAN_COMM_SIZE + 1];
	char message[200];
};

/* The last lines of @count, in a circular buffer. */
struct tail {
	struct line lines[TAIL_LINES];
	u64 count;
};

/**
 * struct recent - it starts as all zeros
 * @writers: a tail for each task, and for each kind of interrupt on each CPU
 * @modules: a tail for each module, of the records of its call sites
 * @cpus: the last record of each CPU
 * @all: the records of anybody
 * @errors: the errors, but for the kernel's own reports
 * @decisions: the decisions
 * @loads: the loads and unloads of modules
 */
struct recent {
	struct map writers;
	struct map modules;
	struct map cpus;
	struct tail all;
	struct tail errors;
	struct tail decisions;
	struct tail loads;
};

/* The last record of a CPU, and the last one that a task has written there. */
struct cpu_lines {
	u64 cpu;
	struct line last;
	u64 task_ns;
	u32 task_pid;
};

struct line line_of(const struct tchan_event *event);
void recent_take(struct recent *recent, const struct tchan_event *event, const struct line *line);

/* Each returns NULL if there is no such record. The first is for the writer of @line. */
const struct tail *recent_of_writer(const struct recent *recent, const struct line *line);
const struct tail *recent_of_module(const struct recent *recent, const char *module);
const struct cpu_lines *recent_of_cpu(const struct recent *recent, u32 cpu);

/* Returns the line that came @age lines before the last one, or NULL. @tail may be NULL. */
const struct line *tail_line(const struct tail *tail, size_t age);

void recent_free(struct recent *recent);

#endif /* TRACECTL_EXPLAIN_RECENT_H */
