// SPDX-License-Identifier: GPL-2.0
/* Puts an image's snapshot into a thread dump, and says how complete the snapshot is. */
#include <stdio.h>

#include "util/human.h"
#include "util/output.h"
#include "snapshot.h"

/* A stream's file goes on after its snapshot. Beyond this, the tasks may well have moved on. */
#define FRESH_NS	1000000000ULL

static bool is_stale(const struct threads *threads, const struct tchan_snapshot_info *snapshot)
{
	return snapshot->has_head && !(snapshot->head.flags & TCHAN_SNAPSHOT_FINAL) &&
	       threads_age(threads, snapshot->head.time_ns) > FRESH_NS;
}

static const char *why_no_stack(u32 flags)
{
	if (flags & TCHAN_TASK_SILENT)
		return "its CPU did not answer";
	return flags & TCHAN_TASK_IN_USER_SPACE ? "it was in user space" : "it could not be read";
}

static void add_task(struct threads *threads, const struct tchan_task_def *def,
		     const struct tchan_stack_info *stack, bool stale)
{
	struct thread *thread = threads_task(threads, def->pid, def->comm);
	const bool on_cpu = def->flags & TCHAN_TASK_ON_CPU;

	/* A task may block after its CPU has answered. A later record outdates the snapshot. */
	if (*thread->state || (stale && (thread->sleep.start_ns || thread->wait)))
		return;
	memcpy(thread->comm, def->comm, sizeof(def->comm));
	snprintf(thread->state, sizeof(thread->state), on_cpu ? "R (running)" : "D (disk sleep)");
	thread->process = def->process;
	thread->seen = (struct sighting){
		.valid = true,
		.stale = stale,
		.cpu = def->cpu,
		.flags = def->flags,
		.off_cpu_ns = def->off_cpu_ns,
	};
	if (on_cpu || thread->sleep.uncertain)
		thread->sleep = (struct sleep){};
	if (!stack || !stack->nr_frames) {
		if (on_cpu)
			frames_free(&thread->frames);
		thread->stack_error = !stack ? why_no_stack(def->flags) :
				      stack->table_full ? "the table of stacks was full" :
							  "its definition is missing";
		return;
	}
	frames_free(&thread->frames);
	thread->frames = def->flags & TCHAN_TASK_INTERRUPTED ? frames_of_interrupted(stack) :
							       frames_of(stack);
}

void snapshot_add_tasks(struct threads *threads, const struct tchan_decoder *decoder)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(decoder);

	for (size_t i = 0; snapshot && i < snapshot->nr_tasks; i++) {
		const struct tchan_task_def *def = &snapshot->tasks[i];

		if (!(def->flags & TCHAN_TASK_UNKNOWN))
			add_task(threads, def, tchan_decoder_stack(decoder, def->stack),
				 is_stale(threads, snapshot));
	}
}

static size_t count_cpus(const struct tchan_snapshot_info *snapshot)
{
	size_t cpus = 0;

	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		cpus += !!(snapshot->tasks[i].flags & TCHAN_TASK_ON_CPU);
	return cpus;
}

/* Whether damage has taken some of its chunks. */
static bool is_damaged(const struct tchan_snapshot_info *snapshot)
{
	return !snapshot->has_head || snapshot->nr_tasks < snapshot->head.tasks;
}

static void print_json(const struct tchan_snapshot_info *snapshot,
		       const struct tchan_snapshot *head)
{
	const size_t cpus = count_cpus(snapshot);

	jsonl_begin("snapshot");
	if (snapshot->has_head)
		jsonl_number("ts_ns", head->time_ns);
	else
		jsonl_null("ts_ns");
	jsonl_bool("final", head->flags & TCHAN_SNAPSHOT_FINAL || cpus);
	jsonl_number("cpus", cpus);
	jsonl_number("blocked", snapshot->nr_tasks - cpus);
	jsonl_number("left_out", head->left_out);
	jsonl_bool("complete", !head->left_out && !is_damaged(snapshot) &&
		   !(head->flags & (TCHAN_SNAPSHOT_UNFINISHED | TCHAN_SNAPSHOT_CORRUPT)));
	jsonl_open_array("silent_cpus");
	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		if (snapshot->tasks[i].flags & TCHAN_TASK_SILENT)
			jsonl_number(NULL, snapshot->tasks[i].cpu);
	jsonl_close_array();
	jsonl_end();
}

static void print_gaps(const struct tchan_snapshot_info *snapshot,
		       const struct tchan_snapshot *head)
{
	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		if (snapshot->tasks[i].flags & TCHAN_TASK_SILENT)
			output_printf("# CPU %u did not answer%s\n", snapshot->tasks[i].cpu,
				      snapshot->tasks[i].flags & TCHAN_TASK_UNKNOWN ?
				      ", and its task is unknown" : "");
	if (head->left_out)
		output_printf("# left out for lack of room: %u more\n", head->left_out);
	if (head->flags & TCHAN_SNAPSHOT_UNFINISHED)
		output_printf("# the snapshot was not finished, so tasks may be missing\n");
	if (head->flags & TCHAN_SNAPSHOT_CORRUPT)
		output_printf("# some of the kernel's tasks were corrupt, and are missing\n");
	if (is_damaged(snapshot))
		output_printf("# the snapshot is damaged, so tasks may be missing\n");
}

void snapshot_print_summary(const struct threads *threads, const struct tchan_decoder *decoder,
			    bool json)
{
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(decoder);
	struct tchan_snapshot head = {};
	size_t cpus, blocked;

	if (!snapshot)
		return;
	if (snapshot->has_head)
		head = snapshot->head;
	if (json) {
		print_json(snapshot, &head);
		return;
	}
	cpus = count_cpus(snapshot);
	blocked = snapshot->nr_tasks - cpus;
	output_printf("# snapshot");
	if (cpus)
		output_printf(" at the end: %zu CPU%s and", cpus, cpus == 1 ? "" : "s");
	else if (is_stale(threads, snapshot))
		output_printf(" %s before the end:",
			      human_duration(threads_age(threads, head.time_ns)).text);
	else
		output_printf(":");
	output_printf(" %zu blocked task%s\n", blocked, blocked == 1 ? "" : "s");
	print_gaps(snapshot, &head);
}
