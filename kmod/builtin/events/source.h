/* SPDX-License-Identifier: GPL-2.0 */
/* What the probes know of a tracepoint that is on, and how they store its records. */
#ifndef _TCHAN_EVENT_SOURCE_H
#define _TCHAN_EVENT_SOURCE_H

#include <linux/tracechan.h>

#include "lib/match/predicate.h"
#include "ring/append.h"
#include "layout.h"

/**
 * struct tchan_event_source - the data of a probe
 * @chan: the channel of its system
 * @site: for records without a stack
 * @traits: those that it adds to the site's. It is slow if it has a @predicate or a @stack.
 * @stack: its records get one
 * @predicate: its filter, or NULL
 * @stacked_site: like @site, with the same definition
 * @fill: the function that the kernel has made to fill in its entry for perf
 * @layout: of that entry
 *
 * Only @traits, @stack and @predicate change while a probe is attached.
 */
struct tchan_event_source {
	const struct tchan_channel *chan;
	struct tchan_site *site;
	unsigned long traits;
	bool stack;
	struct tchan_predicate __rcu *predicate;
	struct tchan_site *stacked_site;
	void *fill;
	struct tchan_event_layout layout;
};

/* The next three work in any context, with preemption off. */

/* Counts a record whose entry could not be filled in. */
void tchan_source_refuse(const struct tchan_event_source *source);

void tchan_source_store_slowly(const struct tchan_event_source *source, u64 *payload, size_t size);

/*
 * Stores a record, if the channel's level and the filter let it through. @size is a multiple of 4,
 * and @payload has room for a stack's id after that.
 */
static __always_inline void tchan_source_store(const struct tchan_event_source *source,
					       u64 *payload, size_t size)
{
	const struct tchan_channel *chan = source->chan;
	const struct tchan_site *site = source->site;

	/* These may be seen half changed, like any two settings. */
	if (likely(!data_race((site->traits | source->traits) & chan->slow))) {
		/* As in tchan_record_is_direct(). */
		smp_rmb();
		if (likely(tchan_ring_append_inline(READ_ONCE(chan->percpu), site, payload, size)))
			return;
	}
	tchan_source_store_slowly(source, payload, size);
}

#endif /* _TCHAN_EVENT_SOURCE_H */
