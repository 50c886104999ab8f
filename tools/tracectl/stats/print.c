// SPDX-License-Identifier: GPL-2.0
/* The figures of "tracectl stats", as text or JSON. */
#include <stdio.h>

#include "util/human.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"
#include "print.h"

enum {
	TIMING_CHANNEL, TIMING_TYPE, TIMING_NAME, TIMING_COUNT, TIMING_TOTAL, TIMING_MEAN,
	TIMING_P50, TIMING_P99, TIMING_MAX, TIMING_EXACT, TIMING_INTERVALS, TIMING_MAX_INTERVAL,
	TIMING_HISTOGRAM,
};

static const struct column timing_columns[] = {
	[TIMING_CHANNEL] = { .title = "CHANNEL", .key = "channel" },
	[TIMING_TYPE] = { .title = "TYPE" },
	[TIMING_NAME] = { .title = "NAME", .key = "name" },
	[TIMING_COUNT] = { .title = "COUNT", .key = "count", .numeric = true },
	[TIMING_TOTAL] = { .title = "TOTAL", .key = "total_ns", .numeric = true },
	[TIMING_MEAN] = { .title = "MEAN", .key = "mean_ns", .numeric = true },
	[TIMING_P50] = { .title = "P50", .key = "p50_ns", .numeric = true },
	[TIMING_P99] = { .title = "P99", .key = "p99_ns", .numeric = true },
	[TIMING_MAX] = { .title = "MAX", .key = "max_ns", .numeric = true },
	[TIMING_EXACT] = { .key = "exact" },
	[TIMING_INTERVALS] = { .key = "intervals" },
	[TIMING_MAX_INTERVAL] = { .key = "max_interval_ns" },
	[TIMING_HISTOGRAM] = { .key = "histogram" },
};

static const struct listing timing_listing = {
	.columns = timing_columns,
	.nr_columns = ARRAY_SIZE(timing_columns),
};

enum {
	SITE_CHANNEL, SITE_FILE, SITE_LINE, SITE_FUNCTION, SITE_TEXT, SITE_COUNT, SITE_SHARE,
};

static const struct column site_columns[] = {
	[SITE_CHANNEL] = { .title = "CHANNEL", .key = "channel" },
	[SITE_FILE] = { .title = "CALL SITE", .key = "file" },
	[SITE_LINE] = { .key = "line" },
	[SITE_FUNCTION] = { .key = "function" },
	[SITE_TEXT] = { .title = "TEXT", .key = "text" },
	[SITE_COUNT] = { .title = "RECORDS", .key = "count", .numeric = true },
	[SITE_SHARE] = { .title = "SHARE", .numeric = true },
};

static const size_t site_text_order[] = {
	SITE_COUNT, SITE_SHARE, SITE_CHANNEL, SITE_FILE, SITE_TEXT,
};

static const struct listing site_listing = {
	.columns = site_columns,
	.nr_columns = ARRAY_SIZE(site_columns),
	.text_order = site_text_order,
};

static const char full_bar[] = "########################################";

static const char *timing_type(const struct timing *timing)
{
	return timing->is_timer ? "timer" : "scope";
}

/* Returns the text that tells a call site's records from others. The caller frees it. */
static char *site_text(const struct tchan_site_info *site)
{
	const struct tchan_word name = tchan_site_name(site);
	const char *prefix = "";
	int length = (int)tchan_word_length(name);
	char *text;

	if (site->def->type == TCHAN_SITE_BEGIN)
		prefix = "begin ";
	else if (site->def->type == TCHAN_SITE_END)
		prefix = "end ";
	else if (site->def->type == TCHAN_SITE_CHECK)
		prefix = "check failed: ";
	length -= length && name.end[-1] == '\n';
	if (asprintf(&text, "%s%.*s", prefix, length, name.start) < 0)
		fail("out of memory");
	return text;
}

static char *histogram_json(const struct distribution *durations)
{
	jsonl_begin_value();
	jsonl_open_array(NULL);
	for (unsigned int i = 0; i < NR_OCTAVES; i++) {
		if (!durations->octaves[i])
			continue;
		jsonl_open_object(NULL);
		jsonl_number("from_ns", octave_start(i));
		jsonl_number("to_ns", octave_start(i + 1));
		jsonl_number("count", durations->octaves[i]);
		jsonl_close_object();
	}
	jsonl_close_array();
	return jsonl_take_value();
}

static void set_percentile(struct table *table, size_t column, struct distribution *durations,
			   unsigned int percent)
{
	const u64 ns = distribution_percentile(durations, percent);

	table_set_duration(table, column, ns);
	if (durations->bins)
		table_set_text(table, column, "~%s", human_duration(ns).text);
}

