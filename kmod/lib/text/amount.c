// SPDX-License-Identifier: GPL-2.0
#include "amount.h"

#define SECOND	1000000000ULL

struct unit {
	u64 factor;
	const char *names[5];
};

static const struct unit size_units[] = {
	{ 1, { "b", "byte", "bytes" } },
	{ BIT_ULL(10), { "k", "kb", "kib" } },
	{ BIT_ULL(20), { "m", "mb", "mib" } },
	{ BIT_ULL(30), { "g", "gb", "gib" } },
	{ BIT_ULL(40), { "t", "tb", "tib" } },
	{ BIT_ULL(50), { "p", "pb", "pib" } },
	{ BIT_ULL(60), { "e", "eb", "eib" } },
	{}
};

static const struct unit time_units[] = {
	{ 1, { "ns", "nsec" } },
	/* The last two begin with the micro sign and with the Greek letter mu. */
	{ 1000, { "us", "usec", "\xc2\xb5s", "\xce\xbcs" } },
	{ 1000000, { "ms", "msec" } },
	{ SECOND, { "s", "sec", "secs", "second", "seconds" } },
	{ 60 * SECOND, { "m", "min", "mins", "minute", "minutes" } },
	{ 3600 * SECOND, { "h", "hr", "hrs", "hour", "hours" } },
	{ 86400 * SECOND, { "d", "day", "days" } },
	{}
};

/* Returns 0 if @name is not among the @units. */
static u64 factor_of(const struct unit *units, struct tchan_word name)
{
	size_t i;

	for (; units->factor; units++) {
		for (i = 0; i < ARRAY_SIZE(units->names) && units->names[i]; i++) {
			if (tchan_word_is(name, units->names[i]))
				return units->factor;
		}
	}
	return 0;
}

static struct tchan_word take_unit(struct tchan_word *rest)
{
	struct tchan_word unit = *rest;

	while (!tchan_word_empty(*rest) && !tchan_is_digit(*rest->start) && *rest->start != '.')
		rest->start++;
	unit.end = rest->start;
	return tchan_word_trim(unit);
}

/* Returns false if @rest does not begin with a number. */
static bool take_term(struct tchan_word *rest, struct tchan_term *term)
{
	*term = (struct tchan_term){ .base = tchan_word_take_base(rest), .factor = 1 };
	term->whole = tchan_word_take_digits(rest, term->base);
	if (term->base == 10 && !tchan_word_empty(*rest) && *rest->start == '.') {
		rest->start++;
		term->fraction = tchan_word_take_digits(rest, 10);
	}
	term->unit = take_unit(rest);
	return !tchan_word_empty(term->whole) || !tchan_word_empty(term->fraction);
}

const char *tchan_amount_parse(struct tchan_word word, enum tchan_measure measure,
			       struct tchan_amount *amount)
{
	const bool is_time = measure == TCHAN_MEASURE_TIME;

	word = tchan_word_trim(word);
	for (amount->nr_terms = 0; amount->nr_terms < TCHAN_MAX_TERMS;) {
		struct tchan_term *term = &amount->terms[amount->nr_terms++];
		bool alone;

		if (!take_term(&word, term))
			return "is not a number";
		alone = amount->nr_terms == 1 && tchan_word_empty(word);
		if (!alone || !tchan_word_empty(term->unit))
			term->factor = factor_of(is_time ? time_units : size_units, term->unit);
		if (!is_time && (!alone || !term->factor))
			return "is not a number with an optional K, M or G";
		if (!term->factor)
			return "has an unknown or missing unit; use ns, us, ms, s, m, h or d";
		if (tchan_word_empty(word))
			return NULL;
	}
	return "has too many parts";
}

/* Going from the last digit to the first is exact, and never holds more than ten factors. */
static u64 fraction_value(const struct tchan_term *term)
{
	const char *digit = term->fraction.end;
	u64 value = 0;

	while (digit != term->fraction.start)
		value = (tchan_digit_value(*--digit) * term->factor + value) / 10;
	return value;
}

const char *tchan_amount_value(const struct tchan_amount *amount, u64 *value)
{
	const struct tchan_term *term;
	u64 sum = 0, part;

	for (term = amount->terms; term < amount->terms + amount->nr_terms; term++) {
		if (!tchan_digits_value(term->whole, term->base, &part) ||
		    __builtin_mul_overflow(part, term->factor, &part) ||
		    __builtin_add_overflow(sum, part, &sum) ||
		    __builtin_add_overflow(sum, fraction_value(term), &sum))
			return TCHAN_TOO_WIDE;
	}
	*value = sum;
	return NULL;
}
