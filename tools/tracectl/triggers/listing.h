/* SPDX-License-Identifier: GPL-2.0 */
/* The table of "tracectl trigger list". */
#ifndef TRACECTL_TRIGGER_LISTING_H
#define TRACECTL_TRIGGER_LISTING_H

#include "kernel/triggers.h"

/* Lists the trigger with @id, or all for 0. */
void listing_of_triggers(u32 id, bool json);

#endif /* TRACECTL_TRIGGER_LISTING_H */
