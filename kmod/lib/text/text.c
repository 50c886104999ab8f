// SPDX-License-Identifier: GPL-2.0
#include "text.h"

#define EACH_BYTE(byte)	(0x0101010101010101ULL * (byte))
#define DECADE(tens) \
	tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

static const char lower_digits[] = "0123456789abcdef";
static const char upper_digits[] = "0123456789ABCDEF";
static const char digit_pairs[] = DECADE("0") DECADE("1") DECADE("2") DECADE("3") DECADE("4")
				  DECADE("5") DECADE("6") DECADE("7") DECADE("8") DECADE("9");

void tchan_text_fill(struct tchan_text *text, char c, size_t count)
{
	size_t start = text->length;

	count = tchan_text_claim(text, count);
	if (count)
		memset(text->data + start, c, count);
}

static char *digit_pair(char *end, u32 below_100)
{
	memcpy(end - 2, &digit_pairs[(size_t)below_100 * 2], 2);
	return end - 2;
}

/* Splits all lanes of a word at once: into two of 4 digits, four of 2, and eight of 1. */
static inline char *eight_digits(char *end, u32 below_1e8)
{
	u64 lanes = below_1e8 / 10000 | (u64)(below_1e8 % 10000) << 32;
	u64 upper = (lanes * 10486 >> 20) & 0x0000007f0000007fULL;

	lanes = (lanes - 100 * upper) << 16 | upper;
	upper = (lanes * 103 >> 10) & 0x000f000f000f000fULL;
	lanes = (lanes - 10 * upper) << 8 | upper | EACH_BYTE('0');
	return memcpy(end - sizeof(lanes), &lanes, sizeof(lanes));
}

char *tchan_decimal_digits(char *end, u64 value)
{
	u32 small;

	for (; value >= 100000000; value /= 100000000)
		end = eight_digits(end, value % 100000000);
	for (small = value; small >= 100; small /= 100)
		end = digit_pair(end, small % 100);
	if (small >= 10)
		return digit_pair(end, small);
	*--end = (char)('0' + small);
	return end;
}

char *tchan_hex_or_octal_digits(char *end, u64 value, char type)
{
	const char *digits = type == 'X' ? upper_digits : lower_digits;
	unsigned int bits = type == 'o' ? 3 : 4;

	do {
		*--end = digits[value & ((1U << bits) - 1)];
		value >>= bits;
	} while (value);
	return end;
}

void tchan_text_number(struct tchan_text *text, u64 value, unsigned int width, char pad)
{
	char buffer[TCHAN_DIGITS_MAX], *end = buffer + sizeof(buffer);
	char *start = tchan_decimal_digits(end, value);

	if (width > sizeof(buffer)) {
		tchan_text_fill(text, pad, width - sizeof(buffer));
		width = sizeof(buffer);
	}
	while (start > end - width)
		*--start = pad;
	tchan_text_add(text, start, end - start);
}

void tchan_text_hex(struct tchan_text *text, u64 value)
{
	char buffer[TCHAN_DIGITS_MAX], *end = buffer + sizeof(buffer);
	const char *start = tchan_digits(end, value, 'x');

	tchan_text_string(text, "0x");
	tchan_text_add(text, start, end - start);
}

/* Like tchan_utf8_length(), and gives the code point. */
static size_t utf8_decode(const u8 *bytes, size_t room, u32 *point)
{
	static const u32 smallest[] = { [2] = 0x80, [3] = 0x800, [4] = 0x10000 };
	size_t length, i;

	if (!room)
		return 0;
	*point = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
		return 0;
	length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
	if (length > room)
		return 0;
	*point &= 0x7f >> length;
	for (i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*point = *point << 6 | (bytes[i] & 0x3f);
	}
	if (*point < smallest[length] || *point > 0x10ffff)
		return 0;
	return *point >= 0xd800 && *point <= 0xdfff ? 0 : length;
}

size_t tchan_utf8_length(const u8 *bytes, size_t room)
{
	u32 point;

	return utf8_decode(bytes, room, &point);
}

static bool is_control(u32 point)
{
	return point < 0x20 || (point >= 0x7f && point <= 0x9f) ||
	       point == 0x061c || point == 0x200e || point == 0x200f ||	/* direction marks */
	       (point >= 0x2028 && point <= 0x202e) ||	/* separators, embeddings, overrides */
	       (point >= 0x2066 && point <= 0x2069);	/* isolates */
}

static bool is_plain(u8 byte)
{
	return byte >= ' ' && byte <= '~';
}

static bool is_plain_word(const u8 *bytes)
{
	const u64 word = tchan_load(bytes, sizeof(word));

	/* The lowest byte outside ' '..'~' sets its top bit in one of these. */
	return !(((word - EACH_BYTE(' ')) | (word + EACH_BYTE(1))) & EACH_BYTE(0x80));
}

size_t tchan_plain_length(const void *data, size_t length)
{
	const u8 *bytes = data;
	size_t done = 0;

	if (length >= sizeof(u64)) {
		const size_t last = length - sizeof(u64);

		while (done < last && is_plain_word(bytes + done))
			done += sizeof(u64);
		if (done >= last && is_plain_word(bytes + last))
			return length;
	}
	while (done < length && is_plain(bytes[done]))
		done++;
	return done;
}

static void escape_byte(struct tchan_text *text, u8 byte)
{
	const char hex[] = { '\\', 'x', lower_digits[byte >> 4], lower_digits[byte & 0xf] };

	if (byte == '\n')
		tchan_text_string(text, "\\n");
	else if (byte == '\t')
		tchan_text_string(text, "\\t");
	else if (byte == '\r')
		tchan_text_string(text, "\\r");
	else
		tchan_text_add(text, hex, sizeof(hex));
}

/* Appends one character, or one byte's escape. Returns the bytes used. */
static size_t escape_character(struct tchan_text *text, const u8 *bytes, size_t room)
{
	u32 point;
	size_t length = utf8_decode(bytes, room, &point);

	/* The rest of a control character is invalid on its own, and is escaped in turn. */
	if (!length || is_control(point)) {
		escape_byte(text, bytes[0]);
		return 1;
	}
	tchan_text_add(text, bytes, length);
	return length;
}

void tchan_text_escaped(struct tchan_text *text, const void *bytes, size_t length)
{
	size_t done = 0;

	while (done < length) {
		size_t plain = tchan_plain_length(bytes + done, length - done);

		tchan_text_add(text, bytes + done, plain);
		done += plain;
		if (done < length)
			done += escape_character(text, bytes + done, length - done);
	}
}

void tchan_text_escaped_string(struct tchan_text *text, const char *string)
{
	size_t length = text->length, size = text->size;
	char *data = text->data;

	/* Names are short and plain: one pass beats measuring, scanning and copying. */
	while (is_plain(*string) && length < size)
		data[length++] = *string++;
	text->length = length;
	if (*string)
		tchan_text_escaped(text, string, strlen(string));
}
