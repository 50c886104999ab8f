// SPDX-License-Identifier: GPL-2.0
/*
 * The sink of "tracectl locks". A hold is recorded when it is over, which can be
 * after a wait that it caused. So a lock's waits and holds are kept until it has no
 * waiter, and then each wait is split among the holds that it overlaps.
 */
#include <stdint.h>
#include <stdio.h>

#include "lib/image/chunk.h"
#include "lib/image/fields.h"
#include "util/arith.h"
#include "contention.h"
#include "sink.h"

const struct blame_topic contention_topic = {
	.channel = "locks",
	.wait = "wait",
	.holder = "holder",
	.row_type = "contention",
	.default_keys = "lock,holder-stack",
	.keys = {
		[BLAME_LOCK] = { "lock", "lock", "" },
		[BLAME_WAITER] = { "waiter", "waiter", "waiter " },
		[BLAME_WAITER_STACK] = { "waiter-stack", "waiter_stack", "waiting in " },
		[BLAME_HOLDER] = { "holder", "holder", "held by " },
		[BLAME_HOLDER_STACK] = { "holder-stack", "holder_stack", "held in " },
	},
};

/* A wait or a hold. */
struct period {
	u64 from_ns;
	u64 until_ns;
	u64 sequence;
	const struct subject *task;
	const struct subject *stack;
};

/* One lock's waits and holds that are not settled yet. Both buffers hold struct period. */
struct timeline {
	const struct subject *lock;
	struct buffer waits;
	struct buffer holds;
};

/* @open_waits has a struct tchan_wait_def for each wait that no record has ended yet. */
struct contention {
	struct blame_sink base;
	struct map timelines;
	u64 nr_waits;
	struct map open_waits;
};

/* The fields of any record of the channel. */
struct values {
	struct subject lock;
	struct subject holder;
	struct period period;
};

static int compare_timelines(const void *left, const void *right)
{
	const struct timeline *a = left, *b = right;

	return compare_u64((uintptr_t)a->lock, (uintptr_t)b->lock);
}

static const struct map_type timeline_map = {
	.item_size = sizeof(struct timeline),
	.compare = compare_timelines,
};

static int compare_periods(const void *left, const void *right)
{
	const struct period *a = left, *b = right;

	return compare_u64(a->from_ns, b->from_ns) ?: compare_u64(a->sequence, b->sequence);
}

/* Sorts the holds and trims them so that none overlap. Returns how many remain. */
static size_t tidy_holds(struct period *holds, size_t count)
{
	size_t kept = 0;

	if (count)
		qsort(holds, count, sizeof(*holds), compare_periods);
	for (size_t i = 0; i < count; i++) {
		struct period hold = holds[i];

		/* A later record of the same hold knows more. */
		if (i + 1 < count && holds[i + 1].from_ns == hold.from_ns &&
		    holds[i + 1].task->id == hold.task->id)
			continue;
		if (kept)
			hold.from_ns = MAX(hold.from_ns, holds[kept - 1].until_ns);
		if (hold.from_ns < hold.until_ns)
			holds[kept++] = hold;
	}
	return kept;
}

static const struct period *first_hold_after(const struct period *holds, size_t count, u64 time_ns)
{
	while (count) {
		const size_t half = count / 2;

		if (holds[half].until_ns <= time_ns) {
			holds += half + 1;
			count -= half + 1;
		} else {
			count = half;
		}
	}
	return holds;
}

static void split(struct contention *contention, const struct subject *lock,
		  const struct period *wait, const struct period *holds, size_t nr_holds)
{
	const struct subject *subjects[NR_BLAME_KEYS] = {
		[BLAME_LOCK] = lock,
		[BLAME_WAITER] = wait->task,
		[BLAME_WAITER_STACK] = wait->stack,
	};
	const struct period *hold = first_hold_after(holds, nr_holds, wait->from_ns);
	const u64 number = ++contention->nr_waits;
	u64 at = wait->from_ns;

	do {
		const bool more = hold != holds + nr_holds, held = more && hold->from_ns <= at;
		u64 until = wait->until_ns;

		if (more)
			until = MIN(until, held ? hold->until_ns : hold->from_ns);
		subjects[BLAME_HOLDER] = held ? hold->task : NULL;
		subjects[BLAME_HOLDER_STACK] = held ? hold->stack : NULL;
		blame_add(&contention->base.blame, number, subjects, until - at);
		at = until;
		hold += held;
	} while (at < wait->until_ns);
}

static void settle(struct contention *contention, struct timeline *timeline)
{
	const struct period *waits = (const struct period *)timeline->waits.data;
	struct period *holds = buffer_reserve(&timeline->holds, 0) - timeline->holds.length;
	const size_t nr_holds = tidy_holds(holds, timeline->holds.length / sizeof(*holds));

	for (size_t i = 0; i < timeline->waits.length / sizeof(*waits); i++)
		split(contention, timeline->lock, &waits[i], holds, nr_holds);
	free(timeline->waits.data);
	free(holds);
	*timeline = (struct timeline){ .lock = timeline->lock };
}

static void settle_each(void *timeline, void *contention)
{
	settle(contention, timeline);
}

static void copy_name(struct subject *subject, struct tchan_word name)
{
	snprintf(subject->name, sizeof(subject->name), "%.*s", (int)tchan_word_length(name),
		 name.start);
}

static struct values values_of(const struct tchan_event *event)
{
	const char *kind = event->mask ?
			   event->channel->groups[tchan_lowest_bit(event->mask)] : NULL;
	struct values values = {};
	struct tchan_field field;

