/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of "tracectl sleeps". */
#ifndef TRACECTL_SLEEPS_H
#define TRACECTL_SLEEPS_H

#include "input/sink.h"
#include "blame.h"

extern const struct blame_topic sleeps_topic;

/* Unless @ancestor is 0, only the tasks count that descend from it since the input began. */
struct sink *sleeps_sink_new(const struct blame_options *options, u32 ancestor);

#endif /* TRACECTL_SLEEPS_H */
