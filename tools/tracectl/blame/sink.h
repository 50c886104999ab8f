/* SPDX-License-Identifier: GPL-2.0 */
/* What the sinks of "tracectl locks" and "tracectl sleeps" share. */
#ifndef TRACECTL_BLAME_SINK_H
#define TRACECTL_BLAME_SINK_H

#include "input/sink.h"
#include "blame.h"

/**
 * struct blame_sink - the first member of each of those sinks
 * @sink: its interface
 * @blame: its figures
 * @take_record: takes each record of the topic's channel. It is @chosen if it passes the filter.
 * @finish_run: settles or counts all that is still open, and frees it
 */
struct blame_sink {
	struct sink sink;
	struct blame blame;
	void (*take_record)(struct blame_sink *sink, const struct tchan_event *event, bool chosen);
	void (*finish_run)(struct blame_sink *sink);
};

/* Returns a zeroed sink of @size bytes, whose own functions are still to be set. */
struct blame_sink *blame_sink_new(size_t size, const struct blame_options *options);

#endif /* TRACECTL_BLAME_SINK_H */
