/* SPDX-License-Identifier: GPL-2.0 */
/* Works out from tracepoints which task, interrupt and softirq each CPU ran, and when. */
#ifndef TRACECTL_CPUS_H
#define TRACECTL_CPUS_H

#include "lib/image/event.h"
#include "util/map.h"

/**
 * struct cpu_slice - a time in which a CPU did one thing
 * @cpu: the CPU
 * @context: says if that was a task, a softirq or an interrupt
 * @start_ns: when it began
 * @end_ns: when it ended, or if it @is_unfinished, when it was last seen
 * @pid: the task
 * @is_unknown: records are missing, so there is no telling what the CPU did
 * @is_unfinished: no record shows its end
 * @name: of the task or the interrupt
 */
struct cpu_slice {
	u32 cpu;
	enum tchan_context context;
	u64 start_ns;
	u64 end_ns;
	u32 pid;
	bool is_unknown;
	bool is_unfinished;
	char name[64];
};

/**
 * struct cpus - the CPUs of one run
 * @emit: is given each slice once its end is known, unless the CPU was idle
 * @context: is passed to @emit
 * @all: what each CPU is doing
 * @first_ns: the time of the first event that passed the filters, or 0
 */
struct cpus {
	void (*emit)(const struct cpu_slice *slice, void *context);
	void *context;
	struct map all;
	u64 first_ns;
};

/* Takes every event. A slice is emitted if the record at either end of it is @chosen. */
void cpus_take(struct cpus *cpus, const struct tchan_event *event, bool chosen);

/* Emits the slices that have not ended, and forgets the run. */
void cpus_finish(struct cpus *cpus);

#endif /* TRACECTL_CPUS_H */
