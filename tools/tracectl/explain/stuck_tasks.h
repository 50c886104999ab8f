/* SPDX-License-Identifier: GPL-2.0 */
/* The causes in which tasks sleep for good: deadlocks, and hung tasks. */
#ifndef TRACECTL_EXPLAIN_STUCK_TASKS_H
#define TRACECTL_EXPLAIN_STUCK_TASKS_H

#include "verdict.h"

/* Each gives the verdict, and returns true, if it finds its cause at the end of the run. */
bool stuck_tasks_judge_deadlock(struct verdict *verdict);
bool stuck_tasks_judge_hung(struct verdict *verdict);

/* The same for the latest time that the kernel has reported hung tasks, which may be over. */
bool stuck_tasks_judge_reported(struct verdict *verdict);

#endif /* TRACECTL_EXPLAIN_STUCK_TASKS_H */
