/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of "tracectl stats". */
#ifndef TRACECTL_COLLECTOR_H
#define TRACECTL_COLLECTOR_H

#include "input/sink.h"

/* The sink sums up scopes and timers, and lists the @top call sites with the most records. */
struct sink *stats_sink_new(bool json, size_t top);

#endif /* TRACECTL_COLLECTOR_H */
