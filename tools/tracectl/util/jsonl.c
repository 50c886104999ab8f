// SPDX-License-Identifier: GPL-2.0
/* Writes JSON with yajl, and prints each object as one line that is safe on a terminal. */
#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "lib/text/text.h"
#include "jsonl.h"
#include "output.h"

#define REPLACEMENT	"\xef\xbf\xbd"

static yajl_gen generator;
static struct buffer line;

static noinline void append_piece(const char *piece, size_t size)
{
	buffer_append(&line, piece, size);
	/* Each escape is a piece of its own. yajl has capitals in \u001b, and tracectl has none. */
	if (size == strlen("\\u001b") && *piece == '\\')
		line.data[line.length - 1] = tolower(piece[size - 1]);
}

/* Most pieces are one character of punctuation, which is not worth a further call. */
static void take_piece(void *unused, const char *piece, size_t size)
{
	if (size == 1 && line.length < line.size)
		line.data[line.length++] = *piece;
	else
		append_piece(piece, size);
}

static void check(yajl_gen_status status)
{
	if (status != yajl_gen_status_ok)
		fail("cannot write JSON: yajl reports error %d", status);
}

void jsonl_begin_value(void)
{
	if (!generator) {
		generator = need(yajl_gen_alloc(NULL));
		yajl_gen_config(generator, yajl_gen_print_callback, take_piece, NULL);
	}
	yajl_gen_reset(generator, NULL);
	line.length = 0;
}

char *jsonl_take_value(void)
{
	return need(strndup((const char *)line.data, line.length));
}

void jsonl_begin(const char *type)
{
	jsonl_begin_value();
	jsonl_open_object(NULL);
	jsonl_string("type", type);
}

static void write_key(const char *key)
{
	if (key)
		check(yajl_gen_string(generator, (const u8 *)key, strlen(key)));
}

void jsonl_open_object(const char *key)
{
	write_key(key);
	check(yajl_gen_map_open(generator));
}

void jsonl_close_object(void)
{
	check(yajl_gen_map_close(generator));
}

void jsonl_open_array(const char *key)
{
	write_key(key);
	check(yajl_gen_array_open(generator));
}

void jsonl_close_array(void)
{
	check(yajl_gen_array_close(generator));
}

void jsonl_bytes(const char *key, const char *bytes, size_t size)
{
	write_key(key);
	check(yajl_gen_string(generator, (const u8 *)bytes, size));
}

void jsonl_string(const char *key, const char *string)
{
	jsonl_bytes(key, string, strlen(string));
}

void jsonl_string_or_null(const char *key, const char *string)
{
	if (string && *string)
		jsonl_string(key, string);
	else
		jsonl_null(key);
}

void jsonl_literal(const char *key, const char *json, size_t size)
{
	write_key(key);
	check(yajl_gen_number(generator, json, size));
}

/* yajl's own integers are signed, and go through sprintf(). */
static void write_integer(const char *key, bool negative, u64 magnitude)
{
	char room[TCHAN_DIGITS_MAX], *end = room + sizeof(room);
	char *start = tchan_decimal_digits(end, magnitude);

	if (negative)
		*--start = '-';
	jsonl_literal(key, start, end - start);
}

void jsonl_number(const char *key, u64 number)
{
	write_integer(key, false, number);
}

void jsonl_signed(const char *key, s64 number)
{
	write_integer(key, number < 0, number < 0 ? -(u64)number : (u64)number);
}

void jsonl_bool(const char *key, bool value)
{
	write_key(key);
	check(yajl_gen_bool(generator, value));
}

void jsonl_null(const char *key)
{
	write_key(key);
	check(yajl_gen_null(generator));
}

void jsonl_groups(const char *key, u64 mask, const char *const *groups)
{
	jsonl_open_array(key);
	for (; mask; mask &= mask - 1) {
		int bit = __builtin_ctzll(mask);
		char hex[sizeof("0x8000000000000000")];

		if (!groups[bit])
			snprintf(hex, sizeof(hex), "%#llx", BIT_ULL(bit));
		jsonl_string(NULL, groups[bit] ?: hex);
	}
	jsonl_close_array();
}

size_t jsonl_mark(void)
{
	return line.length;
}

size_t jsonl_begin_draft(void)
{
	jsonl_begin_value();
	jsonl_open_object(NULL);
	jsonl_null("");
	return jsonl_mark();
}

void jsonl_keep(size_t mark, struct buffer *members)
{
	members->length = 0;
	buffer_append(members, line.data + mark, line.length - mark);
}

/* yajl need not know: it is in the same state after each member, and each starts with a comma. */
void jsonl_repeat(const struct buffer *members)
{
	buffer_append(&line, members->data, members->length);
}

/* Whether text output would escape this character. All that it escapes lie below U+10000. */
static bool is_control(const u8 *character, size_t length)
{
	char room[16];
	struct tchan_text text = TCHAN_TEXT(room);

	tchan_text_escaped(&text, character, length);
	return text.length != length;
}

/* Outputs the character at @bytes, which is DEL or not ASCII. Returns the bytes taken. */
static size_t print_character(const u8 *bytes, size_t room)
{
	size_t length = tchan_utf8_length(bytes, room);
	char escape[sizeof("\\u0000")];
	u16 point;

	if (!length) {
		output_write(REPLACEMENT, strlen(REPLACEMENT));
		return 1;
	}
	if (length == 4 || !is_control(bytes, length)) {
		output_write(bytes, length);
		return length;
	}
	point = bytes[0] & 0xff >> length;
	for (size_t i = 1; i < length; i++)
		point = point << 6 | (bytes[i] & 0x3f);
	output_write(escape, snprintf(escape, sizeof(escape), "\\u%04x", point));
	return length;
}

/*
 * yajl copies the bytes from DEL upwards as they are. Such bytes occur only inside strings,
 * so they can be escaped or replaced here, in the finished line.
 */
void jsonl_end(void)
{
	size_t at = 0;

	jsonl_close_object();
	while (at < line.length) {
		const size_t plain = tchan_plain_length(line.data + at, line.length - at);

		output_write(line.data + at, plain);
		at += plain;
		if (at < line.length)
			at += print_character(line.data + at, line.length - at);
	}
	output_write("\n", 1);
}
