/* SPDX-License-Identifier: GPL-2.0 */
/* Saving each incident as it comes. */
#ifndef TRACECTL_SAVE_WATCH_H
#define TRACECTL_SAVE_WATCH_H

#include "save.h"

/*
 * Calls save_incidents() whenever there is an incident, until a signal ends the process. It
 * carries on after a full disk, and after a reload of the module.
 */
_Noreturn void save_watch(const char *directory, u64 keep, void (*explain)(const char *path));

#endif /* TRACECTL_SAVE_WATCH_H */
