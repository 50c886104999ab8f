/* SPDX-License-Identifier: GPL-2.0 */
/* The functions through which a task sleeps, locks, wakes another or is traced. */
#ifndef TRACECTL_HIDDEN_FRAMES_H
#define TRACECTL_HIDDEN_FRAMES_H

#include <stdbool.h>

/* @module is NULL for the kernel itself, and for a function inlined from its headers. */
bool is_hidden_function(const char *function, const char *module);

#endif /* TRACECTL_HIDDEN_FRAMES_H */
