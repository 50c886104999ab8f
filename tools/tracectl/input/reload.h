/* SPDX-License-Identifier: GPL-2.0 */
/* Takes a stream that has a position from one run of the module to the next. */
#ifndef TRACECTL_RELOAD_H
#define TRACECTL_RELOAD_H

#include "reader.h"

/* Starts to listen for the module being loaded. Call it once, before reload_await(). */
void reload_listen(void);

/* Returns whether the module is there. If not, it has slept for a while. It loads no module. */
bool reload_await(void);

/*
 * Has the kernel open the live run, with its history. If @reader's position is in the previous
 * run, which reserved RAM keeps over a reload, it first passes on the rest of that.
 */
void reload_open(struct reader *reader);

#endif /* TRACECTL_RELOAD_H */
