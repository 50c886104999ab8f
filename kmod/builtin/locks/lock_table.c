// SPDX-License-Identifier: GPL-2.0
#include <linux/err.h>
#include <linux/hash.h>
#include <linux/vmalloc.h>

#include "builtin/bounded_lock.h"
#include "memory/open_waits.h"
#include "task/lock_name.h"
#include "lock_table.h"

#define WAYS		8
#define LOCK_BITS	6
#define WAIT_BITS	7

static_assert(WAYS << LOCK_BITS == TCHAN_MAX_AWAITED_LOCKS);
static_assert(WAYS << WAIT_BITS == TCHAN_MAX_OPEN_WAITS);

struct bucket {
	struct tchan_bounded_lock guard;
	/* These three have a bit or a count for each lock, and are written without the guard. */
	unsigned long missed;
	unsigned long posting;	/* its entry in the open waits is being written */
	atomic_t abandoned[WAYS];	/* closed waits that it still counts as waiters */
	u64 sequence;	/* outlasts an entry, so that it never falls for a lock that comes back */
	struct tchan_lock locks[WAYS];
} ____cacheline_aligned;

static struct {
	struct bucket buckets[BIT(LOCK_BITS)];
	/* Apart from @waits, so that a wake-up reads one cache line. A cmpxchg takes an entry. */
	const struct task_struct *waiters[TCHAN_MAX_OPEN_WAITS];
	struct tchan_wait waits[TCHAN_MAX_OPEN_WAITS];
} *table;

static struct bucket *bucket_of(const struct tchan_lock *lock)
{
	const size_t offset = (const void *)lock - (const void *)table->buckets;

	return &table->buckets[offset / sizeof(struct bucket)];
}

static unsigned int way_of(const struct tchan_lock *lock)
{
	return lock - bucket_of(lock)->locks;
}

static unsigned int lock_index(const struct tchan_lock *lock)
{
	return (bucket_of(lock) - table->buckets) * WAYS + way_of(lock);
}

/*
 * An entry of the open waits takes one writer at a time, so one of two has to give way. If
 * the CPU that holds the bucket gives way, the entry names no holder of the lock. If the other
 * gives way, the bucket's CPU finds the lock marked as missed, and posts it again.
 */
static void post(const struct tchan_lock *lock, const struct tchan_hold *hold, bool has_waiters)
{
	struct bucket *bucket = bucket_of(lock);
	struct tchan_lock_def def = {
		.kind = lock->kind,
		.holder_pid = hold->holder.pid,
		.holder_stack = hold->stack,
	};

	memcpy(def.holder_comm, hold->holder.comm, sizeof(def.holder_comm));
	memcpy(def.name, lock->name, sizeof(def.name));
	if (test_and_set_bit(way_of(lock), &bucket->posting))
		return;
	tchan_open_waits_post_lock(lock_index(lock), has_waiters ? &def : NULL);
	clear_bit_unlock(way_of(lock), &bucket->posting);
	/* Before tchan_lock_put() looks for missed locks. Pairs with mark_missed(). */
	smp_mb__after_atomic();
}

void tchan_lock_post(const struct tchan_lock *lock)
{
	post(lock, &lock->hold, lock->waiters);
}

static void mark_missed(const struct tchan_lock *lock)
{
	set_bit(way_of(lock), &bucket_of(lock)->missed);
	/* The mark before an attempt to post. Pairs with post(). */
	smp_mb__after_atomic();
}

/* A lock that is marked as missed may have changed hands unseen, so its holder is forgotten. */
static noinline void forget_missed(struct bucket *bucket)
{
	const unsigned long missed = xchg(&bucket->missed, 0);
	unsigned int way;

	for_each_set_bit(way, &missed, WAYS) {
		struct tchan_lock *lock = &bucket->locks[way];

		lock->waiters -= atomic_xchg(&bucket->abandoned[way], 0);
		lock->announced = lock->announced && lock->waiters;
		lock->hold = (struct tchan_hold){};
		lock->last = (struct tchan_hold){};
		tchan_lock_post(lock);
	}
}

static bool hold_bucket(struct bucket *bucket)
{
	if (!tchan_bounded_trylock(&bucket->guard))
		return false;
	if (unlikely(READ_ONCE(bucket->missed)))
		forget_missed(bucket);
	return true;
}

static void release_bucket(struct bucket *bucket)
{
	if (unlikely(READ_ONCE(bucket->missed)))
		forget_missed(bucket);
	tchan_bounded_unlock(&bucket->guard);
}

void tchan_lock_first_waiter(struct tchan_lock *lock, u64 now)
{
	/* In a shorter time than this, an inode or a process does not give way to another. */
	if (lock->names_object && lock->contended_ns && now - lock->contended_ns > NSEC_PER_MSEC)
		lock->names_object = tchan_lock_name(lock->address, lock->kind, lock->name);
	lock->contended_ns = now;
}

struct tchan_lock *tchan_lock_get(const void *address, enum tchan_lock_kind kind)
{
	struct bucket *bucket = &table->buckets[hash_ptr(address, LOCK_BITS)];
	struct tchan_lock *lock, *idlest = NULL;

