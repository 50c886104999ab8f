// SPDX-License-Identifier: GPL-2.0
#include "lib/text/errname.h"
#include "number.h"

#define TOO_LONG	"has too many digits"

/* Returns false if the result does not fit. */
static bool append_digits(__uint128_t *value, unsigned int base, struct tchan_word digits)
{
	for (const char *digit = digits.start; digit != digits.end; digit++)
		if (__builtin_mul_overflow(*value, base, value) ||
		    __builtin_add_overflow(*value, tchan_digit_value(*digit), value))
			return false;
	return true;
}

/* Adds @term to @sum without rounding. Returns false if the result does not fit. */
static bool add_term(struct tchan_number *sum, const struct tchan_term *term)
{
	__uint128_t numerator = 0, denominator = 1;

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

static enum tchan_unit unit_of(const struct tchan_amount *amount, enum tchan_measure measure)
{
	const struct tchan_term *term = &amount->terms[0];

	if (!tchan_amount_has_unit(amount))
		return TCHAN_UNIT_NONE;
	if (measure == TCHAN_MEASURE_TIME)
		return TCHAN_UNIT_TIME;
	return term->factor > 1 && tchan_word_length(term->unit) == 1 ? TCHAN_UNIT_MULTIPLE :
									TCHAN_UNIT_BYTES;
}

/* @word is terminated, and has no spaces or sign. */
static const char *parse_plain(struct tchan_word word, enum tchan_measure measure,
			       struct tchan_number *number, enum tchan_unit *unit)
{
	const bool percent = !tchan_word_empty(word) && word.end[-1] == '%';
	struct tchan_amount amount;

	number->numerator = tchan_errno_number(word);
	if (number->numerator) {
		number->negative = true;
		*unit = TCHAN_UNIT_ERRNO;
		return NULL;
	}
	if (!tchan_is_digit(word.start[*word.start == '.']))
		return "is not a number";
	word.end -= percent;
	if (tchan_amount_parse(word, measure, &amount) ||
	    (percent && tchan_amount_has_unit(&amount)))
		return "has an unknown unit; use K, M, G, B, KiB, MiB, ns, us, ms, s, m, h or %";
	*unit = percent ? TCHAN_UNIT_PERCENT : unit_of(&amount, measure);
	for (unsigned int i = 0; i < amount.nr_terms; i++)
		if (!add_term(number, &amount.terms[i]))
			return TOO_LONG;
	return NULL;
}

const char *tchan_number_parse(struct tchan_word text, enum tchan_measure measure,
			       struct tchan_number *number, enum tchan_unit *unit)
{
	char room[128] = "";
	struct tchan_text plain = { .data = room, .size = sizeof(room) - 1 };
	const char *cause;

	for (; !tchan_word_empty(text); text.start++)
		if (!tchan_is_space(*text.start))
			tchan_text_char(&plain, *text.start);
	*number = (struct tchan_number){ .negative = *room == '-', .denominator = 1 };
	text = (struct tchan_word){ room + (*room == '-' || *room == '+'), room + plain.length };
	cause = parse_plain(text, measure, number, unit);
	return cause ?: plain.cut ? TOO_LONG : NULL;
}

/* A product of 256 bits. */
struct product {
	__uint128_t high;
	__uint128_t low;
};

static struct product multiply(__uint128_t a, __uint128_t b)
{
	const u64 a_low = a, a_high = a >> 64, b_low = b, b_high = b >> 64;
	const __uint128_t low = (__uint128_t)a_low * b_low;
	const __uint128_t first = (__uint128_t)a_high * b_low + (u64)(low >> 64);
	const __uint128_t second = (__uint128_t)a_low * b_high + (u64)first;

	return (struct product){
		.high = (__uint128_t)a_high * b_high + (first >> 64) + (second >> 64),
		.low = second << 64 | (u64)low,
	};
}

static int order(__uint128_t a, __uint128_t b)
{
	return (a > b) - (a < b);
}

static int sign(const struct tchan_number *number)
{
	return !number->numerator ? 0 : number->negative ? -1 : 1;
}

/* This takes cross products, since the kernel cannot divide numbers of this size. */
int tchan_number_compare(const struct tchan_number *a, const struct tchan_number *b)
{
	const struct product left = multiply(a->numerator, b->denominator);
	const struct product right = multiply(b->numerator, a->denominator);

	if (sign(a) != sign(b))
		return sign(a) - sign(b);
	return sign(a) * (order(left.high, right.high) ?: order(left.low, right.low));
}
