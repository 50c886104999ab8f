// SPDX-License-Identifier: GPL-2.0
/* The figures of "tracectl stats", as text or JSON. */
#include <stdio.h>

#include "util/human.h"
#include "util/jsonl.h"
#include "util/output.h"
#include "util/table.h"
#include "print.h"

static const char full_bar[] = "########################################";

static const char *timing_type(const struct timing *timing)
{
	return timing->is_timer ? "timer" : "scope";
}

/* What tells a site's records from others. The caller frees it. */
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

static void add_percentile(struct table *table, struct distribution *durations,
			   unsigned int percent)
{
	table_add(table, "%s%s", durations->bins ? "~" : "",
		  human_duration(distribution_percentile(durations, percent)).text);
}

static void print_figures(const struct stats *stats)
{
	static const struct column columns[] = {
		{ .title = "CHANNEL" },
		{ .title = "TYPE" },
		{ .title = "NAME" },
		{ .title = "COUNT", .numeric = true },
		{ .title = "TOTAL", .numeric = true },
		{ .title = "MEAN", .numeric = true },
		{ .title = "P50", .numeric = true },
		{ .title = "P99", .numeric = true },
		{ .title = "MAX", .numeric = true },
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns) };
	bool estimated = false;

	for (size_t i = 0; i < stats->nr_timings; i++) {
		struct timing *timing = stats->timings[i];
		struct distribution *durations = &timing->durations;

		table_add(&table, "%s", timing->channel);
		table_add(&table, "%s", timing_type(timing));
		table_add(&table, "%.*s", (int)tchan_word_length(timing->name), timing->name.start);
		table_add(&table, "%llu", durations->count);
		table_add(&table, "%s", human_duration(distribution_total(durations)).text);
		table_add(&table, "%s", human_duration(distribution_mean(durations)).text);
		add_percentile(&table, durations, 50);
		add_percentile(&table, durations, 99);
		table_add(&table, "%s", human_duration(durations->max).text);
		estimated |= !!durations->bins;
	}
	output_printf("\n");
	table_print(&table);
	if (estimated)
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

static void print_sites(const struct stats *stats)
{
	static const struct column columns[] = {
		{ .title = "RECORDS", .numeric = true },
		{ .title = "SHARE", .numeric = true },
		{ .title = "CHANNEL" },
		{ .title = "CALL SITE" },
		{ .title = "TEXT" },
	};
	struct table table = { .columns = columns, .nr_columns = ARRAY_SIZE(columns) };

	for (size_t i = 0; i < stats->nr_sites; i++) {
		const struct site_count *site_count = stats->sites[i];
		char *text = site_text(site_count->site);

		table_add(&table, "%llu", site_count->count);
		table_add(&table, "%s", human_share(site_count->count, stats->records).text);
		table_add(&table, "%s", site_count->channel);
		table_add(&table, "%s:%u", site_count->site->file, site_count->site->def->line);
		table_add(&table, "%s", text);
		free(text);
	}
	output_printf("\n");
	table_print(&table);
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
	if (stats->nr_timings)
		print_figures(stats);
	else
		output_printf("No scope ended among them, and no timer was logged.\n");
	for (size_t i = 0; i < stats->nr_timings; i++)
		print_histogram(stats->timings[i]);
	if (stats->nr_sites)
		print_sites(stats);
}

static struct json_object *histogram_json(const struct distribution *durations)
{
	struct json_object *array = need(json_object_new_array());

	for (unsigned int i = 0; i < NR_OCTAVES; i++) {
		struct json_object *bar;

		if (!durations->octaves[i])
			continue;
		bar = need(json_object_new_object());
		jsonl_set_number(bar, "from_ns", octave_start(i));
		jsonl_set_number(bar, "to_ns", octave_start(i + 1));
		jsonl_set_number(bar, "count", durations->octaves[i]);
		jsonl_append(array, bar);
	}
	return array;
}

static void print_timing_json(struct timing *timing)
{
	struct json_object *object = jsonl_new(timing_type(timing));
	struct distribution *durations = &timing->durations;

	jsonl_set_string(object, "channel", timing->channel);
	jsonl_set_bytes(object, "name", timing->name.start, tchan_word_length(timing->name));
	jsonl_set_number(object, "count", durations->count);
	jsonl_set_number(object, "total_ns", distribution_total(durations));
	jsonl_set_number(object, "mean_ns", distribution_mean(durations));
	jsonl_set_number(object, "p50_ns", distribution_percentile(durations, 50));
	jsonl_set_number(object, "p99_ns", distribution_percentile(durations, 99));
	jsonl_set_number(object, "max_ns", durations->max);
	jsonl_set_bool(object, "exact", !durations->bins);
	if (timing->is_timer) {
		jsonl_set_number(object, "intervals", timing->intervals);
		jsonl_set_number(object, "max_interval_ns", timing->longest_ns);
	}
	jsonl_set(object, "histogram", histogram_json(durations));
	jsonl_print_last(object);
}

static void print_site_json(const struct site_count *site_count)
{
	struct json_object *object = jsonl_new("site");
	char *text = site_text(site_count->site);

	jsonl_set_string(object, "channel", site_count->channel);
	jsonl_set_string(object, "file", site_count->site->file);
	jsonl_set_number(object, "line", site_count->site->def->line);
	jsonl_set_string(object, "function", site_count->site->function);
	jsonl_set_string(object, "text", text);
	jsonl_set_number(object, "count", site_count->count);
	jsonl_print_last(object);
	free(text);
}

void stats_print_json(const struct stats *stats)
{
	struct json_object *object = jsonl_new("summary");

	jsonl_set_number(object, "records", stats->records);
	jsonl_set_number(object, "lost", stats->lost);
	jsonl_set_bool(object, "damaged", stats->damaged || stats->image_cut_off);
	jsonl_set_bool(object, "cut_off", stats->image_cut_off);
	jsonl_set_number(object, "open_scopes", stats->open_scopes);
	jsonl_set_number(object, "oldest_open_ns", stats->oldest_open_ns);
	jsonl_print_last(object);
	for (size_t i = 0; i < stats->nr_timings; i++)
		print_timing_json(stats->timings[i]);
	for (size_t i = 0; i < stats->nr_sites; i++)
		print_site_json(stats->sites[i]);
}
