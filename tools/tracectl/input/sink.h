/* SPDX-License-Identifier: GPL-2.0 */
/* Where a reader's results go. */
#ifndef TRACECTL_SINK_H
#define TRACECTL_SINK_H

#include "lib/image/event.h"
#include "util/command.h"

/**
 * struct sink - the first member of each kind of sink
 * @keeps_no_stacks: it is done with an event's stack when it has taken the event
 * @chunk: takes each undamaged chunk, unfiltered; may be NULL
 * @run: takes the run's latest state, before its events and again among them.
 *	@another says that it is not the run of the last call. May be NULL.
 * @channel: takes each selected channel once, after its run; may be NULL
 * @event: takes each event that passes the filter; may be NULL
 * @filtered_out: takes each event that does not; may be NULL
 * @watermark: is told that the run was still going at @time_ns. The last such time is
 *	when a live image was taken. May be NULL.
 * @image_cut_off: is told, after a run's events, that an image of it lacks its end; may be NULL
 * @close: gives any last output, and frees the sink
 */
struct sink {
	bool keeps_no_stacks;
	void (*chunk)(struct sink *sink, const struct tchan_chunk *chunk);
	void (*run)(struct sink *sink, const struct tchan_run *run, bool another);
	void (*channel)(struct sink *sink, const struct tchan_channel_info *channel);
	void (*event)(struct sink *sink, const struct tchan_event *event);
	void (*filtered_out)(struct sink *sink, const struct tchan_event *event);
	void (*watermark)(struct sink *sink, u64 time_ns);
	void (*image_cut_off)(struct sink *sink);
	void (*close)(struct sink *sink);
};

/*
 * Prints each event as text or JSON, after a heading if its run has ended, and
 * then the open scopes if it did so abnormally.
 */
struct sink *print_sink_new(bool json);

/* The same, but prints the events and nothing else. */
struct sink *line_sink_new(bool json);

/* Prints each run channel by channel, once it has all of it, and then its open scopes. */
struct sink *sections_sink_new(bool json, bool all_cpus);

/* Sums up scopes and timers, and lists the @top noisiest call sites. */
struct sink *stats_sink_new(bool json, size_t top);

/* Writes each event to systemd's journal. */
struct sink *journal_sink_new(void);

/* Prints Trace Event JSON. */
struct sink *chrome_sink_new(void);

/* Writes an image of the channels that @patterns select. */
struct sink *image_writer_new(const struct words *patterns);

#endif /* TRACECTL_SINK_H */
