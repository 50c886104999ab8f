/* SPDX-License-Identifier: GPL-2.0 */
/* The listing of "tracectl list": the channels with their settings and counters. */
#ifndef TRACECTL_CHANNEL_LIST_H
#define TRACECTL_CHANNEL_LIST_H

#include <stdbool.h>

#include "util/words.h"

/* Prints the recorder's channels that @patterns select, and closes the output. */
void channel_list_print(const struct words *patterns, bool json);

#endif /* TRACECTL_CHANNEL_LIST_H */
