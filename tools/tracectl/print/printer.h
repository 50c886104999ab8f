/* SPDX-License-Identifier: GPL-2.0 */
/* The sinks that print each event as a line of text or of JSON. */
#ifndef TRACECTL_PRINTER_H
#define TRACECTL_PRINTER_H

#include "input/sink.h"
#include "layout.h"

/*
 * If a run has ended, this sink prints the run's summary before its events. If the run ended
 * abnormally, it also prints the scopes that were still open after them.
 */
struct sink *print_sink_new(bool json, const struct layout_options *layout);

/* This sink prints the events and nothing else. */
struct sink *line_sink_new(bool json, const struct layout_options *layout);

#endif /* TRACECTL_PRINTER_H */
