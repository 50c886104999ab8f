/* SPDX-License-Identifier: GPL-2.0 */
/* Moving the unsaved incidents from the kernel to a directory. */
#ifndef TRACECTL_SAVE_H
#define TRACECTL_SAVE_H

#include "lib/text/platform.h"

/* Outputs a few words on the cause of the incident in the file @path. */
typedef void explain_fn(const char *path);

/* Creates @directory if need be, or fails. Returns a descriptor for it. */
int save_open_directory(const char *directory);

/*
 * Saves every incident, or fails, and keeps the newest @keep files. Returns false if there was
 * no incident.
 */
bool save_incidents(const char *directory, u64 keep, explain_fn *explain);

#endif /* TRACECTL_SAVE_H */
