// SPDX-License-Identifier: GPL-2.0
#include "word.h"

/* With its escapes and the longest cause, this fits TCHAN_WHY_SIZE. */
#define QUOTED_MAX	48
#define NOT_A_DIGIT	16

static char lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c - 'A' + 'a') : c;
}

unsigned int tchan_digit_value(char c)
{
	if (tchan_is_digit(c))
		return c - '0';
	return lower(c) >= 'a' && lower(c) <= 'f' ? lower(c) - 'a' + 10 : NOT_A_DIGIT;
}

struct tchan_word tchan_word_trim(struct tchan_word word)
{
	while (word.start < word.end && tchan_is_space(*word.start))
		word.start++;
	while (word.start < word.end && tchan_is_space(word.end[-1]))
		word.end--;
	return word;
}

struct tchan_word tchan_word_of(const char *input)
{
	struct tchan_word word = { input, input + strlen(input) };

	word = tchan_word_trim(word);
	if (word.end - word.start >= 2 && *word.start == word.end[-1] &&
	    (*word.start == '"' || *word.start == '\'')) {
		word.start++;
		word.end--;
	}
	return tchan_word_trim(word);
}

bool tchan_word_is(struct tchan_word word, const char *name)
{
	for (; word.start < word.end; word.start++, name++) {
		if (lower(*word.start) != lower(*name))
			return false;
	}
	return !*name;
}

bool tchan_word_looks_hex(struct tchan_word word)
{
	while (word.start < word.end && tchan_digit_value(*word.start) != NOT_A_DIGIT)
		word.start++;
	return tchan_word_empty(word);
}

static bool take_prefix(struct tchan_word *word, char letter, unsigned int base)
{
	if (word->end - word->start < 3 || word->start[0] != '0' ||
	    lower(word->start[1]) != letter || tchan_digit_value(word->start[2]) >= base)
		return false;
	word->start += 2;
	return true;
}

unsigned int tchan_word_take_base(struct tchan_word *word)
{
	if (take_prefix(word, 'x', 16))
		return 16;
	return take_prefix(word, 'b', 2) ? 2 : 10;
}

struct tchan_word tchan_word_take_digits(struct tchan_word *word, unsigned int base)
{
	const char *first = word->start;

	while (word->start < word->end && tchan_digit_value(*word->start) < base)
		word->start++;
	return (struct tchan_word){ first, word->start };
}

bool tchan_digits_value(struct tchan_word digits, unsigned int base, u64 *value)
{
	for (*value = 0; digits.start < digits.end; digits.start++) {
		unsigned int digit = tchan_digit_value(*digits.start);

		if (*value > (U64_MAX - digit) / base)
			return false;
		*value = *value * base + digit;
	}
	return true;
}

const char *tchan_word_take_number(struct tchan_word *word, u64 *value)
{
	const unsigned int base = tchan_word_take_base(word);
	const struct tchan_word digits = tchan_word_take_digits(word, base);

	if (!tchan_digits_value(digits, base, value))
		return TCHAN_TOO_WIDE;
	if (tchan_word_empty(digits))
		return "is not a number";
	/* One digit means the same in every base. */
	if (base == 10 && *digits.start == '0' && *value > 9)
		return "is ambiguous: octal, decimal or hex? Drop the leading 0, or write 0x";
	return NULL;
}

int tchan_word_refuse(struct tchan_word word, const char *cause, struct tchan_text *why)
{
	size_t length = word.end - word.start;

	tchan_text_char(why, '\'');
	tchan_text_escaped(why, word.start, tchan_min(length, QUOTED_MAX));
	tchan_text_string(why, length > QUOTED_MAX ? "...' " : "' ");
	tchan_text_string(why, cause);
	return -EINVAL;
}
