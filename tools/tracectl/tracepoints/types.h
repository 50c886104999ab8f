/* SPDX-License-Identifier: GPL-2.0 */
/* The C types of a print format's expressions, as a 64-bit kernel has them. */
#ifndef TRACECTL_TYPES_H
#define TRACECTL_TYPES_H

#include "lib/text/word.h"

/**
 * struct type - an integer or a pointer
 * @size: in bytes. It is 0 if the type is not known, and so is then any value of it.
 * @is_signed: of the integer, or of those that the pointer points to
 * @is_bool: a conversion to it gives 0 or 1
 * @is_pointer: an array is one too
 * @is_rectangle: it points to a struct drm_rect, the only structure whose members are known
 * @pointee_size: of the integers that it points to, or 0 if it points to anything else
 */
struct type {
	u8 size;
	bool is_signed;
	bool is_bool;
	bool is_pointer;
	bool is_rectangle;
	u8 pointee_size;
};

#define TYPE_INT	{ .size = 4, .is_signed = true }
#define TYPE_UNSIGNED	{ .size = 4 }
#define TYPE_LONG	{ .size = 8, .is_signed = true }
#define TYPE_ULONG	{ .size = 8 }
#define TYPE_BYTES	{ .size = 8, .is_pointer = true, .pointee_size = 1 }

static inline struct type type_pointer_to(struct type pointee)
{
	return (struct type){
		.size = sizeof(u64),
		.is_signed = pointee.is_signed,
		.is_pointer = true,
		.is_rectangle = pointee.is_rectangle && !pointee.is_pointer,
		.pointee_size = pointee.is_pointer ? 0 : pointee.size,
	};
}

/* Gives the bits of @number that @type keeps, extended to 64 by its sign. */
static inline u64 type_convert(struct type type, u64 number)
{
	const unsigned int unused = 64 - 8 * type.size;

	if (type.is_bool)
		return !!number;
	if (!type.size || !unused)
		return number;
	return type.is_signed ? (u64)((s64)(number << unused) >> unused) :
				number << unused >> unused;
}

/* C's integer promotion. */
struct type type_promoted(struct type type);

/* C's usual arithmetic conversions. A pointer counts as an unsigned long. */
struct type type_common(struct type a, struct type b);

/* Whether a type's name can start with @word. */
bool type_starts_with(struct tchan_word word);

/* Returns the type that @words name, such as "unsigned" "long". There is no '*' among them. */
struct type type_named(const struct tchan_word *words, size_t count, bool char_is_signed);

/* Whether @word is exactly @name. */
static inline bool is_word(struct tchan_word word, const char *name)
{
	const size_t length = tchan_word_length(word);

	return !strncmp(name, word.start, length) && !name[length];
}

static inline bool same_word(struct tchan_word a, struct tchan_word b)
{
	return tchan_word_length(a) == tchan_word_length(b) &&
	       !memcmp(a.start, b.start, tchan_word_length(a));
}

#endif /* TRACECTL_TYPES_H */
