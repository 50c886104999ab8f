/* SPDX-License-Identifier: GPL-2.0 */
/* Recording the kernel's tracepoints, in the channels events.SYSTEM. */
#ifndef _TCHAN_EVENTS_H
#define _TCHAN_EVENTS_H

/* Kbuild leaves this folder out of the module if the kernel lacks one of these. */
#if defined(CONFIG_EVENT_TRACING) && defined(CONFIG_PERF_EVENTS)
int tchan_events_init(void);
void tchan_events_exit(void);
#else
#include "base/trouble.h"

static inline int tchan_events_init(void)
{
	tchan_trouble("tracepoints need CONFIG_EVENT_TRACING and CONFIG_PERF_EVENTS");
	return 0;
}

static inline void tchan_events_exit(void)
{
}
#endif

#endif /* _TCHAN_EVENTS_H */
