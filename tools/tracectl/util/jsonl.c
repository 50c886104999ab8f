// SPDX-License-Identifier: GPL-2.0
/* Builds JSON objects with json-c, and prints each as one line that is safe on a terminal. */
#include <stdio.h>

#include "lib/text/text.h"
#include "jsonl.h"
#include "message.h"
#include "output.h"

#define ASCII_DEL	0x7f
#define REPLACEMENT	"\xef\xbf\xbd"

struct json_object *jsonl_new(const char *type)
{
	struct json_object *object = need(json_object_new_object());

	jsonl_set_string(object, "type", type);
	return object;
}

void jsonl_set(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add_ex(object, key, value, JSON_C_OBJECT_KEY_IS_CONSTANT))
		fail("out of memory");
}

void jsonl_set_bytes(struct json_object *object, const char *key, const char *bytes, size_t size)
{
	/* json-c before 0.17 leaks the buffer of a string that is set to "". */
	if (!size || !json_object_set_string_len(json_object_object_get(object, key), bytes,
						 (int)size))
		jsonl_set(object, key, need(json_object_new_string_len(bytes, (int)size)));
}

void jsonl_set_string(struct json_object *object, const char *key, const char *string)
{
	jsonl_set_bytes(object, key, string, strlen(string));
}

void jsonl_set_string_or_null(struct json_object *object, const char *key, const char *string)
{
	if (string && *string)
		jsonl_set_string(object, key, string);
	else
		jsonl_set(object, key, NULL);
}

void jsonl_set_number(struct json_object *object, const char *key, u64 number)
{
	if (!json_object_set_uint64(json_object_object_get(object, key), number))
		jsonl_set(object, key, need(json_object_new_uint64(number)));
}

void jsonl_set_bool(struct json_object *object, const char *key, bool value)
{
	jsonl_set(object, key, need(json_object_new_boolean(value)));
}

void jsonl_append(struct json_object *array, struct json_object *value)
{
	if (json_object_array_add(array, need(value)))
		fail("out of memory");
}

struct json_object *jsonl_groups(u64 mask, const char *const *groups)
{
	struct json_object *array = need(json_object_new_array());

	for (; mask; mask &= mask - 1) {
		int bit = __builtin_ctzll(mask);
		char hex[sizeof("0x8000000000000000")];

		if (!groups[bit])
			snprintf(hex, sizeof(hex), "%#llx", BIT_ULL(bit));
		jsonl_append(array, json_object_new_string(groups[bit] ?: hex));
	}
	return array;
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
 * json-c copies the bytes from DEL upwards as they are. Such bytes occur only inside strings,
 * so they can be escaped or replaced here, in the finished line.
 */
void jsonl_print(struct json_object *object)
{
	size_t size, at = 0;
	const u8 *line = need((void *)json_object_to_json_string_length(object,
					JSON_C_TO_STRING_NOSLASHESCAPE, &size));

	while (at < size) {
		size_t start = at;

		while (at < size && line[at] < ASCII_DEL)
			at++;
		output_write(line + start, at - start);
		if (at < size)
			at += print_character(line + at, size - at);
	}
	output_write("\n", 1);
}

void jsonl_print_last(struct json_object *object)
{
	jsonl_print(object);
	json_object_put(object);
}
