/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The waits that are open, and the locks that they are for. It is called from
 * inside the kernel's locks. Callers have interrupts off, and are not in an NMI. That is not
 * asserted, since lockdep's own lock is contended where it does not know the interrupts' state.
 *
 * A wait belongs to its task, which opens, finds and closes it without any lock.
 * A lock's entry is guarded by its bucket, of which one is held at a time. Getting
 * a bucket can fail. A task that then cannot tell its lock what it has seen marks
 * the lock as missed, and whoever holds the bucket next forgets the lock's holder.
 */
#ifndef _TCHAN_LOCK_TABLE_H
#define _TCHAN_LOCK_TABLE_H

#include "task/lock_owner.h"

/**
 * struct tchan_hold - one task's turn with a lock, as far as it was seen
 * @holder: nobody if it is not known
 * @from_ns: when it was first seen to hold it
 * @until_ns: when it was last seen to hold it
 * @stack: where it released the lock, or else where it waited for it; or 0
 * @released: it was seen to let go
 */
struct tchan_hold {
	struct tchan_task holder;
	u64 from_ns;
	u64 until_ns;
	u32 stack;
	bool released;
};

/**
 * struct tchan_lock - a lock that has waiters, or has had them lately
 * @address: NULL in an entry that was never used
 * @kind: its kind, which is also the bit of its group
 * @id: as from tchan_lock_id()
 * @waiters: the open waits
 * @contended_ns: when @waiters last left 0
 * @announced: the record "contended" has been written since then
 * @names_object: @name is that of an inode, a process or a file system
 * @hold: the present hold
 * @last: the hold before it, whose release may be reported after the next has begun
 * @sighting: of its owner word. It outlasts the waiters, unless one gets the lock.
 * @name: as from tchan_lock_name()
 */
struct tchan_lock {
	const void *address;
	enum tchan_lock_kind kind;
	u32 id;
	unsigned int waiters;
	u64 contended_ns;
	bool announced;
	bool names_object;
	struct tchan_hold hold;
	struct tchan_hold last;
	struct tchan_first_owner sighting;
	char name[TCHAN_LOCK_NAME_SIZE];
};

/**
 * struct tchan_wait - an open wait
 * @address: of the lock that it is for
 * @kind: of that lock
 * @lock: that lock's entry, or NULL if the wait is untracked
 * @spinning: it is watching the holder, and will take the lock as soon as that lets go
 * @nested: waits for its lock's own spinlock, whose ends will look like its own
 * @def: as in the open waits
 */
struct tchan_wait {
	const void *address;
	enum tchan_lock_kind kind;
	struct tchan_lock *lock;
	bool spinning;
	unsigned int nested;
	struct tchan_wait_def def;
};

/*
 * The entry for @address, made if need be, with its bucket held. Fails with -ENOSPC
 * if there is no room, and with -EBUSY if the bucket cannot be had.
 */
struct tchan_lock *tchan_lock_get(const void *address, enum tchan_lock_kind kind);

/* Holds the bucket of a lock that the current task waits for, or else marks it as missed. */
bool tchan_lock_try_get(struct tchan_lock *lock);

/* The lock that @task may be asleep for, with its bucket held; or NULL. */
struct tchan_lock *tchan_lock_get_awaited(const struct task_struct *task);

void tchan_lock_put(struct tchan_lock *lock);

/* Notes that @lock, which is held, has been contended since @now. It may then get a new name. */
void tchan_lock_first_waiter(struct tchan_lock *lock, u64 now);

/* Rises along the records of a lock, on whichever CPUs they are written. */
u64 tchan_lock_next_sequence(const struct tchan_lock *lock);

/* Copies the lock's holder to the open waits, or removes it there if it has no waiter. */
void tchan_lock_post(const struct tchan_lock *lock);

/* A wait of the current task, untracked so far; or NULL if there is no room. */
struct tchan_wait *tchan_wait_open(const void *address, enum tchan_lock_kind kind);

/* Counts @wait among the waiters of @lock, which is held, and adds it to the open waits. */
void tchan_wait_track(struct tchan_wait *wait, struct tchan_lock *lock,
		      const struct tchan_wait_def *def);

/* Closing needs the bucket of the wait's lock, if it has one. Without that, it is abandoned. */
void tchan_wait_close(struct tchan_wait *wait);
void tchan_wait_abandon(struct tchan_wait *wait);

/* The current task's wait for @address, or without one its wait that can sleep; or NULL. */
struct tchan_wait *tchan_wait_find(const void *address);

/* Whether @task waits for @lock, which is held. */
bool tchan_wait_exists(const struct task_struct *task, const struct tchan_lock *lock);

/* No probe may be attached during these two. Destroying the table also empties the open waits. */
int tchan_lock_table_create(void);
void tchan_lock_table_destroy(void);

#endif /* _TCHAN_LOCK_TABLE_H */
