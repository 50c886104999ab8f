// SPDX-License-Identifier: GPL-2.0
#include <linux/ktime.h>
#include <linux/rbtree.h>
#include <linux/slab.h>

#include "channel/core.h"
#include "channel/storage.h"
#include "lib/image/chunk.h"
#include "memory/run.h"
#include "memory/tables.h"
#include "task/snapshot.h"
#include "cursor.h"
#include "live.h"

/* The longest expected time from a record's timestamp to its commit. Past it, order may suffer. */
#define COMMIT_DELAY_NS	(5 * NSEC_PER_MSEC)

/* A decoder holds back what comes after a watermark, and is not to need more than this for it. */
#define MAX_UNMARKED	SZ_1M

/* Keeps the channel's counts, so that what an eviction takes shows as lost. */
struct followed {
	struct list_head link;
	struct tchan_core *core;
	bool defined;
	bool ended;	/* it had been evicted when the last pass began */
	struct tchan_cursor cursors[];
};

/**
 * struct tchan_live - a reader of the live run
 * @selection: its channels
 * @followed: those of them that are known
 * @last_id: the highest id of a channel that has been looked at
 * @pass: the cursors that have more to give in this pass, by time
 * @horizon_ns: no later pass has an earlier record
 * @watermark_ns: the last watermark that was given
 * @unmarked: the bytes given since then
 * @started: the file's start has been given
 * @has_history: the file starts with all that the rings held
 * @wants_snapshot: the blocked tasks are still to be given
 * @defining: records have been copied whose definitions are still to be given
 * @tables: what it has been given of the definitions
 * @run: the run's state as it was last given
 */
struct tchan_live {
	const struct tchan_selection *selection;
	struct list_head followed;
	u32 last_id;
	struct rb_root_cached pass;
	u64 horizon_ns;
	u64 watermark_ns;
	size_t unmarked;
	bool started;
	bool has_history;
	bool wants_snapshot;
	bool defining;
	struct tchan_tables_cursor tables;
	struct tchan_run run;
};

static int follow(struct tchan_live *live, struct tchan_core *core)
{
	struct followed *followed;
	unsigned int cpu;

	followed = kvzalloc(struct_size(followed, cursors, nr_cpu_ids),
			    GFP_KERNEL_ACCOUNT | __GFP_NOWARN | __GFP_RETRY_MAYFAIL);
	if (!followed)
		return -ENOMEM;
	kref_get(&core->kref);
	followed->core = core;
	for_each_possible_cpu(cpu)
		tchan_cursor_init(&followed->cursors[cpu], per_cpu_ptr(core->percpu, cpu),
				  &core->refuge, cpu);
	list_add_tail(&followed->link, &live->followed);
	return 0;
}

static int follow_new_channels(struct tchan_live *live)
{
	struct tchan_core *core;

	lockdep_assert_held(&tchan_rings_lock);
	tchan_for_each_channel(core) {
		if (core->id <= live->last_id)
			continue;
		if (tchan_selection_has(live->selection, core->name) && follow(live, core))
			return -ENOMEM;
		live->last_id = core->id;
	}
	return 0;
}

static void unfollow(struct followed *followed)
{
	list_del(&followed->link);
	tchan_core_put(followed->core);
	kvfree(followed);
}

struct tchan_live *tchan_live_new(const struct tchan_selection *selection, bool history)
{
	struct tchan_live *live = kzalloc(sizeof(*live), GFP_KERNEL_ACCOUNT);
	struct followed *followed;
	unsigned int cpu;
	int err;

	if (!live)
		return NULL;
	live->selection = selection;
	live->tables.wants_open_waits = history;
	live->has_history = history;
	live->wants_snapshot = history;
	INIT_LIST_HEAD(&live->followed);

	down_read(&tchan_rings_lock);
	err = follow_new_channels(live);
	list_for_each_entry(followed, &live->followed, link)
		for_each_cpu(cpu, &tchan_cpus)
			tchan_cursor_skip(&followed->cursors[cpu], history);
	up_read(&tchan_rings_lock);

	if (!err)
		return live;
	tchan_live_free(live);
	return NULL;
}

static void set_defining(struct tchan_live *live, bool defining)
{
	if (defining && !live->defining)
		tchan_tables_need();
	else if (!defining && live->defining)
		tchan_tables_done();
	live->defining = defining;
}

void tchan_live_free(struct tchan_live *live)
{
	struct followed *followed, *next;

	if (!live)
		return;
	set_defining(live, false);
	list_for_each_entry_safe(followed, next, &live->followed, link)
		unfollow(followed);
	kfree(live);
}

void tchan_live_restart(struct tchan_live *live)
{
	struct followed *followed;
	unsigned int cpu;

	if (!live->started)
		return;
	live->started = false;
	live->has_history = false;
	live->pass = RB_ROOT_CACHED;
	live->watermark_ns = 0;
	memset(&live->tables, 0, sizeof(live->tables));
	memset(&live->run, 0, sizeof(live->run));
	list_for_each_entry(followed, &live->followed, link) {
		followed->defined = false;
		followed->ended = false;
		for_each_possible_cpu(cpu)
			tchan_cursor_restart(&followed->cursors[cpu]);
	}
}

static bool is_earlier(struct rb_node *a, const struct rb_node *b)
{
	return rb_entry(a, struct tchan_cursor, node)->time_ns <
	       rb_entry(b, struct tchan_cursor, node)->time_ns;
}

