/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the messages of chosen dynamic debug sites on their way to the kernel log. */
#ifndef _TCHAN_INTERCEPT_H
#define _TCHAN_INTERCEPT_H

#include "base/defer.h"

/*
 * Returns whether sites may be opened now. It does nothing if it has succeeded before. @review is
 * asked for when the administrator's flags may have changed a site's obstacle.
 */
bool tchan_intercept_start(struct tchan_deferral *review);

/* Once all sites are off. It waits for the messages that are under way. */
void tchan_intercept_stop(void);

#endif /* _TCHAN_INTERCEPT_H */
