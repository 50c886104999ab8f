/* SPDX-License-Identifier: GPL-2.0 */
/* Saving each incident as it comes. */
#ifndef TRACECTL_SAVE_WATCH_H
#define TRACECTL_SAVE_WATCH_H

#include "lib/text/platform.h"

/* As save_incidents(), until a signal. It outlasts a full disk, and a reload of the module. */
_Noreturn void save_watch(const char *directory, u64 keep);

#endif /* TRACECTL_SAVE_WATCH_H */
