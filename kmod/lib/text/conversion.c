// SPDX-License-Identifier: GPL-2.0
#include "conversion.h"
#include "word.h"

/* vsnprintf() keeps these in signed bit fields, so a number in the format wraps. */
#define WIDTH_BITS	24
#define PRECISION_BITS	16

/* The kernel's isalnum(), which unlike the C library's takes the letters of Latin-1. */
static bool is_extension(u8 c)
{
	u8 lower = c | 0x20;

	return tchan_is_digit(c) || (lower >= 'a' && lower <= 'z') ||
	       (lower >= 0xe0 && lower != 0xf7);
}

static u8 flag_of(char c)
{
	switch (c) {
	case '-':
		return TCHAN_FLAG_LEFT;
	case '+':
		return TCHAN_FLAG_PLUS;
	case ' ':
		return TCHAN_FLAG_SPACE;
	case '#':
		return TCHAN_FLAG_SPECIAL;
	case '0':
		return TCHAN_FLAG_ZERO;
	default:
		return 0;
	}
}

static const char *parse_field(const char *at, unsigned int bits, int if_negative, int *field)
{
	u32 value = 0;

	for (; tchan_is_digit(*at); at++)
		value = value * 10 + (*at - '0');
	value &= (1U << bits) - 1;
	*field = value >> (bits - 1) ? if_negative : (int)value;
	return at;
}

static const char *parse_layout(const char *at, struct tchan_conversion *conversion)
{
	for (; flag_of(*at); at++)
		conversion->flags |= flag_of(*at);

	if (tchan_is_digit(*at)) {
		at = parse_field(at, WIDTH_BITS, -1, &conversion->width);
	} else if (*at == '*') {
		conversion->flags |= TCHAN_FLAG_STAR_WIDTH;
		at++;
	}
	if (*at != '.')
		return at;
	at++;
	if (*at == '*') {
		conversion->flags |= TCHAN_FLAG_STAR_PRECISION;
		return at + 1;
	}
	/* A bare '.' is no precision at all, where C makes it 0. */
	if (!tchan_is_digit(*at))
		return at;
	return parse_field(at, PRECISION_BITS, 0, &conversion->precision);
}

static const char *parse_size(const char *at, u8 *size)
{
	switch (*at) {
	case 'h':
		*size = at[1] == 'h' ? 1 : 2;
		return at + 1 + (at[1] == 'h');
	case 'l':
		*size = 8;
		return at + 1 + (at[1] == 'l');
	case 'L':
	case 'z':
	case 't':
		*size = 8;
		return at + 1;
	default:
		*size = 4;
		return at;
	}
}

bool tchan_conversion_next(const char *format, struct tchan_conversion *conversion)
{
	const char *at = strchr(format, '%');

	if (!at)
		return false;
	conversion->start = at++;
	conversion->width = -1;
	conversion->precision = -1;
	conversion->flags = 0;
	if (*at <= '9')
		at = parse_layout(at, conversion);
	at = parse_size(at, &conversion->size);

	switch (*at) {
	case 'd':
	case 'i':
	case 'o':
	case 'u':
	case 'x':
	case 'X':
	case 'c':
	case 's':
	case 'p':
	case '%':
		conversion->type = *at++;
		break;
	default:
		conversion->type = 0;
	}
	conversion->extension = at;
	while (conversion->type == 'p' && is_extension(*at))
		at++;
	conversion->end = at;
	return true;
}

enum tchan_raw_form tchan_conversion_raw_form(const struct tchan_conversion *conversion)
{
	if (conversion->type != 'p')
		return TCHAN_RAW_NONE;
	switch (conversion->extension[0]) {
	case 'I':
	case 'i':
		return conversion->extension[1] == '4' ? TCHAN_RAW_IPV4 : TCHAN_RAW_NONE;
	case 'M':
	case 'm':
		return TCHAN_RAW_MAC;
	case 'h':
		return TCHAN_RAW_HEX;
	default:
		return TCHAN_RAW_NONE;
	}
}
