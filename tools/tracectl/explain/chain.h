/* SPDX-License-Identifier: GPL-2.0 */
/* Who blocked whom. */
#ifndef TRACECTL_EXPLAIN_CHAIN_H
#define TRACECTL_EXPLAIN_CHAIN_H

#include "tasks/threads.h"
#include "page.h"
#include "phrase.h"

/* Returns the task at the end of the chain that starts at @thread, or one in the cycle there. */
const struct thread *chain_end(const struct thread *thread);

/* Returns the task at the start of the longest chain that leads through @thread. */
const struct thread *chain_start(const struct threads *threads, const struct thread *thread);

/* "mutex pool_lock", "the work item nic_reset". */
struct phrase chain_awaited(const struct lock *lock);

/* Lists @first and the tasks that it waits for, each once. */
void chain_list(struct page *page, const struct thread *first);

#endif /* TRACECTL_EXPLAIN_CHAIN_H */
