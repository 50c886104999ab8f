/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A copy of the choices of sites that any context can read. A drm site is unknown until it is first
 * called, and its first message cannot wait for tchan_choices_lock.
 */
#ifndef _TCHAN_WISHES_H
#define _TCHAN_WISHES_H

#include "settings/choice.h"

/* Whether the choices want @candidate. Under the lock, or with preemption off. */
bool tchan_wishes_want(const struct tchan_candidate *candidate);

/* The rest need the lock. */

/* Whether they may want a site of @module that has no file, whatever its function and format. */
bool tchan_wishes_may_want(const char *module);

/* Copies the choices, and waits until nobody reads the old copy. Returns 0 or -ENOMEM. */
int tchan_wishes_update(void);

/* Frees the copy, which nobody may be reading. */
void tchan_wishes_drop(void);

#endif /* _TCHAN_WISHES_H */
