// SPDX-License-Identifier: GPL-2.0
/* Decides which events lie in the stretch that --since, --until and --tail choose. */
#include "lib/image/clocks.h"
#include "util/arith.h"
#include "util/message.h"
#include "window.h"

static const struct map_type ring_map = {
	.item_size = sizeof(u64),
	.compare = compare_leading_u64,
};

static _Noreturn void refuse_order(const struct window *window)
{
	fail_usage("--since '%s' is after --until '%s', so no record lies between them",
		   window->since.text, window->until.text);
}

/* Two moments of one kind have the same order in any history, unless they are times of day. */
void window_check_order(const struct window *window)
{
	static const struct tchan_run any;
	const struct moment *since = &window->since, *until = &window->until;

	if (since->kind && since->kind == until->kind && since->kind != MOMENT_TIME_OF_DAY &&
	    moment_resolve(since, &any, 0) > moment_resolve(until, &any, 0))
		refuse_order(window);
}

static bool is_relative(const struct window *window, const struct moment *moment)
{
	return moment->kind == MOMENT_SHOWN && window->shown_clock == SHOWN_RELATIVE;
}

static bool is_on_dmesg_clock(const struct window *window, const struct moment *moment)
{
	return moment->kind == MOMENT_SHOWN && window->shown_clock == SHOWN_DMESG;
}

static __int128 resolve(const struct window *window, const struct moment *moment, u64 otherwise)
{
	const struct tchan_run *run = &window->run;

	if (is_relative(window, moment) && window->time_zero.is_set)
		return instant_in(&window->time_zero, run) + moment->ns;
	if (is_relative(window, moment) || !moment->kind)
		return otherwise;
	if (is_on_dmesg_clock(window, moment))
		return (__int128)moment->ns - run->dmesg_offset_ns;
	return moment_resolve(moment, run,
			      window->end.is_set ? instant_in(&window->end, run) : window->now_ns);
}

static bool awaits_time_zero(const struct window *window)
{
	return !window->time_zero.is_set &&
	       (is_relative(window, &window->since) || is_relative(window, &window->until));
}

static void set_bounds(struct window *window)
{
	const __int128 since_ns = resolve(window, &window->since, 0);
	const __int128 until_ns = resolve(window, &window->until, U64_MAX);

	window->has_been_open |= since_ns <= until_ns && !awaits_time_zero(window);
	window->since_ns = since_ns;
	window->until_ns = until_ns;
}

void window_take_run(struct window *window, const struct tchan_run *run, u32 run_changes)
{
	if (!window->since.kind && !window->until.kind)
		return;
	/* Another run uses the same ids for other rings. */
	if (run_changes != window->run_changes)
		window_free(window);
	window->run_changes = run_changes;
	window->run = *run;
	set_bounds(window);
}

void window_require_open(const struct window *window)
{
	if (window->since.kind && window->until.kind && window->since_ns >= window->until_ns &&
	    !window->has_been_open && !awaits_time_zero(window))
		refuse_order(window);
}

/*
 * Relative times count from the first line that there would be without the window. So a line
 * shows the same time by which the window chose it.
 */
static void set_time_zero(struct window *window, u64 time_ns)
{
	window->time_zero = instant_of(&window->run, time_ns);
	set_bounds(window);
}

static bool is_first_past(struct window *window, const struct tchan_event *event)
{
	const u64 ring = (u64)event->channel->id << 32 | event->cpu;

	if (map_find(&window->rings_past, &ring_map, &ring))
		return false;
	map_add(&window->rings_past, &ring_map, &ring);
	return true;
}

/*
 * Returns the event's time, for a comparison with @moment. If @moment is on a clock that was
 * set after the event, the time is moved by the same amount. If the image does not say what
 * that clock showed, the event counts as earlier than any moment.
 */
static __int128 time_for(const struct window *window, const struct moment *moment,
			 const struct tchan_event *event)
{
	const bool on_wall = moment->kind == MOMENT_DATE || moment->kind == MOMENT_TIME_OF_DAY;
	u64 shown;

	if (!on_wall && !is_on_dmesg_clock(window, moment))
		return event->time_ns;
	if (!tchan_clocks_convert(event->clocks, on_wall ? TCHAN_CLOCK_WALL : TCHAN_CLOCK_DMESG,
				  event->time_ns, &shown))
		return -((__int128)1 << 100);
	return (__int128)(s64)shown - (on_wall ? window->run.wall_offset_ns :
						 window->run.dmesg_offset_ns);
}

static bool is_in_tail(struct window *window, const struct tchan_event *event, bool passed)
{
	const bool counts = passed && event->type == TCHAN_EVENT_RECORD;

	if (event->time_ns < window->skip_until_ns)
		return false;
	if (window->skip_until_ns && event->time_ns > window->skip_until_ns)
		window->skip = 0;
	if (window->skip) {
		window->skip -= counts;
		return false;
	}
	if (!window->has_limit || !counts)
		return passed;
	return window->limit && window->limit--;
}

bool window_holds(struct window *window, const struct tchan_event *event, bool passed)
{
	if (passed && awaits_time_zero(window))
		set_time_zero(window, event->time_ns);
	/* Damage has no time, so no window can rule it out. */
	if (event->type == TCHAN_EVENT_DAMAGE)
		return passed;
	if (time_for(window, &window->since, event) < window->since_ns)
		return false;
	/* A loss has the time of the record after it, and so may reach back into the window. */
	if (time_for(window, &window->until, event) > window->until_ns)
		return event->channel && is_first_past(window, event) &&
		       event->type == TCHAN_EVENT_LOST && passed;
	return is_in_tail(window, event, passed);
}

void window_free(struct window *window)
{
	map_clear(&window->rings_past, &ring_map);
}
