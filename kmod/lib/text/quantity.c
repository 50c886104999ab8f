// SPDX-License-Identifier: GPL-2.0
#include "quantity.h"

/* @fraction counts units of the last decimal. */
struct decimal {
	u64 whole;
	u32 fraction;
};

unsigned int tchan_next_decimal(u64 *rest, u64 divisor)
{
	const u64 step = *rest;
	unsigned int digit = 0, i;

	/* Ten times @rest may not fit, so it is added up modulo @divisor. */
	for (i = 1; i < 10; i++) {
		if (*rest >= divisor - step) {
			*rest -= divisor - step;
			digit++;
		} else {
			*rest += step;
		}
	}
	return digit;
}

static struct decimal divide(u64 value, u64 divisor, unsigned int decimals)
{
	struct decimal result = { .whole = value / divisor };
	u64 rest = value % divisor;
	u32 one = 1;

	for (; decimals; decimals--, one *= 10)
		result.fraction = result.fraction * 10 + tchan_next_decimal(&rest, divisor);
	if (rest >= divisor - rest && ++result.fraction == one)
		return (struct decimal){ .whole = result.whole + 1 };
	return result;
}

static void add_quotient(struct tchan_text *text, u64 value, u64 divisor, unsigned int decimals)
{
	const struct decimal result = divide(value, divisor, decimals);

	tchan_text_number(text, result.whole, 0, ' ');
	tchan_text_char(text, '.');
	tchan_text_number(text, result.fraction, decimals, '0');
}

void tchan_text_bytes(struct tchan_text *text, u64 bytes)
{
	const char *prefix = "KMGTPE";
	u64 unit = 1024;

	if (bytes < unit) {
		tchan_text_number(text, bytes, 0, ' ');
		tchan_text_string(text, " B");
		return;
	}
	for (; divide(bytes, unit, 1).whole >= 1024; unit *= 1024)
		prefix++;
	add_quotient(text, bytes, unit, 1);
	tchan_text_char(text, ' ');
	tchan_text_char(text, *prefix);
	tchan_text_string(text, "iB");
}

void tchan_text_duration(struct tchan_text *text, u64 ns)
{
	static const char *const names[] = { " us", " ms", " s" };
	unsigned int i = 0;
	u64 unit = 1000;

	if (ns < unit) {
		tchan_text_number(text, ns, 0, ' ');
		tchan_text_string(text, " ns");
		return;
	}
	for (; i + 1 < ARRAY_SIZE(names) && divide(ns, unit, 3).whole >= 1000; unit *= 1000)
		i++;
	add_quotient(text, ns, unit, 3);
	tchan_text_string(text, names[i]);
}

void tchan_text_share(struct tchan_text *text, u64 part, u64 total)
{
	const struct decimal share = divide(part, total, 4);

	/* The point moves two places, as a hundred times the share may not fit. */
	if (share.whole)
		tchan_text_number(text, share.whole, 0, ' ');
	tchan_text_number(text, share.fraction / 100, share.whole ? 2 : 0, '0');
	tchan_text_char(text, '.');
	tchan_text_number(text, share.fraction % 100, 2, '0');
	tchan_text_char(text, '%');
}

void tchan_text_ratio(struct tchan_text *text, u64 value, u64 one)
{
	add_quotient(text, value, one, 3);
}
