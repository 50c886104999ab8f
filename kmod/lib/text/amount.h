/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one grammar of sizes and durations as people type them: 4096, 1.5M, 250 us, 1h30m.
 *
 * An amount is a list of terms, and a term is a number with a unit. Only a duration can
 * have several terms, and only a term that stands alone can do without its unit.
 */
#ifndef _TCHAN_LIB_AMOUNT_H
#define _TCHAN_LIB_AMOUNT_H

#include "word.h"

/* Enough to use each unit of time once. */
#define TCHAN_MAX_TERMS	7

/* This decides whether "m" is a mebibyte or a minute. */
enum tchan_measure {
	TCHAN_MEASURE_SIZE,
	TCHAN_MEASURE_TIME,
};

/**
 * struct tchan_term - a number with its unit, pointing into what was typed
 * @whole: the digits before any point, without a 0x or 0b
 * @fraction: the digits after the point
 * @unit: empty if there is none
 * @base: of the digits; only base 10 has a @fraction
 * @factor: the bytes or nanoseconds that @unit stands for; 1 if it is empty
 */
struct tchan_term {
	struct tchan_word whole;
	struct tchan_word fraction;
	struct tchan_word unit;
	unsigned int base;
	u64 factor;
};

struct tchan_amount {
	struct tchan_term terms[TCHAN_MAX_TERMS];
	unsigned int nr_terms;
};

/* Both return NULL, or what is wrong with the amount. */
const char *tchan_amount_parse(struct tchan_word word, enum tchan_measure measure,
			       struct tchan_amount *amount);

/* The sum of the terms, each rounded down to a whole byte or nanosecond. */
const char *tchan_amount_value(const struct tchan_amount *amount, u64 *value);

static inline bool tchan_amount_has_unit(const struct tchan_amount *amount)
{
	return !tchan_word_empty(amount->terms[0].unit);
}

#endif /* _TCHAN_LIB_AMOUNT_H */
