// SPDX-License-Identifier: GPL-2.0
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/hash.h>
#include <linux/tracechan.h>
#include <linux/vmalloc.h>

#include "builtin/bounded_lock.h"
#include "sched_groups.h"
#include "sched_table.h"

#define BUCKET_BITS	10
#define WAYS		8

struct tchan_sched_bucket {
	const void *keys[WAYS];
	struct tchan_bounded_lock guard;
	struct tchan_sched_note notes[WAYS];
} ____cacheline_aligned;

void tchan_sched_table_open(struct tchan_sched_table *table)
{
	struct tchan_sched_bucket *buckets = vzalloc(sizeof(*buckets) << BUCKET_BITS);

	might_sleep();
	if (buckets)
		rcu_assign_pointer(table->buckets, buckets);
	else
		pr_warn("sched: out of memory, so records lack some fields\n");
}

void tchan_sched_table_close(struct tchan_sched_table *table)
{
	struct tchan_sched_bucket *buckets = rcu_replace_pointer(table->buckets, NULL, true);

	might_sleep();
	synchronize_rcu();
	vfree(buckets);
}

/* Returns the index of @key in the bucket, or WAYS if it is not there. */
static unsigned int way_of(const struct tchan_sched_bucket *bucket, const void *key)
{
	unsigned int way = 0;

	while (way < WAYS && READ_ONCE(bucket->keys[way]) != key)
		way++;
	return way;
}

static unsigned int add_note(struct tchan_sched_bucket *bucket, const void *key)
{
	unsigned int way = way_of(bucket, NULL), i;

	if (way == WAYS) {
		way = 0;
		for (i = 1; i < WAYS; i++)
			if (bucket->notes[i].since_ns < bucket->notes[way].since_ns)
				way = i;
	}
	WRITE_ONCE(bucket->keys[way], key);
	memset(&bucket->notes[way], 0, sizeof(bucket->notes[way]));
	bucket->notes[way].since_ns = __tchan_now();
	return way;
}

/* A note that has missed a change would be wrong, so it is dropped, without the lock. */
static void give_up(const struct tchan_sched_table *table, struct tchan_sched_bucket *bucket,
		    const void *key)
{
	const unsigned int way = way_of(bucket, key);

	if (way < WAYS)
		cmpxchg(&bucket->keys[way], key, NULL);
	tchan_sched_event(table->group, "untracked", TCHAN_REASON("table busy"));
}

static bool hold_note(struct tchan_sched_table *table, const void *key, bool add,
		      struct tchan_sched_hold *hold)
{
	struct tchan_sched_bucket *bucket;
	unsigned int way;

	local_irq_save(hold->irq_flags);
	bucket = rcu_dereference_sched(table->buckets);
	if (!bucket)
		goto none;
	bucket += hash_ptr(key, BUCKET_BITS);
	/* Most searches find nothing, and so need write nothing. */
	if (!add && way_of(bucket, key) == WAYS)
		goto none;

	if (!tchan_bounded_trylock(&bucket->guard)) {
		give_up(table, bucket, key);
		goto none;
	}
	way = way_of(bucket, key);
	if (way == WAYS && add)
		way = add_note(bucket, key);
	if (way < WAYS) {
		hold->bucket = bucket;
		hold->note = &bucket->notes[way];
		return true;
	}
	tchan_bounded_unlock(&bucket->guard);
none:
	local_irq_restore(hold->irq_flags);
	return false;
}

bool tchan_sched_note_find(struct tchan_sched_table *table, const void *key,
			   struct tchan_sched_hold *hold)
{
	return hold_note(table, key, false, hold);
}

bool tchan_sched_note_get(struct tchan_sched_table *table, const void *key,
			  struct tchan_sched_hold *hold)
{
	return hold_note(table, key, true, hold);
}

void tchan_sched_note_put(struct tchan_sched_hold *hold, bool keep)
{
	if (!keep)
		WRITE_ONCE(hold->bucket->keys[hold->note - hold->bucket->notes], NULL);
	tchan_bounded_unlock(&hold->bucket->guard);
	local_irq_restore(hold->irq_flags);
}
