/* SPDX-License-Identifier: GPL-2.0 */
/* Takes the messages of chosen dynamic debug sites on their way to the kernel log. */
#ifndef _TCHAN_INTERCEPT_H
#define _TCHAN_INTERCEPT_H

#include <linux/types.h>

/* Returns whether sites may be opened now. It does nothing if it has succeeded before. */
bool tchan_intercept_start(void);

/* Once all sites are off. It waits for the messages that are under way. */
void tchan_intercept_stop(void);

#endif /* _TCHAN_INTERCEPT_H */
