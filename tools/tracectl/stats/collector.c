// SPDX-License-Identifier: GPL-2.0
/*
 * The sink of "tracectl stats". It tells channels and call sites apart by their names and not
 * by their ids, so that the records of a reloaded driver or of another run add to the same
 * figures.
 */
#include "print/scopes.h"
#include "util/arith.h"
#include "util/map.h"
#include "collector.h"
#include "print.h"

struct collector {
	struct sink sink;
	bool json;
	size_t top;
	size_t budget;
	struct map timings;
	struct map sites;
	struct tchan_run run;
	struct scopes scopes;
	struct stats stats;
};

static int compare_strings(const char *a, const char *b)
{
	return a == b ? 0 : strverscmp(a, b);
}

static int compare_timings(const void *left, const void *right)
{
	const struct timing *a = left, *b = right;
	const size_t length_a = tchan_word_length(a->name), length_b = tchan_word_length(b->name);

	return compare_strings(a->channel, b->channel) ?: compare_u64(a->is_timer, b->is_timer) ?:
	       memcmp(a->name.start, b->name.start, MIN(length_a, length_b)) ?:
	       compare_u64(length_a, length_b);
}

static int compare_sites(const void *left, const void *right)
{
	const struct site_count *a = left, *b = right;

	return compare_u64(a->site->def->line, b->site->def->line) ?:
	       compare_u64(a->site->def->type, b->site->def->type) ?:
	       compare_strings(a->channel, b->channel) ?:
	       compare_strings(a->site->file, b->site->file) ?:
	       compare_strings(a->site->function, b->site->function) ?:
	       compare_strings(a->site->text, b->site->text);
}

static void release_timing(void *timing)
{
	distribution_free(&((struct timing *)timing)->durations);
}

static const struct map_type timing_map = {
	.item_size = sizeof(struct timing),
	.compare = compare_timings,
	.release = release_timing,
};

static const struct map_type site_map = {
	.item_size = sizeof(struct site_count),
	.compare = compare_sites,
};

static int by_noise(const void *left, const void *right)
{
	const struct site_count *a = left, *b = right;

	return compare_u64(b->count, a->count) ?: compare_sites(a, b);
}

static void take_duration(struct collector *collector, const struct tchan_event *event)
{
	const struct timing key = {
		.channel = event->channel->name,
		.name = tchan_site_name(event->site),
		.is_timer = tchan_event_is(event, TCHAN_SITE_TIMER),
	};
	struct timing *timing = map_find_or_add(&collector->timings, &timing_map, &key);
	const struct tchan_arg *args = event->args;

	if (!key.is_timer) {
		distribution_add(&timing->durations, args[TCHAN_SCOPE_DURATION_NS].value,
				 &collector->budget);
		return;
	}
	distribution_add(&timing->durations, args[TCHAN_TIMER_TOTAL_NS].value, &collector->budget);
	add_saturating(&timing->intervals, args[TCHAN_TIMER_COUNT].value);
	timing->longest_ns = MAX(timing->longest_ns, args[TCHAN_TIMER_MAX_NS].value);
}

static void take_record(struct collector *collector, const struct tchan_event *event)
{
	const struct site_count key = { .channel = event->channel->name, .site = event->site };
	struct site_count *site = map_find_or_add(&collector->sites, &site_map, &key);

	site->count++;
	collector->stats.records++;
	if (tchan_event_is(event, TCHAN_SITE_END) || tchan_event_is(event, TCHAN_SITE_TIMER))
		take_duration(collector, event);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct collector *collector = (struct collector *)sink;

	scopes_take(&collector->scopes, event, false);
	if (event->site)
		take_record(collector, event);
	else if (event->type == TCHAN_EVENT_RECORD)
		add_saturating(&collector->stats.lost, 1);
	else if (event->type == TCHAN_EVENT_LOST || event->type == TCHAN_EVENT_EVICTED)
		add_saturating(&collector->stats.lost, event->count);
	else if (event->type == TCHAN_EVENT_DAMAGE)
		collector->stats.damaged = true;
}

static void take_filtered_out(struct sink *sink, const struct tchan_event *event)
{
	scopes_take(&((struct collector *)sink)->scopes, event, true);
}

static void take_watermark(struct sink *sink, u64 time_ns)
{
	scopes_advance(&((struct collector *)sink)->scopes, time_ns);
}

static void take_cut_off(struct sink *sink)
{
	struct collector *collector = (struct collector *)sink;

	collector->stats.image_cut_off = true;
	collector->scopes.damaged = true;
}

static void count_open_scope(const struct scope *scope, void *context)
{
	struct stats *stats = context;

	if (!scope->certain)
		return;
	stats->open_scopes++;
	stats->oldest_open_ns = MAX(stats->oldest_open_ns, scope->age_ns);
}

static void finish_run(struct collector *collector)
{
	scopes_visit_open(&collector->scopes, &collector->run, count_open_scope, &collector->stats);
	scopes_reset(&collector->scopes);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct collector *collector = (struct collector *)sink;

	if (another)
		finish_run(collector);
	collector->run = *run;
}

static void close_collector(struct sink *sink)
{
	struct collector *collector = (struct collector *)sink;
	struct stats *stats = &collector->stats;

	finish_run(collector);
	stats->timings = map_sorted(&collector->timings, compare_timings);
	stats->nr_timings = collector->timings.count;
	stats->sites = map_sorted(&collector->sites, by_noise);
	stats->nr_sites = MIN(collector->sites.count, collector->top);
	if (collector->json)
		stats_print_json(stats);
	else
		stats_print_text(stats);

	free(stats->timings);
	free(stats->sites);
	map_clear(&collector->timings, &timing_map);
	map_clear(&collector->sites, &site_map);
	free(collector);
}

struct sink *stats_sink_new(bool json, size_t top)
{
	struct collector *collector = need(calloc(1, sizeof(*collector)));

	collector->sink.run = take_run;
	collector->sink.event = take_event;
	collector->sink.filtered_out = take_filtered_out;
	collector->sink.watermark = take_watermark;
	collector->sink.image_cut_off = take_cut_off;
	collector->sink.close = close_collector;
	collector->json = json;
	collector->top = top;
	collector->budget = DISTRIBUTION_BUDGET;
	return &collector->sink;
}
