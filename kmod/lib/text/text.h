/* SPDX-License-Identifier: GPL-2.0 */
/* Appending to a bounded buffer. Any context. */
#ifndef _TCHAN_LIB_TEXT_H
#define _TCHAN_LIB_TEXT_H

#include "platform.h"

/**
 * struct tchan_text - text being built; not terminated, and it may hold NULs
 * @data: the buffer
 * @size: its size
 * @length: the bytes in use, never more than @size
 * @cut: something was left out
 */
struct tchan_text {
	char *data;
	size_t size;
	size_t length;
	bool cut;
};

#define TCHAN_TEXT(array) ((struct tchan_text){ .data = (array), .size = sizeof(array) })

/* Takes room for as much of @length as fits, and returns how much that is. */
static inline size_t tchan_text_claim(struct tchan_text *text, size_t length)
{
	if (length > text->size - text->length) {
		length = text->size - text->length;
		text->cut = true;
	}
	text->length += length;
	return length;
}

static inline void tchan_text_add(struct tchan_text *text, const void *bytes, size_t length)
{
	size_t start = text->length;

	length = tchan_text_claim(text, length);
	if (length)
		memcpy(text->data + start, bytes, length);
}

void tchan_text_fill(struct tchan_text *text, char c, size_t count);

static inline void tchan_text_string(struct tchan_text *text, const char *string)
{
	tchan_text_add(text, string, strlen(string));
}

static inline void tchan_text_char(struct tchan_text *text, char c)
{
	if (text->length < text->size)
		text->data[text->length++] = c;
	else
		text->cut = true;
}

/* Enough for 64 bits in octal. */
#define TCHAN_DIGITS_MAX	22

/* A copy of constant size is a few instructions, where any other is a call. */
#define TCHAN_SHORT_TEXT	32

/* For a @length up to TCHAN_SHORT_TEXT. That many @bytes can be read. */
static inline void tchan_text_add_short(struct tchan_text *text, const void *bytes, size_t length)
{
	if (text->size - text->length < TCHAN_SHORT_TEXT) {
		tchan_text_add(text, bytes, length);
		return;
	}
	memcpy(text->data + text->length, bytes, TCHAN_SHORT_TEXT);
	text->length += length;
}

char *tchan_decimal_digits(char *end, u64 value);
char *tchan_hex_or_octal_digits(char *end, u64 value, char type);

/* Writes @value just below @end and returns its start. @type is a printf conversion. */
static inline char *tchan_digits(char *end, u64 value, char type)
{
	if (type == 'x' || type == 'X' || type == 'o')
		return tchan_hex_or_octal_digits(end, value, type);
	return tchan_decimal_digits(end, value);
}

/* Decimal, padded on the left with @pad up to @width. */
void tchan_text_number(struct tchan_text *text, u64 value, unsigned int width, char pad);

/* Lower-case, after "0x". */
void tchan_text_hex(struct tchan_text *text, u64 value);

/*
 * For anything traced or read from an image. Control characters (C0, DEL, C1,
 * line separators and bidirectional overrides) and invalid UTF-8 become \n, \t,
 * \r or \xNN, so the result is at most four times as long.
 */
void tchan_text_escaped(struct tchan_text *text, const void *bytes, size_t length);

/* The same for a terminated string. */
void tchan_text_escaped_string(struct tchan_text *text, const char *string);

/* How many of the first bytes are printable ASCII. */
size_t tchan_plain_length(const void *data, size_t length);

/* The length of the valid UTF-8 character at @bytes, or 0. */
size_t tchan_utf8_length(const u8 *bytes, size_t room);

#endif /* _TCHAN_LIB_TEXT_H */
