/* SPDX-License-Identifier: GPL-2.0 */
/* Parsing a printk format the way the kernel's vsnprintf() does. Any context. */
#ifndef _TCHAN_LIB_CONVERSION_H
#define _TCHAN_LIB_CONVERSION_H

#include "platform.h"

#define TCHAN_FLAG_LEFT		0x01
#define TCHAN_FLAG_PLUS		0x02
#define TCHAN_FLAG_SPACE	0x04
#define TCHAN_FLAG_SPECIAL	0x08
#define TCHAN_FLAG_ZERO		0x10
#define TCHAN_FLAG_STAR_WIDTH	0x20
#define TCHAN_FLAG_STAR_PRECISION 0x40

/**
 * struct tchan_conversion - one conversion of a format
 * @start: its '%'
 * @extension: what follows the 'p' of a %p, up to @end
 * @end: just past it
 * @width: -1 when it has none or takes it from an argument
 * @precision: -1 when it has none or takes it from an argument
 * @flags: TCHAN_FLAG_*
 * @size: the bytes of an integer's type: 1, 2, 4 or 8
 * @type: one of "diouxXcsp%", or 0 for anything else, where vsnprintf() stops
 */
struct tchan_conversion {
	const char *start;
	const char *extension;
	const char *end;
	int width;
	int precision;
	u8 flags;
	u8 size;
	char type;
};

/* Parses the first conversion in @format. False when there is none. */
bool tchan_conversion_next(const char *format, struct tchan_conversion *conversion);

/* The forms of %p that are stored as raw bytes and rendered by the decoder. */
enum tchan_raw_form {
	TCHAN_RAW_NONE,
	TCHAN_RAW_IPV4,		/* %p[Ii]4[hnbl]: 4 bytes */
	TCHAN_RAW_MAC,		/* %p[Mm][FR]: 6 bytes */
	TCHAN_RAW_HEX,		/* %ph[CDN]: as many as the width says; 1 without, at most 64 */
};

enum tchan_raw_form tchan_conversion_raw_form(const struct tchan_conversion *conversion);

#endif /* _TCHAN_LIB_CONVERSION_H */
