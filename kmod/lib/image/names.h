/* SPDX-License-Identifier: GPL-2.0 */
/* The names of an enum's or of flags' values, from a field's descriptor. Any context. */
#ifndef _TCHAN_LIB_NAMES_H
#define _TCHAN_LIB_NAMES_H

#include "lib/text/word.h"

/* Returns the name of @value, which is empty if @table has none. */
struct tchan_word tchan_enum_name(struct tchan_word table, u64 value);

/*
 * Takes the bits of the next row that applies out of @bits, and the rows up to there out of @table.
 * Returns that row's name, or an empty word after the last.
 */
struct tchan_word tchan_flags_next(struct tchan_word *table, u64 *bits);

/* Appends the names of @bits with a '|' between them, and in hex the bits that have none. */
void tchan_text_flags(struct tchan_text *text, struct tchan_word table, u64 bits);

/* Finds the value whose name is @name in any case. */
bool tchan_name_value(struct tchan_word table, struct tchan_word name, u64 *value);

#endif /* _TCHAN_LIB_NAMES_H */
