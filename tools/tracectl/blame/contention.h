/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of "tracectl locks". */
#ifndef TRACECTL_CONTENTION_H
#define TRACECTL_CONTENTION_H

#include "input/sink.h"
#include "blame.h"

extern const struct blame_topic contention_topic;

/* The sink splits each wait among the tasks that held the lock, and prints the sums. */
struct sink *contention_sink_new(const struct blame_options *options);

#endif /* TRACECTL_CONTENTION_H */
