/* SPDX-License-Identifier: GPL-2.0 */
/* Probes of our own for the tracepoints that fire most often. */
#ifndef _TCHAN_EVENT_HOT_H
#define _TCHAN_EVENT_HOT_H

#include <linux/trace_events.h>

/* Returns the probe for a tracepoint, whose data is a struct tchan_event_source, or NULL. */
void *tchan_hot_probe(struct trace_event_call *call);

#endif /* _TCHAN_EVENT_HOT_H */
