// SPDX-License-Identifier: GPL-2.0
/* The sink of "tracectl sleeps". It pairs each sleep with the wake-up that names it. */
#include <stdio.h>

#include "lib/image/fields.h"
#include "util/arith.h"
#include "sink.h"
#include "sleeps.h"

const struct blame_topic sleeps_topic = {
	.channel = "sched",
	.wait = "sleep",
	.holder = "waker",
	.row_type = "sleeps",
	.default_keys = "stack,waker",
	.keys = {
		[BLAME_LOCK] = { "state", "state", "" },
		[BLAME_WAITER] = { "task", "task", "task " },
		[BLAME_WAITER_STACK] = { "stack", "stack", "asleep in " },
		[BLAME_HOLDER] = { "waker", "waker", "woken by " },
	},
};

/* A task's sleep that has not ended. It has no @subjects if it is not to be counted. */
struct open_sleep {
	u64 pid;
	u64 id;
	u64 start_ns;
	const struct subject *subjects[NR_BLAME_KEYS];
};

/* @family has a u64 for the thread id of each descendant of @ancestor. */
struct sleeps {
	struct blame_sink base;
	struct map open;
	u64 nr_sleeps;
	u32 ancestor;
	struct map family;
};

static const struct map_type sleep_map = {
	.item_size = sizeof(struct open_sleep),
	.compare = compare_leading_u64,
};

static const struct map_type pid_map = { .item_size = sizeof(u64), .compare = compare_leading_u64 };

static bool is_watched(const struct sleeps *sleeps, u64 pid)
{
	return !sleeps->ancestor || map_find(&sleeps->family, &pid_map, &pid);
}

static void take_start(struct sleeps *sleeps, const struct tchan_event *event)
{
	const u64 child = tchan_event_field(event, "task").magnitude;
	u64 *former = map_find(&sleeps->family, &pid_map, &child);

	if (former)
		map_remove(&sleeps->family, &pid_map, former);
	if (event->pid == sleeps->ancestor || is_watched(sleeps, event->pid))
		map_add(&sleeps->family, &pid_map, &child);
}

static const struct subject *subject_of(struct blame *blame, struct tchan_word name, u32 id,
					bool in_brackets)
{
	struct subject subject = { .id = id };

	snprintf(subject.name, sizeof(subject.name), in_brackets ? "(%.*s)" : "%.*s",
		 (int)tchan_word_length(name), name.start);
	return blame_subject(blame, &subject);
}

/* In these states, a task waits for nothing but to be needed. */
static bool is_off_duty(struct tchan_word state)
{
	return tchan_word_is(state, "idle") || tchan_word_is(state, "parked") ||
	       tchan_word_is(state, "frozen");
}

static void take_sleep(struct sleeps *sleeps, const struct tchan_event *event, bool chosen)
{
	const struct tchan_word state = tchan_event_field(event, "state").string;
	struct blame *blame = &sleeps->base.blame;
	struct open_sleep *sleep = map_find_or_add(&sleeps->open, &sleep_map,
						   &(struct open_sleep){ .pid = event->pid });

	/* The task's last sleep has ended, though no wake-up has said so. */
	blame->untracked += !!sleep->subjects[BLAME_WAITER];
	*sleep = (struct open_sleep){
		.pid = event->pid,
		.id = tchan_event_field(event, "sleep").magnitude,
		.start_ns = event->time_ns,
	};
	if (!chosen || is_off_duty(state))
		return;
	sleep->subjects[BLAME_LOCK] = subject_of(blame, state, 0, false);
	sleep->subjects[BLAME_WAITER] = blame_recorder(blame, event);
	sleep->subjects[BLAME_WAITER_STACK] = blame_stack(blame, event->stack);
}

static const struct subject *waker_of(struct blame *blame, const struct tchan_event *event)
{
	const struct tchan_word cause = tchan_event_field(event, "cause").string;

	if (!tchan_word_is(cause, "task"))
		return subject_of(blame, cause, 0, true);
	return subject_of(blame, tchan_event_field(event, "waker_comm").string,
			  tchan_event_field(event, "waker").magnitude, false);
}

/* A parent that waits for its child would count that child's time again, and hide where it went. */
static bool is_for_child(const struct sleeps *sleeps, const struct open_sleep *sleep,
			 const struct tchan_event *wake)
{
	const struct subject *stack = sleep->subjects[BLAME_WAITER_STACK];
	const char *function = stack && stack->frames.count ? stack->frames.caller->function : "";

	if (!sleeps->ancestor || !is_watched(sleeps, tchan_event_field(wake, "waker").magnitude))
		return false;
	return tchan_word_is(tchan_event_field(wake, "cause").string, "signal") ||
	       !strcmp(function, "do_wait") || !strcmp(function, "kernel_clone");
}

static void take_wake(struct sleeps *sleeps, const struct tchan_event *event)
{
	const struct open_sleep key = { .pid = tchan_event_field(event, "task").magnitude };
	struct open_sleep *sleep = map_find(&sleeps->open, &sleep_map, &key);
	const struct tchan_field slept = tchan_event_field(event, "slept");
	struct blame *blame = &sleeps->base.blame;

	if (!sleep || !slept.kind || sleep->id != tchan_event_field(event, "sleep").magnitude)
		return;
	if (sleep->subjects[BLAME_WAITER] && is_for_child(sleeps, sleep, event)) {
		blame->for_children++;
	} else if (sleep->subjects[BLAME_WAITER] && slept.magnitude >= blame->options.min_wait_ns) {
		sleep->subjects[BLAME_HOLDER] = waker_of(blame, event);
		blame_add(blame, ++sleeps->nr_sleeps, sleep->subjects, slept.magnitude);
	}
	map_remove(&sleeps->open, &sleep_map, sleep);
}

/* The filters choose among sleeps. A wake-up counts whoever recorded it. */
static void take_record(struct blame_sink *sink, const struct tchan_event *event, bool chosen)
{
	struct sleeps *sleeps = (struct sleeps *)sink;

	if (tchan_event_is_named(event, "sleep") && event->pid && is_watched(sleeps, event->pid))
		take_sleep(sleeps, event, chosen);
	else if (tchan_event_is_named(event, "wake"))
		take_wake(sleeps, event);
	else if (sleeps->ancestor && tchan_event_is_named(event, "task start"))
		take_start(sleeps, event);
}

static void count_open_sleep(void *item, void *blame)
{
	const struct open_sleep *sleep = item;

	if (sleep->subjects[BLAME_WAITER])
		blame_count_open(blame, sleep->start_ns);
}

static void finish_run(struct blame_sink *sink)
{
	struct sleeps *sleeps = (struct sleeps *)sink;

	map_for_each(&sleeps->open, count_open_sleep, &sink->blame);
	map_clear(&sleeps->open, &sleep_map);
	map_clear(&sleeps->family, &pid_map);
}

struct sink *sleeps_sink_new(const struct blame_options *options, u32 ancestor)
{
	struct blame_sink *sink = blame_sink_new(sizeof(struct sleeps), options);

	sink->take_record = take_record;
	sink->finish_run = finish_run;
	((struct sleeps *)sink)->ancestor = ancestor;
	return &sink->sink;
}
