/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Exact numbers with a unit, as people type them: 1.5M, 250 us, 75%, 0x8001, ENOMEM.
 * Any context.
 */
#ifndef _TCHAN_LIB_NUMBER_H
#define _TCHAN_LIB_NUMBER_H

#include "lib/text/amount.h"

enum tchan_unit {
	TCHAN_UNIT_NONE,
	TCHAN_UNIT_MULTIPLE,	/* K, M and so on: of bytes, or of anything that is counted */
	TCHAN_UNIT_BYTES,
	TCHAN_UNIT_TIME,
	TCHAN_UNIT_PERCENT,
	TCHAN_UNIT_ERRNO,
};

/* A fraction of bytes, nanoseconds or percent. @denominator is not 0. */
struct tchan_number {
	bool negative;
	__uint128_t numerator;
	__uint128_t denominator;
};

/* Spaces and letter case do not matter. Returns NULL, or what is wrong with @text. */
const char *tchan_number_parse(struct tchan_word text, enum tchan_measure measure,
			       struct tchan_number *number, enum tchan_unit *unit);

/* Below 0, 0 or above 0, as @a is less than, equal to or more than @b. */
int tchan_number_compare(const struct tchan_number *a, const struct tchan_number *b);

#endif /* _TCHAN_LIB_NUMBER_H */
