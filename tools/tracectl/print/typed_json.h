/* SPDX-License-Identifier: GPL-2.0 */
/* The JSON of typed records. */
#ifndef TRACECTL_TYPED_JSON_H
#define TRACECTL_TYPED_JSON_H

#include "lib/image/fields.h"
#include "util/jsonl.h"

/* Returns the value of the key "type" for @event. */
const char *event_type_name(const struct tchan_event *event);

/* A quotient of 64-bit numbers that ends at all, ends within this many decimals. */
#define MAX_DECIMALS	64

struct field_number {
	char text[sizeof("-18446744073709551615.") + MAX_DECIMALS];
};

/*
 * Returns a field's exact value as text, which is in @room unless the field is a string. Its
 * start is NULL if the field has no value, or is an array.
 */
struct tchan_word field_exact(const struct tchan_field *field, struct field_number *room);

/* Writes the members that @event has beyond those of a plain log. */
void typed_json_write(const struct tchan_event *event);

#endif /* TRACECTL_TYPED_JSON_H */
