/* SPDX-License-Identifier: GPL-2.0 */
/* The sink of --by-channel. */
#ifndef TRACECTL_SECTIONS_H
#define TRACECTL_SECTIONS_H

#include "input/sink.h"
#include "layout.h"

/*
 * Once it has all of a run, the sink prints the run channel by channel, and then its open scopes.
 * @all_cpus says that no filter has left out a CPU.
 */
struct sink *sections_sink_new(bool json, const struct layout_options *layout, bool all_cpus);

#endif /* TRACECTL_SECTIONS_H */
