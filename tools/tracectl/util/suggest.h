/* SPDX-License-Identifier: GPL-2.0 */
/* Finding the name that someone meant to type. */
#ifndef TRACECTL_SUGGEST_H
#define TRACECTL_SUGGEST_H

#include <stddef.h>

/* Set @typed and offer every name. @best stays NULL if none is close. */
struct suggestion {
	const char *typed;
	const char *best;
	size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *name);

#endif /* TRACECTL_SUGGEST_H */
