/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing the events to show. */
#ifndef TRACECTL_FILTER_H
#define TRACECTL_FILTER_H

#include <regex.h>

#include "groups.h"
#include "where.h"
#include "window.h"

struct range {
	u32 first;
	u32 last;
};

/* A list of ranges. An empty list holds every number. */
struct ranges {
	struct range *items;
	size_t count;
};

/* Adds the list in @arg, the value of @option; a bad one is a usage error. */
void ranges_parse(struct ranges *ranges, const char *option, const char *arg);
bool ranges_hold(const struct ranges *ranges, u32 number);

/* What the filter decides for one channel: whether it is @selected, and which @groups pass. */
struct ruling {
	const struct tchan_channel_info *channel;
	bool selected;
	u64 groups;
};

/**
 * struct filter - the conditions on events; a filter that is all zeros passes everything
 * @channels: the patterns that select channels
 * @left_out: the name of a channel that does not pass, or NULL
 * @groups: the mask of --group
 * @level: the highest level that passes, or 0 for any
 * @cpus: the list of --cpu
 * @pids: the list of --pid
 * @pid_found: some record passed @pids
 * @processes: the list of --process
 * @process_found: some record passed @processes
 * @process_unknown: some record was dropped because it does not name its process
 * @where: the conditions of --where
 * @grep: the pattern of --grep, or NULL
 * @window: the limits of --since, --until and --tail
 * @rulings: a cache of the rulings, indexed by the low bits of the channel's id
 */
struct filter {
	struct words channels;
	const char *left_out;
	struct group_choice groups;
	enum tchan_level level;
	struct ranges cpus;
	struct ranges pids;
	bool pid_found;
	struct ranges processes;
	bool process_found;
	bool process_unknown;
	struct where where;
	regex_t *grep;
	struct window window;
	struct ruling rulings[256];
};

/* Compiles @pattern as @filter->grep. A bad pattern is a usage error. */
void filter_set_grep(struct filter *filter, const char *pattern);

/* Whether the filter looks at more than a record's channel, and so needs the records decoded. */
bool filter_needs_records(const struct filter *filter);

bool filter_passes(struct filter *filter, const struct tchan_event *event);

/* For the running recorder: fails if --pid or --process has an id of a PID namespace. */
void filter_require_host_pids(const struct filter *filter);

/* After the last event: warns of the conditions that could not have matched. */
void filter_warn(const struct filter *filter);

void filter_free(struct filter *filter);

#endif /* TRACECTL_FILTER_H */
