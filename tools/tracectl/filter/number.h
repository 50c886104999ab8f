/* SPDX-License-Identifier: GPL-2.0 */
/* Exact numbers with a unit, as people type them: 1.5M, 250 us, 75%, 0x8001, ENOMEM. */
#ifndef TRACECTL_NUMBER_H
#define TRACECTL_NUMBER_H

#include "lib/text/amount.h"

#define u128	unsigned __int128

enum unit {
	UNIT_NONE,
	UNIT_MULTIPLE,	/* K, M and so on: of bytes, or of anything that is counted */
	UNIT_BYTES,
	UNIT_TIME,
	UNIT_PERCENT,
	UNIT_ERRNO,
};

/* A fraction of bytes, nanoseconds or percent. @denominator is not 0. */
struct number {
	bool negative;
	u128 numerator;
	u128 denominator;
};

/* Spaces and letter case do not matter. Returns NULL, or what is wrong with @text. */
const char *number_parse(const char *text, enum tchan_measure measure, struct number *number,
			 enum unit *unit);

/* Below 0, 0 or above 0, as @a is less than, equal to or more than @b. */
int number_compare(struct number a, struct number b);

#endif /* TRACECTL_NUMBER_H */
