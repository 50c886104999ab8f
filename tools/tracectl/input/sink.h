/* SPDX-License-Identifier: GPL-2.0 */
/* A sink is where a reader's results go: a printer, a writer of images, or an analysis. */
#ifndef TRACECTL_SINK_H
#define TRACECTL_SINK_H

#include "lib/decode/system.h"
#include "lib/image/event.h"

/**
 * struct sink - the first member of each kind of sink
 * @keeps_no_stacks: the sink does not use an event's stack after the call that gave the event
 * @is_binary: it writes bytes that must not go to a terminal
 * @chunk: takes each undamaged chunk, unfiltered; may be NULL
 * @system: is told the system of the run that @run is about to get, or NULL; may be NULL.
 *	The system stays valid until @close has returned.
 * @run: takes the run's latest state, before its events and again among them.
 *	@another says that it is not the run of the last call. May be NULL.
 * @channel: takes each selected channel once, after its run; may be NULL
 * @event: takes each event that passes the filter; may be NULL
 * @filtered_out: takes each event that does not pass the filter; may be NULL
 * @watermark: is told that the run was still going at @time_ns. The last such time is
 *	when a live image was taken. May be NULL.
 * @image_cut_off: is told, after a run's events, that an image of it lacks its end; may be NULL
 * @close: gives any last output, and frees the sink
 */
struct sink {
	bool keeps_no_stacks;
	bool is_binary;
	void (*chunk)(struct sink *sink, const struct tchan_chunk *chunk);
	void (*system)(struct sink *sink, const struct tchan_system *system);
	void (*run)(struct sink *sink, const struct tchan_run *run, bool another);
	void (*channel)(struct sink *sink, const struct tchan_channel_info *channel);
	void (*event)(struct sink *sink, const struct tchan_event *event);
	void (*filtered_out)(struct sink *sink, const struct tchan_event *event);
	void (*watermark)(struct sink *sink, u64 time_ns);
	void (*image_cut_off)(struct sink *sink);
	void (*close)(struct sink *sink);
};

#endif /* TRACECTL_SINK_H */
