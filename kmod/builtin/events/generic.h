/* SPDX-License-Identifier: GPL-2.0 */
/* One probe that serves any tracepoint. */
#ifndef _TCHAN_EVENT_GENERIC_H
#define _TCHAN_EVENT_GENERIC_H

#include <linux/trace_events.h>

/* Returns why the probe cannot serve the tracepoint of @call, or NULL. */
const char *tchan_generic_obstacle(const struct trace_event_call *call);

/*
 * Returns the probe, whose data is a struct tchan_event_source, or an error pointer. It works
 * until tchan_generic_stop(). Both need tchan_choices_lock.
 */
void *tchan_generic_start(void);
void tchan_generic_stop(void);

#endif /* _TCHAN_EVENT_GENERIC_H */
