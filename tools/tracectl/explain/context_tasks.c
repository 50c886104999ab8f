// SPDX-License-Identifier: GPL-2.0
/* Lists the blocked tasks and the CPUs. Those that are in the same place share an entry. */
#include <stdint.h>
#include <stdio.h>

#include "tasks/snapshot.h"
#include "util/arith.h"
#include "context.h"
#include "plumbing.h"

/* A task that has been blocked for less than this is only passing through. */
#define BRIEFLY_NS	1000000000ULL

/**
 * struct group - tasks or CPUs that do the same
 * @frames: their stack, or NULL if @what says it all
 * @what: what they do, if that does not follow from a stack
 * @first: the first of the tasks
 * @members: a u32 for each thread id or CPU, in order
 * @longest_ns: the longest time for which one of the tasks has been blocked
 */
struct group {
	const struct frames *frames;
	const char *what;
	const struct thread *first;
	struct buffer members;
	u64 longest_ns;
};

static int compare_groups(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	if (!a->frames || !b->frames)
		return !a->frames - !b->frames ?: strcmp(a->what, b->what);
	/* Equal frames are one object. */
	for (size_t i = 0; i < MIN(a->frames->count, b->frames->count); i++)
		if (a->frames->items[i] != b->frames->items[i])
			return compare_u64((uintptr_t)a->frames->items[i],
					   (uintptr_t)b->frames->items[i]);
	return compare_u64(a->frames->count, b->frames->count);
}

static void release_group(void *group)
{
	free(((struct group *)group)->members.data);
}

static const struct map_type group_map = {
	.item_size = sizeof(struct group),
	.compare = compare_groups,
	.release = release_group,
};

static size_t size_of(const struct group *group)
{
	return group->members.length / sizeof(u32);
}

static u32 member_of(const struct group *group, size_t index)
{
	return ((const u32 *)group->members.data)[index];
}

static void begin_entry(const struct group *group, const char *key)
{
	page_begin_entry();
	jsonl_open_array(key);
	for (size_t i = 0; i < size_of(group); i++)
		jsonl_number(NULL, member_of(group, i));
	jsonl_close_array();
	if (group->frames)
		frames_to_json(group->frames, true);
}

static void group_if_blocked(void *item, void *groups)
{
	const struct thread *thread = item;
	struct group *group, key = { .frames = thread_frames(thread), .first = thread };

	if (thread_is_on_cpu(thread) || (*thread->state != 'D' && !thread->wait) ||
	    (thread->seen.off_cpu_ns && thread->seen.off_cpu_ns < BRIEFLY_NS))
		return;
	group = map_find_or_add(groups, &group_map, &key);
	buffer_append(&group->members, &thread->pid, sizeof(thread->pid));
	group->longest_ns = MAX(group->longest_ns, thread->seen.off_cpu_ns);
}

static int by_size(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return compare_u64(size_of(b), size_of(a)) ?: compare_u64(b->longest_ns, a->longest_ns) ?:
	       compare_u64(member_of(a, 0), member_of(b, 0));
}

static void list_blocked(struct verdict *verdict, const struct group *group)
{
	const struct tchan_snapshot_info *snapshot =
		tchan_decoder_snapshot(verdict->evidence->decoder);
	u64 blocked_ns = group->longest_ns;
	char others[32] = "", age[64] = "";

	if (size_of(group) > 1)
		snprintf(others, sizeof(others), " and %zu more", size_of(group) - 1);
	if (blocked_ns) {
		add_saturating(&blocked_ns,
			       evidence_age(verdict->evidence, snapshot->head.time_ns));
		snprintf(age, sizeof(age), ", for up to %.20s", phrase_of_age(blocked_ns).text);
	}
	begin_entry(group, "pids");
	page_end_entry(&verdict->page, LIST_BLOCKED, "%s%s%s: %s",
		       phrase_of_task(group->first->comm, group->first->pid).text, others, age,
		       phrase_of_stack(group->frames).text);
}

static void group_if_on_cpu(void *item, void *groups)
{
	const struct thread *thread = item;
	struct group *group, key = { .frames = thread_frames(thread), .first = thread };

	if (!thread_is_on_cpu(thread))
		return;
	if (thread->seen.flags & TCHAN_TASK_SILENT)
		key = (struct group){ .what = "did not answer", .first = thread };
	else if (thread->seen.flags & TCHAN_TASK_ENDED_RUN)
		key = (struct group){ .what = "ended the run", .first = thread };
	else if (thread->seen.flags & TCHAN_TASK_IN_USER_SPACE)
		key = (struct group){ .what = "in user space", .first = thread };
	else if (plumbing_awaited(key.frames) == AWAITS_WORK)
		key = (struct group){ .what = "idle", .first = thread };
	group = map_find_or_add(groups, &group_map, &key);
	buffer_append(&group->members, &thread->seen.cpu, sizeof(thread->seen.cpu));
}

