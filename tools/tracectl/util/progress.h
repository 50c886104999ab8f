/* SPDX-License-Identifier: GPL-2.0 */
/* A line on a terminal's stderr that says how long work is getting on. */
#ifndef TRACECTL_PROGRESS_H
#define TRACECTL_PROGRESS_H

#include "lib/text/platform.h"

/* Shows nothing in the first second, nor more than a few times a second. @total may be 0. */
void progress_show(const char *verb, u64 bytes, u64 total);

bool progress_is_shown(void);

/* Takes the line away, before anything else is written to the terminal. */
void progress_hide(void);

#endif /* TRACECTL_PROGRESS_H */
