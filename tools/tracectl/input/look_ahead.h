/* SPDX-License-Identifier: GPL-2.0 */
/* Reading ahead, for a window that is measured from the end of its history. */
#ifndef TRACECTL_LOOK_AHEAD_H
#define TRACECTL_LOOK_AHEAD_H

#include "reader.h"

/* Places the window of @reader in a history from the kernel. Call it after feed_prefetch(). */
void look_ahead_in_kernel(struct reader *reader);

/* Whether the window of @reader is measured from the end. */
bool look_ahead_is_needed(const struct reader *reader);

/* Places the window in a file that can be read twice, from its present offset on. */
void look_ahead_in_file(struct reader *reader, int fd);

#endif /* TRACECTL_LOOK_AHEAD_H */