static int compare_u32(const void *a, const void *b)
{
	return compare_u64(*(const u32 *)a, *(const u32 *)b);
}

/* "0,2-5", and "..." if that gets long. */
static struct phrase phrase_of_cpus(const struct group *group)
{
	struct phrase phrase;
	size_t first = 0;
	int length = 0;

	for (size_t last; first < size_of(group) && length < 40; first = last + 1) {
		for (last = first; last + 1 < size_of(group); last++)
			if (member_of(group, last + 1) != member_of(group, last) + 1)
				break;
		length += sprintf(phrase.text + length, last > first ? "%s%u-%u" : "%s%u",
				  first ? "," : "", member_of(group, first),
				  member_of(group, last));
	}
	sprintf(phrase.text + length, "%s", first < size_of(group) ? ",..." : "");
	return phrase;
}

/* The CPUs that do something of interest come first. */
static int by_interest(const void *left, const void *right)
{
	const struct group *a = left, *b = right;

	return !a->frames - !b->frames ?: compare_u64(member_of(a, 0), member_of(b, 0));
}

static void list_cpus(struct verdict *verdict, const struct group *group)
{
	const struct thread *thread = group->first;
	const bool has_task = size_of(group) == 1 && thread->pid;

	qsort(group->members.data, size_of(group), sizeof(u32), compare_u32);
	begin_entry(group, "cpus");
	page_end_entry(&verdict->page, LIST_CPUS, "%s: %s%s%s%s", phrase_of_cpus(group).text,
		       has_task ? phrase_of_task(thread->comm, thread->pid).text : "",
		       has_task ? " " : "", group->what ? "" : "in ",
		       group->what ?: phrase_of_stack(group->frames).text);
}

/* Returns whether there was any group. */
static bool list_groups(struct verdict *verdict, void (*add)(void *thread, void *groups),
			int (*compare)(const void *a, const void *b),
			void (*list)(struct verdict *verdict, const struct group *group))
{
	struct map groups = {};
	struct group **sorted;
	size_t count;

	map_for_each(&verdict->evidence->tasks.threads.tasks, add, &groups);
	sorted = map_sorted(&groups, compare);
	count = groups.count;
	for (size_t i = 0; i < count; i++)
		list(verdict, sorted[i]);
	free(sorted);
	map_clear(&groups, &group_map);
	return count;
}

static void list_last_record(void *item, void *context)
{
	const struct line *line = &((const struct cpu_lines *)item)->last;
	struct verdict *verdict = context;

	page_begin_entry();
	jsonl_open_array("cpus");
	jsonl_number(NULL, line->cpu);
	jsonl_close_array();
	page_end_entry(&verdict->page, LIST_CPUS,
		       "%u: last heard of %s before the end, in %s: %.60s", line->cpu,
		       phrase_of_age(evidence_age(verdict->evidence, line->time_ns)).text,
		       phrase_of_task(line->comm, line->pid).text, line->message);
}

void context_add_tasks(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct tchan_snapshot_info *snapshot = tchan_decoder_snapshot(evidence->decoder);
	const enum tchan_ending ending = evidence->run.ending;

	if (!snapshot || snapshot_is_recent(&evidence->tasks.threads, snapshot))
		list_groups(verdict, group_if_blocked, by_size, list_blocked);
	if (snapshot && snapshot->has_head && snapshot->head.left_out)
		page_lacks(&verdict->page, "Some blocked tasks did not fit in the snapshot.", NULL);
	if (list_groups(verdict, group_if_on_cpu, by_interest, list_cpus) ||
	    (ending != TCHAN_ENDING_RESET && ending != TCHAN_ENDING_DUMP))
		return;
	map_for_each(&evidence->recent.cpus, list_last_record, verdict);
	if (ending == TCHAN_ENDING_DUMP)
		page_lacks(&verdict->page,
			   "Where each CPU was; a panic before the dump records that.",
			   "sysctl kernel.unknown_nmi_panic=1, and then virsh inject-nmi");
}
