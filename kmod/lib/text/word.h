/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Pieces of what a user typed. Only ASCII has meaning here: the kernel's ctype
 * is Latin-1 and the C library's follows the locale, and the two must agree.
 */
#ifndef _TCHAN_LIB_WORD_H
#define _TCHAN_LIB_WORD_H

#include "text.h"

#define TCHAN_TOO_WIDE	"is wider than 64 bits"

struct tchan_word {
	const char *start;
	const char *end;
};

static inline bool tchan_is_space(char c)
{
	return c == ' ' || (c >= '\t' && c <= '\r');
}

static inline bool tchan_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline char tchan_lower(char c)
{
	return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c;
}

static inline bool tchan_word_empty(struct tchan_word word)
{
	return word.start == word.end;
}

static inline size_t tchan_word_length(struct tchan_word word)
{
	return word.end - word.start;
}

static inline void tchan_text_word(struct tchan_text *text, struct tchan_word word)
{
	tchan_text_add(text, word.start, tchan_word_length(word));
}

/* Without white space at either end. */
struct tchan_word tchan_word_trim(struct tchan_word word);

/* All of @input, trimmed, and without a pair of quotes around it. */
struct tchan_word tchan_word_of(const char *input);

/* Whether @word is @name in any case. */
bool tchan_word_is(struct tchan_word word, const char *name);

/* Whether it has only hex digits. */
bool tchan_word_looks_hex(struct tchan_word word);

/* The value of a hex digit in either case, or 16 for any other character. */
unsigned int tchan_digit_value(char c);

/* Takes any 0x or 0b that a digit follows from the start of @word. Returns 16, 2 or 10. */
unsigned int tchan_word_take_base(struct tchan_word *word);

/* Takes the digits from the start of @word, and returns them. There may be none. */
struct tchan_word tchan_word_take_digits(struct tchan_word *word, unsigned int base);

/* Returns false if the number does not fit. */
bool tchan_digits_value(struct tchan_word digits, unsigned int base, u64 *value);

/*
 * Takes a decimal, 0x or 0b number from the start of @word and leaves the rest.
 * Returns NULL, or what is wrong with it.
 */
const char *tchan_word_take_number(struct tchan_word *word, u64 *value);

/* Appends @word, shortened, escaped and quoted, and then @cause. Returns -EINVAL. */
int tchan_word_refuse(struct tchan_word word, const char *cause, struct tchan_text *why);

#endif /* _TCHAN_LIB_WORD_H */
