/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A snapshot has the stack of each blocked task, what it waits for, and the stack of the task that
 * holds this. At the end of a run, it also has the stack of each CPU.
 */
#ifndef _TCHAN_SNAPSHOT_H
#define _TCHAN_SNAPSHOT_H

#include "lib/image/batch.h"
#include "sighting.h"

/* A chain of holders is followed this far, and so many are remembered. */
#define TCHAN_SURVEY_HOLDERS	32

/**
 * struct tchan_survey - a snapshot that is being taken
 * @add: stores a chunk, for which there is room
 * @room: the bytes that are left for chunks
 * @rank: that of its stacks
 * @head: the snapshot as a whole
 * @longest_ns: the longest time for which one of its tasks may have been blocked
 * @sighting: of the task that is being added
 * @blocker: what that task waits for
 * @holders: the thread ids of the latest tasks that were added because they hold something
 * @nr_holders: how many such tasks there have been
 */
struct tchan_survey {
	void (*add)(struct tchan_survey *survey, enum tchan_chunk_type type, u32 id,
		    const void *body, size_t size);
	size_t room;
	enum tchan_stack_rank rank;
	struct tchan_snapshot head;
	u64 longest_ns;
	struct tchan_sighting sighting;
	struct tchan_blocker_def blocker;
	pid_t holders[TCHAN_SURVEY_HOLDERS];
	unsigned int nr_holders;
};

/* These three work in any context, with preemption off. */

/* Whether there is room for one more task. If not, this counts it as left out. */
bool tchan_survey_has_room(struct tchan_survey *survey);

/* Adds the task in @survey->sighting, whose stack has been stored. */
void tchan_survey_add_sighting(struct tchan_survey *survey);

/* Adds @task, as from tchan_task_after(), if it is blocked. The tasks that it waits for follow. */
void tchan_survey_task(struct tchan_survey *survey, struct task_struct *task);

/*
 * Adds a snapshot of up to @room bytes to @batch, and returns its @longest_ns. The caller keeps its
 * stacks from being reclaimed. May sleep.
 */
u64 tchan_snapshot_live(struct tchan_batch *batch, size_t room);

#endif /* _TCHAN_SNAPSHOT_H */
