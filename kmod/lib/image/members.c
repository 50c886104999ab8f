// SPDX-License-Identifier: GPL-2.0
#include "members.h"

#define LOCATOR_SIZE	sizeof(u32)
#define NUMBER_MAX	0xffff

static bool is_integer_size(size_t size)
{
	return size == 1 || size == 2 || size == 4 || size == 8;
}

static bool take_prefix(struct tchan_word *word, const char *prefix)
{
	const size_t length = strlen(prefix);

	if (tchan_word_length(*word) < length || memcmp(word->start, prefix, length))
		return false;
	word->start += length;
	return true;
}

/* Takes a decimal number, and the character that must follow it. */
static bool take_number(struct tchan_word *word, char after, u16 *number)
{
	const char *at = word->start;
	u32 value = 0;

	for (; at < word->end && tchan_is_digit(*at) && value <= NUMBER_MAX; at++)
		value = 10 * value + (*at - '0');
	if (at == word->start || at == word->end || *at != after || value > NUMBER_MAX)
		return false;
	word->start = at + 1;
	*number = value;
	return true;
}

/* The type of a fixed array ends in the number of its elements. */
static void size_fixed_elements(struct tchan_member *member)
{
	struct tchan_word rest = { member->type.end, member->type.end };
	u16 count;

	while (rest.start > member->type.start && rest.start[-1] != '[')
		rest.start--;
	if (take_number(&rest, ']', &count) && count && !(member->size % count) &&
	    is_integer_size(member->size / count))
		member->element_size = member->size / count;
	else
		member->is_signed = false;
}

/* Of a dynamic array, ftrace gives only the name of the elements' type. */
static void size_dynamic_elements(struct tchan_member *member)
{
	static const struct {
		const char *name;
		u8 size;
		bool is_signed;
	} types[] = {
		{ "u16[", 2, false }, { "u32[", 4, false }, { "u64[", 8, false },
		{ "s16[", 2, true }, { "s32[", 4, true }, { "s64[", 8, true },
		{ "uint16_t[", 2, false }, { "uint32_t[", 4, false }, { "uint64_t[", 8, false },
		{ "unsigned short[", 2, false }, { "short[", 2, true },
		{ "unsigned int[", 4, false }, { "int[", 4, true },
		{ "unsigned long[", 8, false }, { "long[", 8, true }, { "cpumask_t", 8, false },
	};
	struct tchan_word type = member->type;
	size_t i;

	if (!take_prefix(&type, "__data_loc "))
		take_prefix(&type, "__rel_loc ");
	take_prefix(&type, "__");
	for (i = 0; i < ARRAY_SIZE(types); i++) {
		if (take_prefix(&type, types[i].name)) {
			member->element_size = types[i].size;
			member->is_signed = types[i].is_signed;
			return;
		}
	}
}

static bool is_kind(const struct tchan_member *member, const char *kinds)
{
	return strchr(kinds, member->kind);
}

static enum tchan_member_form classify(struct tchan_member *member)
{
	struct tchan_word type = member->type;

	member->is_signed = is_kind(member, TCHAN_MEMBER_SIGNED TCHAN_MEMBER_SIGNED_ARRAY);
	if (is_kind(member, TCHAN_MEMBER_SIGNED TCHAN_MEMBER_UNSIGNED TCHAN_MEMBER_POINTER)) {
		if (is_integer_size(member->size))
			return TCHAN_FORM_NUMBER;
		/* It is a structure, of which only the bytes are known. */
		member->is_signed = false;
		return TCHAN_FORM_ARRAY;
	}
	if (is_kind(member, TCHAN_MEMBER_CHARS))
		return TCHAN_FORM_TEXT;
	if (is_kind(member, TCHAN_MEMBER_ARRAY TCHAN_MEMBER_SIGNED_ARRAY)) {
		size_fixed_elements(member);
		return TCHAN_FORM_ARRAY;
	}
	if (is_kind(member, TCHAN_MEMBER_SYMBOL TCHAN_MEMBER_POINTED)) {
		member->is_located = true;
		return member->size == sizeof(u64) ? TCHAN_FORM_TEXT : TCHAN_FORM_MALFORMED;
	}

