/* SPDX-License-Identifier: GPL-2.0 */
/* Changes the settings of channels, with the checks and warnings that a person needs. */
#ifndef TRACECTL_CHANGE_H
#define TRACECTL_CHANGE_H

#include "settings.h"

/*
 * Refuses a pattern or a group that matches nothing, and then makes the change. It warns if a
 * group was switched on in a channel whose level will still hide its records.
 */
void channels_change(const struct settings *settings);

#endif /* TRACECTL_CHANGE_H */
