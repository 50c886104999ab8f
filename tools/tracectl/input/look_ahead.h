/* SPDX-License-Identifier: GPL-2.0 */
/* Reading ahead, for a window that is measured from the end of its history. */
#ifndef TRACECTL_LOOK_AHEAD_H
#define TRACECTL_LOOK_AHEAD_H

#include "reader.h"

/* For a history from the kernel, after feed_prefetch(). */
void look_ahead_in_kernel(struct reader *reader);

/* For one in a file. Returns what to read it from: @fd, or a temporary copy of a pipe. */
int look_ahead_in_file(struct reader *reader, int fd);

#endif /* TRACECTL_LOOK_AHEAD_H */
