/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What one probe leaves about a task for another, since a module cannot add to
 * task_struct. A table has a fixed size: a new note pushes out the oldest near it.
 */
#ifndef _TCHAN_SCHED_TABLE_H
#define _TCHAN_SCHED_TABLE_H

#include <linux/sched.h>

struct tchan_sched_waker {
	const char *cause;
	pid_t pid;
	unsigned int cpu;
	char comm[TASK_COMM_LEN];
};

/* All zero when it is new, but for @since_ns. */
struct tchan_sched_note {
	u64 since_ns;
	union {
		struct {	/* sched_timeout.c */
			const void *timer;
			s64 timeout_ns;
		};
		struct {	/* sched_wake.c */
			u64 sleep;
			struct tchan_sched_waker waker;
		};
	};
};

struct tchan_sched_bucket;

/* While it is closed, it has no notes and takes none. */
struct tchan_sched_table {
	struct tchan_sched_bucket __rcu *buckets;
	u64 group;	/* whose records its notes are for */
};

/* A note that is held, with interrupts off. Nothing else may be locked meanwhile. */
struct tchan_sched_hold {
	struct tchan_sched_note *note;
	/* private: */
	struct tchan_sched_bucket *bucket;
	unsigned long irq_flags;
};

/* Without memory, a table stays closed, and that is logged. */
void tchan_sched_table_open(struct tchan_sched_table *table);
void tchan_sched_table_close(struct tchan_sched_table *table);

/*
 * Not in an NMI. @key is not NULL, and is never followed. If these return true,
 * tchan_sched_note_put() must follow. The second makes the note if there is none.
 * If another CPU keeps the table busy, they drop the note, record that, and fail.
 */
bool tchan_sched_note_find(struct tchan_sched_table *table, const void *key,
			   struct tchan_sched_hold *hold);
bool tchan_sched_note_get(struct tchan_sched_table *table, const void *key,
			  struct tchan_sched_hold *hold);
void tchan_sched_note_put(struct tchan_sched_hold *hold, bool keep);

#endif /* _TCHAN_SCHED_TABLE_H */
