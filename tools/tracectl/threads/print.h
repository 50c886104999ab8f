/* SPDX-License-Identifier: GPL-2.0 */
/* A thread dump as text or JSON. */
#ifndef TRACECTL_THREADS_PRINT_H
#define TRACECTL_THREADS_PRINT_H

#include "filter/filter.h"
#include "tasks/threads.h"

/**
 * struct threads_view - what to show; a deadlock is shown whole if any of its tasks is chosen
 * @json: print JSON Lines
 * @blocked: show only the tasks that wait for a lock, hold one, or cannot be interrupted
 * @pids: show only these tasks
 * @processes: show only the tasks that are known to be in these processes
 */
struct threads_view {
	bool json;
	bool blocked;
	struct ranges pids;
	struct ranges processes;
};

/* Returns how many tasks the view may have left out only because their process is not known. */
size_t threads_print(const struct threads *threads, const struct threads_view *view);

/* Outputs one "thread" or one "deadlock". */
void thread_print_json(const struct threads *threads, const struct thread *thread);
void deadlock_print_json(const struct threads *threads, const struct thread *leader);

#endif /* TRACECTL_THREADS_PRINT_H */
