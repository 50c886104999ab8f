// SPDX-License-Identifier: GPL-2.0
#include <linux/sched.h>

#include "write/record.h"
#include "source.h"

static bool passes(const struct tchan_predicate *predicate, const u64 *payload, size_t size)
{
	const struct tchan_occasion occasion = {
		.pid = current->pid,
		.cpu = raw_smp_processor_id(),
		.comm = current->comm,
	};

	return tchan_predicate_matches(predicate, payload, size, &occasion);
}

void tchan_source_refuse(const struct tchan_event_source *source)
{
	if (tchan_enabled(source->chan, 0, TCHAN_INFO))
		tchan_record_refuse(source->chan);
}

void tchan_source_store_slowly(const struct tchan_event_source *source, u64 *payload, size_t size)
{
	/* Lockdep's check of this would fire tracepoints of its own. */
	const struct tchan_predicate *predicate = rcu_dereference_raw(source->predicate);
	struct tchan_site *site = READ_ONCE(source->stack) ? source->stacked_site : source->site;

	if (!tchan_enabled(source->chan, 0, TCHAN_INFO) ||
	    (predicate && !passes(predicate, payload, size)))
		return;
	if (tchan_record_is_direct(source->chan, site, payload, 0) &&
	    tchan_ring_append_inline(READ_ONCE(source->chan->percpu), site, payload, size))
		return;
	tchan_record_prepare(source->chan, site, false);
	tchan_record_slowly(source->chan, site, false, payload, size);
}