	if (!hold_bucket(bucket))
		return ERR_PTR(-EBUSY);
	for (lock = bucket->locks; lock < bucket->locks + WAYS; lock++) {
		if (lock->address == address && lock->kind == kind)
			return lock;
		if (!lock->waiters && (!idlest || lock->contended_ns < idlest->contended_ns))
			idlest = lock;
	}
	if (!idlest) {
		release_bucket(bucket);
		return ERR_PTR(-ENOSPC);
	}

	*idlest = (struct tchan_lock){ .address = address, .kind = kind };
	idlest->id = tchan_lock_id(address);
	idlest->names_object = tchan_lock_name(address, kind, idlest->name);
	return idlest;
}

bool tchan_lock_try_get(struct tchan_lock *lock)
{
	static const struct tchan_hold nobody;

	if (hold_bucket(bucket_of(lock)))
		return true;
	mark_missed(lock);
	/* Now, since the bucket may never be free again. The caller's wait keeps the entry. */
	post(lock, &nobody, true);
	return false;
}

void tchan_lock_put(struct tchan_lock *lock)
{
	release_bucket(bucket_of(lock));
}

u64 tchan_lock_next_sequence(const struct tchan_lock *lock)
{
	return ++bucket_of(lock)->sequence;
}

static unsigned int first_way(const struct task_struct *task)
{
	return hash_ptr(task, WAIT_BITS) * WAYS;
}

struct tchan_wait *tchan_wait_open(const void *address, enum tchan_lock_kind kind)
{
	const unsigned int first = first_way(current);
	unsigned int i;

	for (i = first; i < first + WAYS; i++) {
		struct tchan_wait *wait = &table->waits[i];

		if (READ_ONCE(table->waiters[i]) || cmpxchg(&table->waiters[i], NULL, current))
			continue;
		wait->address = address;
		WRITE_ONCE(wait->kind, kind);
		wait->nested = 0;
		return wait;
	}
	return NULL;
}

void tchan_wait_track(struct tchan_wait *wait, struct tchan_lock *lock,
		      const struct tchan_wait_def *def)
{
	wait->def = *def;
	wait->def.lock = lock_index(lock);
	WRITE_ONCE(wait->lock, lock);
	lock->waiters++;
	tchan_open_waits_post_wait(wait - table->waits, &wait->def);
}

static void free_place(struct tchan_wait *wait)
{
	const unsigned int i = wait - table->waits;

	tchan_open_waits_post_wait(i, NULL);
	WRITE_ONCE(wait->lock, NULL);
	/* Done with the place before another takes it. Pairs with tchan_wait_open(). */
	smp_store_release(&table->waiters[i], NULL);
}

void tchan_wait_close(struct tchan_wait *wait)
{
	if (wait->lock)
		wait->lock->waiters--;
	free_place(wait);
}

void tchan_wait_abandon(struct tchan_wait *wait)
{
	const struct tchan_lock *lock = wait->lock;

	free_place(wait);
	/* Fully ordered: after the last use of the entry, and before the mark. */
	atomic_inc_return(&bucket_of(lock)->abandoned[way_of(lock)]);
	mark_missed(lock);
}

static bool can_sleep(const struct tchan_wait *wait)
{
	const enum tchan_lock_kind kind = READ_ONCE(wait->kind);

	return kind != TCHAN_LOCK_SPINLOCK && kind != TCHAN_LOCK_RWLOCK;
}

struct tchan_wait *tchan_wait_find(const void *address)
{
	const unsigned int first = first_way(current);
	unsigned int i;

	for (i = first; i < first + WAYS; i++) {
		struct tchan_wait *wait = &table->waits[i];

		if (READ_ONCE(table->waiters[i]) == current &&
		    (address ? wait->address == address : can_sleep(wait)))
			return wait;
	}
	return NULL;
}

struct tchan_lock *tchan_lock_get_awaited(const struct task_struct *task)
{
	const unsigned int first = first_way(task);
	unsigned int i;

	for (i = first; i < first + WAYS; i++) {
		struct tchan_wait *wait = &table->waits[i];
		struct tchan_lock *lock;

		if (READ_ONCE(table->waiters[i]) != task || !can_sleep(wait))
			continue;
		lock = READ_ONCE(wait->lock);
		if (!lock)
			continue;
		if (!hold_bucket(bucket_of(lock)))
			return NULL;
		/* The wait may have ended meanwhile. */
		if (READ_ONCE(wait->lock) == lock && READ_ONCE(table->waiters[i]) == task &&
		    can_sleep(wait))
			return lock;
		tchan_lock_put(lock);
		return NULL;
	}
	return NULL;
}

bool tchan_wait_exists(const struct task_struct *task, const struct tchan_lock *lock)
{
	const unsigned int first = first_way(task);
	unsigned int i;

	for (i = first; i < first + WAYS; i++)
		if (READ_ONCE(table->waits[i].lock) == lock && READ_ONCE(table->waiters[i]) == task)
			return true;
	return false;
}

int tchan_lock_table_create(void)
{
	might_sleep();
	table = vzalloc(sizeof(*table));
	return table ? 0 : -ENOMEM;
}

void tchan_lock_table_destroy(void)
{
	unsigned int i;

	might_sleep();
	for (i = 0; i < TCHAN_MAX_OPEN_WAITS; i++)
		tchan_open_waits_post_wait(i, NULL);
	for (i = 0; i < TCHAN_MAX_AWAITED_LOCKS; i++)
		tchan_open_waits_post_lock(i, NULL);
	vfree(table);
}