	member->is_located = member->size;
	member->is_relative = take_prefix(&type, "__rel_loc");
	if (is_kind(member, TCHAN_MEMBER_STRING) && member->size == LOCATOR_SIZE)
		return TCHAN_FORM_TEXT;
	if (!is_kind(member, TCHAN_MEMBER_BYTES) || (member->size && member->size != LOCATOR_SIZE))
		return TCHAN_FORM_MALFORMED;
	size_dynamic_elements(member);
	return TCHAN_FORM_ARRAY;
}

bool tchan_member_next(const char **cursor, struct tchan_member *member)
{
	const char *start = strchr(*cursor, *TCHAN_FIELD_START), *unit;
	struct tchan_word rest;

	if (!start || !start[1] || start[1] == *TCHAN_MEMBER_FORMAT)
		return false;
	rest.start = start + 2;
	rest.end = strchrnul(rest.start, *TCHAN_FIELD_START);
	*cursor = rest.end;
	*member = (struct tchan_member){
		.name = rest,
		.type = { rest.end, rest.end },
		.kind = start[1],
		.element_size = 1,
	};

	unit = memchr(rest.start, *TCHAN_FIELD_UNIT, tchan_word_length(rest));
	if (!unit)
		return true;
	member->name.end = unit;
	rest.start = unit + 1;
	if (take_number(&rest, ' ', &member->offset) && take_number(&rest, ' ', &member->size) &&
	    member->offset >= TCHAN_ENTRY_HEADER) {
		member->type = rest;
		member->form = classify(member);
	}
	return true;
}

bool tchan_member_find(const char *site_text, struct tchan_word name, struct tchan_member *member)
{
	const size_t length = tchan_word_length(name);

	tchan_for_each_member(member, site_text) {
		if (tchan_word_length(member->name) == length &&
		    !memcmp(member->name.start, name.start, length))
			return true;
	}
	return false;
}

const char *tchan_print_format(const char *site_text)
{
	static const char mark[] = TCHAN_FIELD_START TCHAN_MEMBER_FORMAT;
	const char *found = strstr(site_text, mark);

	return found ? found + strlen(mark) : NULL;
}

/* Points @value at what the locator at @at names, as far as that is in the payload. */
static bool follow_locator(const struct tchan_member *member, const u8 *payload, size_t size,
			   size_t at, struct tchan_member_value *value)
{
	size_t start = tchan_load(payload + at, sizeof(u16));
	const size_t length = tchan_load(payload + at + sizeof(u16), sizeof(u16));

	if (member->size > LOCATOR_SIZE)
		value->number = tchan_load(payload + at + LOCATOR_SIZE, sizeof(u32));
	value->length = 0;
	if (!length)
		return true;
	if (member->is_relative)
		start += member->offset + member->size;
	if (start < TCHAN_ENTRY_HEADER)
		return false;
	start = tchan_min(start - TCHAN_ENTRY_HEADER, size);
	value->bytes = payload + start;
	value->length = tchan_min(length, size - start);
	value->cut = value->length < length;
	return true;
}

bool tchan_member_read(const struct tchan_member *member, const u8 *payload, size_t size,
		       struct tchan_member_value *value)
{
	const size_t at = member->offset - TCHAN_ENTRY_HEADER;
	const u8 *nul;

	if (member->form == TCHAN_FORM_MALFORMED || at + member->size > size)
		return false;
	*value = (struct tchan_member_value){
		.bytes = payload + at,
		.length = member->size ? member->size : size - at,
	};
	if (member->form == TCHAN_FORM_NUMBER) {
		value->number = tchan_load_integer(value->bytes, member->size, member->is_signed);
		return true;
	}
	if (member->is_located && !follow_locator(member, payload, size, at, value))
		return false;

	nul = member->form == TCHAN_FORM_TEXT ? memchr(value->bytes, 0, value->length) : NULL;
	if (nul) {
		value->length = nul - value->bytes;
		value->cut = false;
	}
	return true;
}