	snprintf(values.lock.kind, sizeof(values.lock.kind), "%s", kind ?: "lock");
	tchan_for_each_field(&field, event) {
		const bool is_string = field.kind == TCHAN_VALUE_STRING;

		if (field.kind == TCHAN_VALUE_UNKNOWN || field.negative)
			continue;
		if (is_string && tchan_word_is(field.name, "lock"))
			copy_name(&values.lock, field.string);
		else if (is_string && tchan_word_is(field.name, "holder_comm"))
			copy_name(&values.holder, field.string);
		else if (tchan_word_is(field.name, "holder"))
			values.holder.id = field.magnitude;
		else if (tchan_word_is(field.name, "id"))
			values.lock.id = field.magnitude;
		else if (tchan_word_is(field.name, "seq"))
			values.period.sequence = field.magnitude;
		else if (tchan_word_is(field.name, "from"))
			values.period.from_ns = field.magnitude;
		else if (tchan_word_is(field.name, "wait") || tchan_word_is(field.name, "held"))
			values.period.until_ns = field.magnitude;
	}
	add_saturating(&values.period.until_ns, values.period.from_ns);
	return values;
}

static void add_period(struct buffer *periods, struct period period, const struct subject *task,
		       const struct subject *stack)
{
	period.task = task;
	period.stack = stack;
	buffer_append(periods, &period, sizeof(period));
}

/* The hash of an address tells a reader nothing, but the function that takes the lock does. */
static void note_taker(struct subject *lock, const struct subject *stack, u64 waited_ns)
{
	if (*lock->name != '#' || !stack || !stack->frames.count || waited_ns < lock->longest_ns)
		return;
	lock->taken_in = stack->frames.caller;
	lock->longest_ns = waited_ns;
}

static int compare_waits(const void *left, const void *right)
{
	const struct tchan_wait_def *a = left, *b = right;

	return compare_u64(a->start_ns, b->start_ns) ?: compare_u64(a->pid, b->pid);
}

static const struct map_type wait_map = {
	.item_size = sizeof(struct tchan_wait_def),
	.compare = compare_waits,
};

/*
 * A wait that the image lists as open may still end, since a stream's file goes on after the
 * list.
 */
static void close_wait(struct contention *contention, const struct tchan_event *event)
{
	const struct tchan_wait_def key = {
		.start_ns = values_of(event).period.from_ns,
		.pid = event->pid,
	};
	struct tchan_wait_def *wait = map_find(&contention->open_waits, &wait_map, &key);

	if (wait)
		map_remove(&contention->open_waits, &wait_map, wait);
}

/* The filters choose among waits. A hold counts whoever recorded it. */
static void take_record(struct blame_sink *sink, const struct tchan_event *event, bool chosen)
{
	const struct tchan_word name = tchan_site_name(event->site);
	const bool is_wait = chosen && tchan_word_is(name, "wait end");
	const bool is_hold = tchan_word_is(name, "release");
	struct contention *contention = (struct contention *)sink;
	struct blame *blame = &sink->blame;
	struct timeline *timeline;
	struct subject *lock;
	struct values values;
	u64 length_ns;

	if (contention->open_waits.count && tchan_word_is(name, "wait end"))
		close_wait(contention, event);
	blame->untracked += chosen && tchan_word_is(name, "wait untracked");
	if (!is_wait && !is_hold && !tchan_word_is(name, "uncontended"))
		return;
	values = values_of(event);
	length_ns = values.period.until_ns - values.period.from_ns;
	lock = blame_subject(blame, &values.lock);
	timeline = map_find_or_add(&contention->timelines, &timeline_map,
				   &(struct timeline){ .lock = lock });

	if (is_hold) {
		add_period(&timeline->holds, values.period, blame_subject(blame, &values.holder),
			   blame_stack(blame, event->stack));
	} else if (!is_wait) {
		settle(contention, timeline);
	} else if (length_ns >= blame->options.min_wait_ns) {
		const struct subject *stack = blame_stack(blame, event->stack);

		add_period(&timeline->waits, values.period, blame_recorder(blame, event), stack);
		note_taker(lock, stack, length_ns);
	}
}

static void take_chunk(struct sink *sink, const struct tchan_chunk *chunk)
{
	struct contention *contention = (struct contention *)sink;
	const struct tchan_wait_def *wait = (const void *)(chunk + 1);

	if (chunk->type == TCHAN_CHUNK_WAIT && tchan_chunk_body_size(chunk) >= sizeof(*wait))
		map_find_or_add(&contention->open_waits, &wait_map, wait);
}

static void count_open_wait(void *wait, void *blame)
{
	blame_count_open(blame, ((const struct tchan_wait_def *)wait)->start_ns);
}

static void finish_run(struct blame_sink *sink)
{
	struct contention *contention = (struct contention *)sink;

	map_for_each(&contention->timelines, settle_each, contention);
	map_clear(&contention->timelines, &timeline_map);
	map_for_each(&contention->open_waits, count_open_wait, &sink->blame);
	map_clear(&contention->open_waits, &wait_map);
}

struct sink *contention_sink_new(const struct blame_options *options)
{
	struct blame_sink *sink = blame_sink_new(sizeof(struct contention), options);

	sink->sink.chunk = take_chunk;
	sink->take_record = take_record;
	sink->finish_run = finish_run;
	return &sink->sink;
}
