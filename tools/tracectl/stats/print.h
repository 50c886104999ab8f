/* SPDX-License-Identifier: GPL-2.0 */
/* Prints the figures of "tracectl stats", as text or JSON. */
#ifndef TRACECTL_STATS_PRINT_H
#define TRACECTL_STATS_PRINT_H

#include "stats.h"

void stats_print_text(const struct stats *stats);
void stats_print_json(const struct stats *stats);

#endif /* TRACECTL_STATS_PRINT_H */
