/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The members of a tracepoint's entry: their descriptors, and their values in a record. No
 * offset, size or locator leads outside the record, whatever it holds. Any context.
 */
#ifndef _TCHAN_LIB_MEMBERS_H
#define _TCHAN_LIB_MEMBERS_H

#include "lib/text/word.h"

enum tchan_member_form {
	TCHAN_FORM_MALFORMED,	/* or of a kind that needs a newer reader */
	TCHAN_FORM_NUMBER,
	TCHAN_FORM_TEXT,
	TCHAN_FORM_ARRAY,
};

/**
 * struct tchan_member - a descriptor; its words point into the site's text
 * @name: as ftrace has it
 * @type: the C type
 * @offset: in the entry, which starts TCHAN_ENTRY_HEADER bytes before the payload
 * @size: at that offset; of a locator, this is the locator's own
 * @form: what its value is
 * @kind: the letter of a TCHAN_MEMBER_*
 * @element_size: 1, 2, 4 or 8. Text, and an array of an unknown type, are made of bytes.
 * @is_signed: of a number, or of the elements of an array
 * @is_located: a locator stands at @offset
 * @is_relative: that locator counts from the member's end
 */
struct tchan_member {
	struct tchan_word name;
	struct tchan_word type;
	u16 offset;
	u16 size;
	enum tchan_member_form form;
	char kind;
	u8 element_size;
	bool is_signed;
	bool is_located;
	bool is_relative;
};

/**
 * struct tchan_member_value - a member in one record
 * @number: a number, extended by its sign if it has one, or the hash of a pointer that
 *	text stands for
 * @bytes: of text or an array, within the payload
 * @length: their number. Text is not terminated, and has no NUL.
 * @cut: the record ends before the last of those that the locator names
 */
struct tchan_member_value {
	u64 number;
	const u8 *bytes;
	size_t length;
	bool cut;
};

/*
 * Parses the next descriptor at or after @cursor, which starts as a tracepoint site's text and
 * moves on. Returns false after the last member.
 */
bool tchan_member_next(const char **cursor, struct tchan_member *member);

#define tchan_for_each_member(member, site_text) \
	for (const char *__cursor = (site_text); tchan_member_next(&__cursor, member);)

/* Finds the member that has exactly this name. */
bool tchan_member_find(const char *site_text, struct tchan_word name, struct tchan_member *member);

/* Returns ftrace's "print fmt", or NULL if the site has none. */
const char *tchan_print_format(const char *site_text);

/* Returns false if @member is malformed, or is not in the @size bytes of @payload. */
bool tchan_member_read(const struct tchan_member *member, const u8 *payload, size_t size,
		       struct tchan_member_value *value);

/* Loads an integer of 1, 2, 4 or 8 bytes, and extends it to 64 bits. */
static inline u64 tchan_load_integer(const u8 *bytes, size_t size, bool is_signed)
{
	switch (size) {
	case sizeof(u8):
		return is_signed ? (u64)(s8)*bytes : *bytes;
	case sizeof(u16):
		return is_signed ? (u64)(s16)tchan_load(bytes, 2) : tchan_load(bytes, 2);
	case sizeof(u32):
		return is_signed ? (u64)(s32)tchan_load(bytes, 4) : tchan_load(bytes, 4);
	default:
		return tchan_load(bytes, sizeof(u64));
	}
}

#endif /* _TCHAN_LIB_MEMBERS_H */
