/* SPDX-License-Identifier: GPL-2.0 */
/* The figures of "tracectl stats". */
#ifndef TRACECTL_STATS_H
#define TRACECTL_STATS_H

#include "lib/image/fields.h"
#include "distribution.h"

/**
 * struct timing - the scopes, or the timers, of one name in one channel
 * @channel: the channel's name
 * @name: the name of the scopes or timers
 * @is_timer: they are timers, and not scopes
 * @durations: the duration of each scope, or the total of each timer record
 * @intervals: how many intervals the timer records sum up
 * @longest_ns: the longest of those intervals
 */
struct timing {
	const char *channel;
	struct tchan_word name;
	bool is_timer;
	struct distribution durations;
	u64 intervals;
	u64 longest_ns;
};

/* The records of one call site in one channel. */
struct site_count {
	const char *channel;
	const struct tchan_site_info *site;
	u64 count;
};

/**
 * struct stats - the result
 * @timings: sorted by channel and name
 * @nr_timings: how many @timings there are
 * @sites: the call sites, those with the most records first
 * @nr_sites: how many of @sites are to be shown
 * @records: how many records the figures cover
 * @lost: how many records were lost, or have a call site that is unknown
 * @damaged: damage was skipped, so more records may be missing than @lost says
 * @image_cut_off: an image lacks its end, so more may be missing there
 * @open_scopes: how many scopes had certainly not ended, and so are in no figure
 * @oldest_open_ns: the age of the oldest of them
 */
struct stats {
	struct timing **timings;
	size_t nr_timings;
	struct site_count **sites;
	size_t nr_sites;
	u64 records;
	u64 lost;
	bool damaged;
	bool image_cut_off;
	u64 open_scopes;
	u64 oldest_open_ns;
};

#endif /* TRACECTL_STATS_H */
