// SPDX-License-Identifier: GPL-2.0
/*
 * Finds where a history ends, for --tail and for times such as -10s. A second reader, the
 * scout, goes through the whole history before the real reader starts.
 */
#include <unistd.h>

#include "util/container.h"
#include "feed.h"
#include "look_ahead.h"

/*
 * A coarse clock gives many records the same time. This many records just before the tail can
 * have the time of its first record and still be left out.
 */
#define MAX_TIES	65536

/*
 * What the scout finds. @passed counts the records that pass the filter, and @end is the time
 * of the latest record. @times is a circular buffer with the times of the last @nr_times
 * records that passed.
 */
struct findings {
	struct sink sink;
	u64 passed;
	u64 nr_times;
	struct buffer times;
	struct tchan_run run;
	u64 last_ns;
	struct instant end;
};

/* Files can be joined in any order, and the history ends with the latest record of all. */
static void finish_run(struct findings *findings)
{
	struct instant *end = &findings->end;

	if (findings->last_ns &&
	    (!end->is_set || findings->last_ns > instant_in(end, &findings->run)))
		*end = instant_of(&findings->run, findings->last_ns);
	findings->last_ns = 0;
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct findings *findings = (struct findings *)sink;

	if (another)
		finish_run(findings);
	findings->run = *run;
}

static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	struct findings *findings = (struct findings *)sink;

	if (event->type == TCHAN_EVENT_RECORD)
		findings->last_ns = event->time_ns;
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct findings *findings = (struct findings *)sink;
	u64 *times = (u64 *)findings->times.data;

	take_filtered_out(sink, event);
	if (event->type != TCHAN_EVENT_RECORD)
		return;
	if (findings->passed < findings->nr_times)
		buffer_append(&findings->times, &event->time_ns, sizeof(u64));
	else if (findings->nr_times)
		times[findings->passed % findings->nr_times] = event->time_ns;
	findings->passed++;
}

static void scout_file(struct reader *scout, int fd, off_t offset)
{
	ssize_t size;

	while ((size = pread(fd, buffer_reserve(&scout->unread, TCHAN_FEED_MIN), TCHAN_FEED_MIN,
			     offset)) > 0) {
		scout->unread.length += size;
		offset += size;
		reader_drain(scout);
	}
	if (size < 0)
		fail("cannot read %s: %m", scout->input_name);
}

/* A history that is not all in memory is read twice. */
static void scout_kernel(struct reader *scout, struct reader *reader)
{
	if (!reader->behind) {
		buffer_append(&scout->unread, reader->unread.data, reader->unread.length);
		return;
	}
	scout->unread = reader->unread;
	scout->behind = true;
	reader->unread = (struct buffer){};
	feed_require(feed_finish_pass(scout));
}

/* Has a scout read @fd from @offset, or the kernel if @fd is -1. */
static struct findings run_scout(struct reader *reader, int fd, off_t offset, u64 nr_times)
{
	struct findings findings = {
		.sink = { .keeps_no_stacks = true, .run = take_run, .event = take_event,
			  .filtered_out = take_filtered_out },
		.nr_times = nr_times,
	};
	struct reader scout = { .filter = reader->filter, .input_name = reader->input_name };

	scout.sink = &findings.sink;
	reader_start(&scout);
	if (fd < 0)
		scout_kernel(&scout, reader);
	else
		scout_file(&scout, fd, offset);
	reader_abandon(&scout);
	finish_run(&findings);
	if (reader->behind)
		feed_rewind(reader);
	return findings;
}

/* The oldest records may be gone at the second reading, so the tail is found by its time. */
static void find_moving_tail(struct reader *reader)
{
	struct window *window = &reader->filter.window;
	const u64 nr_times = MIN(window->tail, U64_MAX - MAX_TIES) + MAX_TIES;
	struct findings findings = run_scout(reader, -1, 0, nr_times);
	const u64 *times = (const u64 *)findings.times.data;

	if (findings.passed > window->tail) {
		u64 before = findings.passed - window->tail;
		const u64 oldest = findings.passed - MIN(findings.passed, nr_times);

		window->skip_until_ns = times[(before - 1) % nr_times];
		while (before-- > oldest && times[before % nr_times] == window->skip_until_ns)
			window->skip++;
	}
	window->has_limit = !reader->follow;
	window->limit = window->tail;
	free(findings.times.data);
}

static void place_window(struct reader *reader, int fd, off_t offset)
{
	struct window *window = &reader->filter.window;

	if (reader->live)
		window->now_ns = container_host_now_ns();
	else if (window_needs_end(window))
		window->end = run_scout(reader, fd, offset, 0).end;
	if (window->has_tail && reader->live && reader->behind) {
		find_moving_tail(reader);
	} else if (window->has_tail) {
		const u64 passed = run_scout(reader, fd, offset, 0).passed;

		window->skip = passed - MIN(passed, window->tail);
	}
}

void look_ahead_in_kernel(struct reader *reader)
{
	place_window(reader, -1, 0);
}

bool look_ahead_is_needed(const struct reader *reader)
{
	return reader->filter.window.has_tail || window_needs_end(&reader->filter.window);
}

void look_ahead_in_file(struct reader *reader, int fd)
{
	place_window(reader, fd, lseek(fd, 0, SEEK_CUR));
}
