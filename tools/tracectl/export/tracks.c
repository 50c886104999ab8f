// SPDX-License-Identifier: GPL-2.0
/* Chooses the track for each task and interrupt, and names it. */
#include <stdio.h>

#include "util/arith.h"
#include "tracks.h"

enum { PROCESS_TASKS = 1, PROCESS_CPUS, MADE_UP_PROCESSES = 2, NR_CONTEXTS = 4 };

/*
 * Runs use the same process ids, so each run has a range of the timeline's. No real id reaches
 * half of it, and being a power of ten, it leaves the real id readable.
 */
#define PIDS_PER_RUN	10000000

int tracks_compare(const void *left, const void *right)
{
	const struct track *a = left, *b = right;

	return compare_u64(a->pid, b->pid) ?: compare_u64(a->tid, b->tid);
}

static void release_track(void *track)
{
	free(((struct track *)track)->ids.data);
}

static const struct map_type track_map = {
	.item_size = sizeof(struct track),
	.compare = tracks_compare,
	.release = release_track,
};

static void set_name(const struct tracks *tracks, struct track *track, const char *name)
{
	if (!strncmp(name, track->name, sizeof(track->name) - 1))
		return;
	snprintf(track->name, sizeof(track->name), "%s", name);
	tracks->announce(track, tracks->context);
}

static struct track *process_track(struct tracks *tracks, u64 pid)
{
	return map_find_or_add(&tracks->all, &track_map, &(struct track){ .pid = pid });
}

static u64 range_start(const struct tracks *tracks)
{
	return roundup(tracks->first_pid, PIDS_PER_RUN);
}

void tracks_begin_run(struct tracks *tracks, bool another)
{
	if (another && tracks->has_processes)
		tracks->first_pid = range_start(tracks) + PIDS_PER_RUN;
	else if (another)
		tracks->first_pid += MADE_UP_PROCESSES;
	tracks->has_processes = false;
	set_name(tracks, process_track(tracks, tracks->first_pid + PROCESS_TASKS), "tasks");
	set_name(tracks, process_track(tracks, tracks->first_pid + PROCESS_CPUS), "interrupts");
}

struct track tracks_whole(const struct tracks *tracks)
{
	return (struct track){ .pid = tracks->first_pid + PROCESS_TASKS };
}

/*
 * Idle tasks and interrupts get a track for each CPU. All idle tasks have the id 0, and an
 * interrupt's records do not belong to the task that it interrupted.
 */
static bool is_task(struct doer doer)
{
	return doer.pid && doer.context == TCHAN_CONTEXT_TASK;
}

struct track tracks_key(const struct tracks *tracks, struct doer doer)
{
	struct track key = { .pid = tracks->first_pid + PROCESS_TASKS, .tid = doer.pid };

	if (!is_task(doer)) {
		key.pid = tracks->first_pid + PROCESS_CPUS;
		key.tid = (u64)doer.cpu * NR_CONTEXTS + doer.context + 1;
	} else if (doer.process != TCHAN_NO_PROCESS) {
		key.pid = range_start(tracks) + doer.process;
		/* The made-up processes have the ids of init and kthreadd. */
		if (doer.process <= MADE_UP_PROCESSES)
			key.pid += PIDS_PER_RUN / 2;
	}
	return key;
}

/* A process has the name of its main thread. Until that is seen, another one stands in. */
static void name_process(struct tracks *tracks, const struct track *thread, bool is_main)
{
	struct track *process = process_track(tracks, thread->pid);

	tracks->has_processes = true;
	if (is_main || !*process->name)
		set_name(tracks, process, thread->name);
}

const struct track *tracks_get(struct tracks *tracks, struct doer doer, const char *comm)
{
	const struct track key = tracks_key(tracks, doer);
	const size_t known = tracks->all.count;
	struct track *track = map_find_or_add(&tracks->all, &track_map, &key);
	const bool is_new = tracks->all.count != known;
	char name[sizeof(track->name)];

	if (is_task(doer) && (is_new || strncmp(comm, track->name, sizeof(name) - 1))) {
		set_name(tracks, track, comm);
		if (doer.process != TCHAN_NO_PROCESS)
			name_process(tracks, track, doer.pid == doer.process);
	} else if (is_new) {
		snprintf(name, sizeof(name), "CPU %u %s", doer.cpu,
			 doer.context == TCHAN_CONTEXT_TASK ? "idle" :
							      tchan_context_name(doer.context));
		set_name(tracks, track, name);
	}
	return track;
}

const struct track *tracks_get_cpu(struct tracks *tracks, u32 cpu)
{
	/* This id follows those that stand for init and kthreadd. */
	const u64 pid = range_start(tracks) + PIDS_PER_RUN / 2 + MADE_UP_PROCESSES + 1;
	const struct track key = { .pid = pid, .tid = (u64)cpu + 1 };
	struct track *track = map_find_or_add(&tracks->all, &track_map, &key);
	char name[sizeof(track->name)];

	if (!*track->name) {
		tracks->has_processes = true;
		set_name(tracks, process_track(tracks, pid), "CPUs");
		snprintf(name, sizeof(name), "CPU %u", cpu);
		set_name(tracks, track, name);
	}
	return track;
}

void tracks_free(struct tracks *tracks)
{
	map_clear(&tracks->all, &track_map);
}
