/* SPDX-License-Identifier: GPL-2.0 */
/* The functions through which a task sleeps, locks, wakes another or is traced. */
#ifndef TRACECTL_PLUMBING_H
#define TRACECTL_PLUMBING_H

#include <stdbool.h>

/* @module is NULL for the kernel itself, and for a function inlined from its headers. */
bool is_plumbing(const char *function, const char *module);

#endif /* TRACECTL_PLUMBING_H */