static int begin_pass(struct tchan_live *live)
{
	struct followed *followed, *next;
	unsigned int cpu;

	if (follow_new_channels(live))
		return -ENOMEM;
	live->horizon_ns = ktime_get_ns() - COMMIT_DELAY_NS;
	list_for_each_entry_safe(followed, next, &live->followed, link) {
		if (followed->ended) {
			unfollow(followed);
			continue;
		}
		followed->ended = followed->core->evicted;
		for_each_cpu(cpu, &tchan_cpus) {
			struct tchan_cursor *cursor = &followed->cursors[cpu];

			live->horizon_ns = tchan_ring_hold_back(cursor->pcpu, live->horizon_ns);
			if (tchan_cursor_begin_pass(cursor))
				rb_add_cached(&cursor->node, &live->pass, is_earlier);
		}
		cond_resched();
	}
	return 0;
}

/* Nothing earlier than @time_ns is left in this pass. */
static void add_watermark(struct tchan_live *live, u64 time_ns, struct tchan_batch *batch)
{
	/* Only a pass that was overtaken gets this far beyond its horizon. */
	if (live->unmarked < MAX_UNMARKED)
		time_ns = min(time_ns, live->horizon_ns);
	if (time_ns <= live->watermark_ns)
		return;
	tchan_batch_add(batch, TCHAN_CHUNK_WATERMARK, 0, &time_ns, sizeof(time_ns));
	live->watermark_ns = time_ns;
	live->unmarked = 0;
}

static void continue_pass(struct tchan_live *live, struct tchan_batch *batch)
{
	struct rb_node *first;

	lockdep_assert_held(&tchan_rings_lock);
	while ((first = rb_first_cached(&live->pass)) && tchan_batch_has_room(batch)) {
		struct tchan_cursor *cursor = rb_entry(first, struct tchan_cursor, node);
		const size_t used = batch->used;

		rb_erase_cached(first, &live->pass);
		add_watermark(live, cursor->time_ns, batch);
		if (tchan_cursor_give(cursor, batch))
			rb_add_cached(first, &live->pass, is_earlier);
		live->unmarked += batch->used - used;
		cond_resched();
	}
	if (!first)
		add_watermark(live, live->horizon_ns, batch);
}

int tchan_live_read_records(struct tchan_live *live, struct tchan_batch *batch)
{
	int err = 0;

	if (live->wants_snapshot) {
		live->wants_snapshot = false;
		set_defining(live, true);
		tchan_snapshot_live(batch, (batch->size - batch->used) / 2);
	}
	down_read(&tchan_rings_lock);
	if (!rb_first_cached(&live->pass))
		err = begin_pass(live);
	if (!err) {
		set_defining(live, true);
		continue_pass(live, batch);
	}
	up_read(&tchan_rings_lock);
	return err ?: !!rb_first_cached(&live->pass);
}

static bool clocks_moved(s64 old_offset, s64 new_offset)
{
	return abs(new_offset - old_offset) > NSEC_PER_MSEC;
}

static void add_run(struct tchan_live *live, struct tchan_batch *batch)
{
	struct tchan_run *given = &live->run, run;

	tchan_run_describe(&run);
	run.flags |= live->has_history ? TCHAN_RUN_HAS_HISTORY : 0;
	if (run.start_ns == given->start_ns && run.frozen_ns == given->frozen_ns &&
	    run.flags == given->flags && run.oopses == given->oopses && run.taint == given->taint &&
	    run.evicted_channels == given->evicted_channels &&
	    run.untraced_channels == given->untraced_channels &&
	    run.dictionary_misses == given->dictionary_misses &&
	    !clocks_moved(given->wall_offset_ns, run.wall_offset_ns) &&
	    !clocks_moved(given->dmesg_offset_ns, run.dmesg_offset_ns))
		return;

	run.read_ns = ktime_get_ns();
	/* A freeze that came and went since the last read is why records were refused. */
	if (given->start_ns && !given->frozen && !run.frozen && run.frozen_ns != given->frozen_ns)
		tchan_run_describe_freeze(tchan_batch_add(batch, TCHAN_CHUNK_RUN, 0, &run,
							  sizeof(run)));
	tchan_batch_add(batch, TCHAN_CHUNK_RUN, 0, &run, sizeof(run));
	*given = run;
}

/* False if @batch filled up first. */
static bool add_channels(struct tchan_live *live, struct tchan_batch *batch)
{
	struct followed *followed;

	list_for_each_entry(followed, &live->followed, link) {
		struct tchan_channel_def *def;

		if (followed->defined)
			continue;
		if (!tchan_batch_has_room(batch))
			return false;
		def = tchan_batch_copy(batch, followed->core->definition);
		down_read(&tchan_rings_lock);
		def->flags = tchan_storage_flags(followed->core);
		up_read(&tchan_rings_lock);
		followed->defined = true;
	}
	return true;
}

void tchan_live_read_definitions(struct tchan_live *live, struct tchan_batch *batch)
{
	if (!live->defining)
		return;
	if (!live->started)
		tchan_batch_add(batch, TCHAN_CHUNK_START, TCHAN_FORMAT_VERSION, NULL, 0);
	live->started = true;
	add_run(live, batch);
	set_defining(live, !add_channels(live, batch) || !tchan_tables_read(&live->tables, batch));
}

void tchan_live_set_alarms(const struct tchan_live *live)
{
	const struct followed *followed;
	unsigned int cpu;

	down_read(&tchan_rings_lock);
	list_for_each_entry(followed, &live->followed, link)
		for_each_cpu(cpu, &tchan_cpus)
			tchan_ring_set_alarm(per_cpu_ptr(followed->core->percpu, cpu),
					     followed->cursors[cpu].sequence);
	up_read(&tchan_rings_lock);
}
