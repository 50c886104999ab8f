// SPDX-License-Identifier: GPL-2.0
/* Parses numbers with a unit into exact fractions, and compares them. */
#include "lib/text/errname.h"
#include "util/message.h"
#include "number.h"

/* Returns false if the result does not fit. */
static bool append_digits(u128 *value, unsigned int base, struct tchan_word digits)
{
	for (const char *digit = digits.start; digit != digits.end; digit++)
		if (__builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, tchan_digit_value(*digit), value))
			return false;
	return true;
}

/* Adds @term to @sum without rounding. Returns false if the result does not fit. */
static bool add_term(struct number *sum, const struct tchan_term *term)
{
	u128 numerator = 0, denominator = 1;

	for (size_t i = 0; i < tchan_word_length(term->fraction); i++)
		if (__builtin_mul_overflow(denominator, 10, &denominator))
			return false;
	return append_digits(&numerator, term->base, term->whole) &&
	       append_digits(&numerator, term->base, term->fraction) &&
	       !__builtin_mul_overflow(numerator, term->factor, &numerator) &&
	       !__builtin_mul_overflow(numerator, sum->denominator, &numerator) &&
	       !__builtin_mul_overflow(sum->numerator, denominator, &sum->numerator) &&
	       !__builtin_add_overflow(sum->numerator, numerator, &sum->numerator) &&
	       !__builtin_mul_overflow(sum->denominator, denominator, &sum->denominator);
}

static enum unit unit_of(const struct tchan_amount *amount, enum tchan_measure measure)
{
	const struct tchan_term *term = &amount->terms[0];

	if (!tchan_amount_has_unit(amount))
		return UNIT_NONE;
	if (measure == TCHAN_MEASURE_TIME)
		return UNIT_TIME;
	return term->factor > 1 && tchan_word_length(term->unit) == 1 ? UNIT_MULTIPLE : UNIT_BYTES;
}

/* @word is in lower case, without spaces or a sign. */
static const char *parse_plain(struct tchan_word word, enum tchan_measure measure,
			       struct number *number, enum unit *unit)
{
	const bool percent = !tchan_word_empty(word) && word.end[-1] == '%';
	struct tchan_amount amount;

	number->numerator = tchan_errno_number(word);
	if (number->numerator) {
		number->negative = true;
		*unit = UNIT_ERRNO;
		return NULL;
	}
	if (!tchan_is_digit(word.start[*word.start == '.']))
		return "is not a number";
	word.end -= percent;
	if (tchan_amount_parse(word, measure, &amount) ||
	    (percent && tchan_amount_has_unit(&amount)))
		return "has an unknown unit; use K, M, G, B, KiB, MiB, ns, us, ms, s, m, h or %";
	*unit = percent ? UNIT_PERCENT : unit_of(&amount, measure);
	for (unsigned int i = 0; i < amount.nr_terms; i++)
		if (!add_term(number, &amount.terms[i]))
			return "has too many digits";
	return NULL;
}

const char *number_parse(const char *text, enum tchan_measure measure, struct number *number,
			 enum unit *unit)
{
	char *plain = need(calloc(1, strlen(text) + 1)), *end = plain;
	const char *cause;

	for (; *text; text++)
		if (!tchan_is_space(*text))
			*end++ = tolower((unsigned char)*text);
	*number = (struct number){ .negative = *plain == '-', .denominator = 1 };
	cause = parse_plain((struct tchan_word){ plain + (*plain == '-' || *plain == '+'), end },
			    measure, number, unit);
	free(plain);
	return cause;
}

static int order(u128 a, u128 b)
{
	return (a > b) - (a < b);
}

static int sign(struct number number)
{
	return !number.numerator ? 0 : number.negative ? -1 : 1;
}

/* Cross products could overflow, so this compares continued fractions, term by term. */
int number_compare(struct number a, struct number b)
{
	int direction = sign(a);

	if (sign(a) != sign(b))
		return sign(a) - sign(b);
	for (;; direction = -direction) {
		const u128 rest_a = a.numerator % a.denominator;
		const u128 rest_b = b.numerator % b.denominator;
		const int wholes = order(a.numerator / a.denominator, b.numerator / b.denominator);

		if (wholes || !rest_a || !rest_b)
			return direction * (wholes ?: order(rest_a, rest_b));
		a = (struct number){ .numerator = a.denominator, .denominator = rest_a };
		b = (struct number){ .numerator = b.denominator, .denominator = rest_b };
	}
}
