/* SPDX-License-Identifier: GPL-2.0 */
/* Moving the unsaved incidents from the kernel to a directory. */
#ifndef TRACECTL_SAVE_H
#define TRACECTL_SAVE_H

#include "lib/text/platform.h"

/* Creates @directory if need be, or fails. Returns a descriptor for it. */
int save_open_directory(const char *directory);

/*
 * Saves every incident, or fails, and keeps the newest @keep files. Returns false if there was
 * no incident. @explain outputs a few words on the cause of the incident in the file @path.
 */
bool save_incidents(const char *directory, u64 keep, void (*explain)(const char *path));

#endif /* TRACECTL_SAVE_H */
