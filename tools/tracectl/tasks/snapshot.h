/* SPDX-License-Identifier: GPL-2.0 */
/* The snapshot that an image has of the CPUs and the blocked tasks. */
#ifndef TRACECTL_TASKS_SNAPSHOT_H
#define TRACECTL_TASKS_SNAPSHOT_H

#include "lib/decode/decoder.h"
#include "threads.h"

/* Whether the image goes on for so long after the snapshot that a task may have moved on. */
bool snapshot_is_stale(const struct threads *threads, const struct tchan_snapshot_info *snapshot);

/* Whether it is still the last word on tasks that hang. */
bool snapshot_is_recent(const struct threads *threads, const struct tchan_snapshot_info *snapshot);

/* Adds what its tasks wait for, to a dump that has the image's open waits. */
void snapshot_add_blockers(struct threads *threads, const struct tchan_decoder *decoder);

/* Adds its tasks to a dump that has all else of the image. */
void snapshot_add_tasks(struct threads *threads, const struct tchan_decoder *decoder);

#endif /* TRACECTL_TASKS_SNAPSHOT_H */
