/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The tracks of a timeline, and the ids that it gives them. A thread is shown in its process.
 * Each run also has two made-up processes: "tasks" for the threads whose process is not known, and
 * for what belongs to no thread; and "interrupts", with a thread for each context of each CPU.
 * A run that has recorded the scheduler's switches has a third, "CPUs", with a thread for each.
 */
#ifndef TRACECTL_TRACKS_H
#define TRACECTL_TRACKS_H

#include "lib/image/event.h"
#include "util/buffer.h"
#include "util/map.h"

/**
 * struct track - a thread of the timeline, or with a @tid of 0, one of its processes
 * @pid: the timeline's id of the process
 * @tid: and that of the thread
 * @name: the name that it was last given
 * @ids: room for the writer to keep @pid and @tid as JSON, which is freed with the track
 */
struct track {
	u64 pid;
	u64 tid;
	char name[sizeof("CPU 4294967295 softirq")];
	struct buffer ids;
};

/* Who did something, and where. @process may be TCHAN_NO_PROCESS. */
struct doer {
	u32 pid;
	u32 process;
	u32 cpu;
	enum tchan_context context;
};

/**
 * struct tracks - the tracks of all runs so far
 * @announce: is called when a track gets a name or a new one
 * @context: is passed to @announce
 * @all: each struct track
 * @first_pid: this run's made-up processes have the two ids after this one
 * @has_processes: this run has a track in a real process
 */
struct tracks {
	void (*announce)(struct track *track, void *context);
	void *context;
	struct map all;
	u64 first_pid;
	bool has_processes;
};

/* Announces a run's made-up processes. @another says that an earlier run has had its own. */
void tracks_begin_run(struct tracks *tracks, bool another);

/* Returns the process "tasks". */
struct track tracks_whole(const struct tracks *tracks);

/* Returns the ids of @doer's track, which need not exist. */
struct track tracks_key(const struct tracks *tracks, struct doer doer);

/* Returns @doer's track, which lasts until tracks_free(). @comm is the name of its task. */
const struct track *tracks_get(struct tracks *tracks, struct doer doer, const char *comm);

/* Returns the track of the tasks that @cpu ran. */
const struct track *tracks_get_cpu(struct tracks *tracks, u32 cpu);

int tracks_compare(const void *left, const void *right);

void tracks_free(struct tracks *tracks);

#endif /* TRACECTL_TRACKS_H */
