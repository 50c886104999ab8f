/* SPDX-License-Identifier: GPL-2.0 */
/* The stretch of a history that --since, --until and --tail choose. */
#ifndef TRACECTL_WINDOW_H
#define TRACECTL_WINDOW_H

#include "lib/image/event.h"
#include "util/map.h"
#include "instant.h"
#include "moment.h"

/* The clock that lines show their time on. A plain number in --since or --until is on it too. */
enum shown_clock {
	SHOWN_MONOTONIC,
	SHOWN_WALL,
	SHOWN_RELATIVE,		/* the time since the first line */
	SHOWN_DELTA,		/* the time since the line before */
	SHOWN_DMESG,
};

/**
 * struct window - a stretch of a history; a window that is all zeros holds everything
 * @since: the value of --since
 * @until: the value of --until
 * @has_tail: --tail was given
 * @tail: the value of --tail
 * @shown_clock: the choice of --time
 * @now_ns: the end of a history that is still being written
 * @end: the end of any other history. If window_needs_end(), this or @now_ns has to be set.
 * @skip_until_ns: if it is not 0, the tail starts among the records that have this time
 * @skip: how many more records that pass the other filters come before the tail
 * @has_limit: the history may have grown since the tail was found
 * @limit: if @has_limit, how many more records may pass
 * @run: the current run
 * @run_changes: the decoder's count for it
 * @time_zero: the first line that there would be without the window, for --time relative
 * @has_been_open: in some run, @since was not after @until
 * @since_ns: @since on the current run's CLOCK_MONOTONIC, by the latest offsets of its clocks
 * @until_ns: @until, converted in the same way
 * @rings_past: the rings that have had an event after @until_ns
 */
struct window {
	struct moment since;
	struct moment until;
	bool has_tail;
	bool has_limit;
	bool has_been_open;
	enum shown_clock shown_clock;
	u64 tail;
	u64 now_ns;
	struct instant end;
	u64 skip_until_ns;
	u64 skip;
	u64 limit;
	struct tchan_run run;
	u32 run_changes;
	struct instant time_zero;
	__int128 since_ns;
	__int128 until_ns;
	struct map rings_past;
};

/* Fails with a usage error if --since is after --until in every possible history. */
void window_check_order(const struct window *window);

static inline bool window_is_set(const struct window *window)
{
	return window->since.kind || window->until.kind || window->has_tail;
}

static inline bool window_needs_end(const struct window *window)
{
	return moment_needs_end(&window->since) || moment_needs_end(&window->until);
}

/* Call this before the run's first event, and again whenever the offsets of its clocks change. */
void window_take_run(struct window *window, const struct tchan_run *run, u32 run_changes);

/* Takes each event in order. Only a record that has @passed all other filters counts. */
bool window_holds(struct window *window, const struct tchan_event *event, bool passed);

/* Once the runs are known: it is a usage error if --since was after --until in all of them. */
void window_require_open(const struct window *window);

void window_free(struct window *window);

#endif /* TRACECTL_WINDOW_H */