static void add_timing(struct table *table, struct timing *timing, bool json)
{
	char *name = need(strndup(timing->name.start, tchan_word_length(timing->name)));
	struct distribution *durations = &timing->durations;

	table_set_string(table, TIMING_CHANNEL, timing->channel);
	table_set_string(table, TIMING_TYPE, timing_type(timing));
	table_set_string(table, TIMING_NAME, name);
	table_set_number(table, TIMING_COUNT, durations->count);
	table_set_duration(table, TIMING_TOTAL, distribution_total(durations));
	table_set_duration(table, TIMING_MEAN, distribution_mean(durations));
	set_percentile(table, TIMING_P50, durations, 50);
	set_percentile(table, TIMING_P99, durations, 99);
	table_set_duration(table, TIMING_MAX, durations->max);
	table_set_bool(table, TIMING_EXACT, !durations->bins);
	if (timing->is_timer) {
		table_set_number(table, TIMING_INTERVALS, timing->intervals);
		table_set_duration(table, TIMING_MAX_INTERVAL, timing->longest_ns);
	}
	if (json)
		table_set_json(table, TIMING_HISTOGRAM, histogram_json(durations));
	table_end_row(table, timing_type(timing));
	free(name);
}

static void print_timings(const struct stats *stats, bool json)
{
	struct table *table = table_new(&timing_listing, json);
	bool estimated = false;

	for (size_t i = 0; i < stats->nr_timings; i++) {
		add_timing(table, stats->timings[i], json);
		estimated |= !!stats->timings[i]->durations.bins;
	}
	table_finish(table);
	if (estimated && !json)
		output_printf("~: within %s, as there were too many values to keep.\n",
			      DISTRIBUTION_ERROR);
}

static void print_histogram(const struct timing *timing)
{
	const struct distribution *durations = &timing->durations;
	char *name = need(strndup(timing->name.start, tchan_word_length(timing->name)));
	u64 most = 1, shown = 0;

	output_printf("\n");
	output_escaped(timing->channel);
	output_printf(", %s ", timing_type(timing));
	output_escaped(name);
	free(name);
	if (timing->is_timer)
		output_printf(" (each record's total; %llu intervals in all, the longest %s)",
			      timing->intervals, human_duration(timing->longest_ns).text);
	output_printf(":\n");

	for (unsigned int i = 0; i < NR_OCTAVES; i++)
		most = MAX(most, durations->octaves[i]);
	for (unsigned int i = 0; shown < durations->count; i++) {
		const u64 count = durations->octaves[i];
		const int width = (int)((count * strlen(full_bar) + most - 1) / most);

		shown += count;
		if (shown)
			output_printf("  %10s .. %10s %10llu%s%.*s\n",
				      human_duration(octave_start(i)).text,
				      human_duration(octave_start(i + 1)).text, count,
				      count ? "  " : "", width, full_bar);
	}
}

/* Of a tracepoint, and of some debug messages, only the module is known. */
static void set_place(struct table *table, const struct tchan_site_info *site)
{
	table_set_string(table, SITE_FILE, tchan_known_place(site->file));
	table_set_string(table, SITE_FUNCTION, tchan_known_place(site->function));
	if (site->def->line)
		table_set_number(table, SITE_LINE, site->def->line);
	else
		table_set_string(table, SITE_LINE, NULL);
	if (!tchan_known_place(site->file))
		table_set_text(table, SITE_FILE, "[%s]", site->module);
	else if (site->def->line)
		table_set_text(table, SITE_FILE, "%s:%u", site->file, site->def->line);
}

static void print_sites(const struct stats *stats, bool json)
{
	struct table *table = table_new(&site_listing, json);

	for (size_t i = 0; i < stats->nr_sites; i++) {
		const struct site_count *entry = stats->sites[i];
		const struct tchan_site_info *site = entry->site;
		char *text = site_text(site);

		table_set_string(table, SITE_CHANNEL, entry->channel);
		set_place(table, site);
		table_set_string(table, SITE_TEXT, text);
		table_set_number(table, SITE_COUNT, entry->count);
		table_set_string(table, SITE_SHARE, human_share(entry->count, stats->records).text);
		table_end_row(table, "site");
		free(text);
	}
	table_finish(table);
}

void stats_print_text(const struct stats *stats)
{
	output_printf("%llu record%s, %llu lost%s%s%s.\n", stats->records,
		      stats->records == 1 ? "" : "s", stats->lost,
		      stats->damaged ? ", and damage was skipped" : "",
		      stats->image_cut_off ? ", and the input is cut off" : "",
		      stats->lost || stats->damaged || stats->image_cut_off ?
		      ": the figures cover only what is there" : "");
	if (stats->open_scopes)
		output_printf("%llu scope%s still open, the oldest for %s, and not counted.\n",
			      stats->open_scopes, stats->open_scopes == 1 ? "" : "s",
			      human_duration(stats->oldest_open_ns).text);
	if (stats->nr_timings) {
		output_printf("\n");
		print_timings(stats, false);
	} else {
		output_printf("No scope ended among them, and no timer was logged.\n");
	}
	for (size_t i = 0; i < stats->nr_timings; i++)
		print_histogram(stats->timings[i]);
	if (stats->nr_sites) {
		output_printf("\n");
		print_sites(stats, false);
	}
}

void stats_print_json(const struct stats *stats)
{
	jsonl_begin("summary");
	jsonl_number("records", stats->records);
	jsonl_number("lost", stats->lost);
	jsonl_bool("damaged", stats->damaged || stats->image_cut_off);
	jsonl_bool("cut_off", stats->image_cut_off);
	jsonl_number("open_scopes", stats->open_scopes);
	jsonl_number("oldest_open_ns", stats->oldest_open_ns);
	jsonl_end();
	print_timings(stats, true);
	print_sites(stats, true);
}
