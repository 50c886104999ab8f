// SPDX-License-Identifier: GPL-2.0
#include "names.h"

/* Passes over rows that are malformed. Returns false after the last. */
static bool take_row(struct tchan_word *table, u64 *value, struct tchan_word *name)
{
	while (!tchan_word_empty(*table)) {
		const char *end = memchr(table->start, *TCHAN_FIELD_ROW, tchan_word_length(*table));
		struct tchan_word digits;

		/* A row without its end may have only a part of its name. */
		if (!end)
			break;
		*name = (struct tchan_word){ table->start, end };
		table->start = end + 1;
		digits = tchan_word_take_digits(name, 16);
		if (!tchan_word_empty(digits) && tchan_word_length(*name) > 1 &&
		    *name->start++ == '=' && tchan_digits_value(digits, 16, value))
			return true;
	}
	return false;
}

struct tchan_word tchan_enum_name(struct tchan_word table, u64 value)
{
	struct tchan_word name;
	u64 named;

	while (take_row(&table, &named, &name))
		if (named == value)
			return name;
	return (struct tchan_word){};
}

struct tchan_word tchan_flags_next(struct tchan_word *table, u64 *bits)
{
	struct tchan_word name;
	u64 named;

	while (*bits && take_row(table, &named, &name)) {
		if (named && (*bits & named) == named) {
			*bits &= ~named;
			return name;
		}
	}
	return (struct tchan_word){};
}

void tchan_text_flags(struct tchan_text *text, struct tchan_word table, u64 bits)
{
	struct tchan_word name = bits ? tchan_flags_next(&table, &bits) : tchan_enum_name(table, 0);

	if (tchan_word_empty(name) && !bits)
		tchan_text_char(text, '0');
	for (; !tchan_word_empty(name); name = tchan_flags_next(&table, &bits)) {
		tchan_text_word(text, name);
		if (bits)
			tchan_text_char(text, '|');
	}
	if (bits)
		tchan_text_hex(text, bits);
}

bool tchan_name_value(struct tchan_word table, struct tchan_word name, u64 *value)
{
	const size_t length = tchan_word_length(name);
	struct tchan_word row;

	while (take_row(&table, value, &row))
		if (tchan_word_length(row) == length && !strncasecmp(row.start, name.start, length))
			return true;
	return false;
}
