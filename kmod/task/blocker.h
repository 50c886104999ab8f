/* SPDX-License-Identifier: GPL-2.0 */
/* What a sleeping task waits for. Any context, with preemption off. */
#ifndef _TCHAN_BLOCKER_H
#define _TCHAN_BLOCKER_H

#include "sighting.h"

/*
 * Returns false unless @task, which has just been @seen, waits for a mutex, an rwsem, a
 * percpu_rwsem or a work item. Otherwise this fills in @blocker, and sets *@holder to the task
 * that it names, or to NULL.
 */
bool tchan_find_blocker(struct task_struct *task, const struct tchan_sighting *seen,
			struct tchan_blocker_def *blocker, struct task_struct **holder);

#endif /* _TCHAN_BLOCKER_H */
