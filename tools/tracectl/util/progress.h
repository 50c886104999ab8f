/* SPDX-License-Identifier: GPL-2.0 */
/* A line on stderr that shows the progress of slow work, if stderr is a terminal. */
#ifndef TRACECTL_PROGRESS_H
#define TRACECTL_PROGRESS_H

#include "lib/text/platform.h"

/*
 * Nothing is shown in the first second, and then the line changes a few times a second. @total
 * is 0 if it is not known.
 */
void progress_show(const char *verb, u64 bytes, u64 total);

bool progress_is_shown(void);

/* Takes the line away, before anything else is written to the terminal. */
void progress_hide(void);

#endif /* TRACECTL_PROGRESS_H */
