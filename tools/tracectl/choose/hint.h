/* SPDX-License-Identifier: GPL-2.0 */
/* What a pattern that matches nothing may have been meant to be. */
#ifndef TRACECTL_HINT_H
#define TRACECTL_HINT_H

#include "kernel/choices.h"

struct hint {
	char text[512];
};

/* Returns the end of a message, such as "; did you mean 'block'?". It may be empty. */
struct hint hint_for(const struct choice *choice);

#endif /* TRACECTL_HINT_H */
