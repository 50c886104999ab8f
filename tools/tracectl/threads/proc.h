/* SPDX-License-Identifier: GPL-2.0 */
/* The running kernel's tasks, from /proc. Any of them may exit at any moment. */
#ifndef TRACECTL_PROC_H
#define TRACECTL_PROC_H

#include "filter/filter.h"
#include "tasks/threads.h"

/* Fails unless /proc numbers the tasks as the recorder does. */
void proc_require_host(void);

/* Adds the tasks that are in both lists, and describes those that @threads has already. */
void proc_add_tasks(struct threads *threads, const struct ranges *pids,
		    const struct ranges *processes);

#endif /* TRACECTL_PROC_H */
