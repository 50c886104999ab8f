/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A task that dies with a lock held leaves its address in the lock, and nothing
 * says which dead tasks did. The allocator would give that address to the very next
 * task, which would then pass for the holder. So dead tasks are kept allocated for
 * a while: long enough for a waiter to find that the holder is gone.
 */
#ifndef _TCHAN_LOCK_QUARANTINE_H
#define _TCHAN_LOCK_QUARANTINE_H

struct task_struct;

/* Keeps @task, and may free the one that was kept longest. Not under a scheduler's lock. */
void tchan_quarantine_add(struct task_struct *task);
/* Lets go of all that were added. No call of tchan_quarantine_add() may be running. */
void tchan_quarantine_empty(void);

/* Between these two calls, tasks that oops are kept too, even while "locks" is off. */
void tchan_quarantine_init(void);
void tchan_quarantine_exit(void);

#endif /* _TCHAN_LOCK_QUARANTINE_H */
