// SPDX-License-Identifier: GPL-2.0
/* Says when an image's snapshot was taken, and how complete it is. */
#include "tasks/snapshot.h"
#include "util/human.h"
#include "util/output.h"
#include "summary.h"

static size_t count_cpus(const struct tchan_snapshot_info *snapshot)
{
	size_t cpus = 0;

	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		cpus += !!(snapshot->tasks[i].flags & TCHAN_TASK_ON_CPU);
	return cpus;
}

static size_t count_blocked(const struct tchan_snapshot_info *snapshot)
{
	size_t blocked = 0;

	for (size_t i = 0; i < snapshot->nr_tasks; i++)
		blocked += snapshot->tasks[i].state == 'D';
	return blocked;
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
	jsonl_number("blocked", count_blocked(snapshot));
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
	blocked = count_blocked(snapshot);
	output_printf("# snapshot");
	if (cpus)
		output_printf(" at the end: %zu CPU%s and", cpus, cpus == 1 ? "" : "s");
	else if (snapshot_is_stale(threads, snapshot))
		output_printf(" %s before the end:",
			      human_duration(threads_age(threads, head.time_ns)).text);
	else
		output_printf(":");
	output_printf(" %zu blocked task%s\n", blocked, blocked == 1 ? "" : "s");
	print_gaps(snapshot, &head);
}
