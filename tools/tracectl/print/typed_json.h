/* SPDX-License-Identifier: GPL-2.0 */
/* The JSON of typed records. */
#ifndef TRACECTL_TYPED_JSON_H
#define TRACECTL_TYPED_JSON_H

#include "lib/image/fields.h"
#include "util/jsonl.h"

/* Returns the value of the key "type" for @event. */
const char *event_type_name(const struct tchan_event *event);

/* Returns a field's exact value as a number or a string, or NULL. The caller frees it. */
struct json_object *field_json(const struct tchan_field *field);

/* Sets the keys that @event has beyond those of a plain log. */
void typed_json_set(struct json_object *object, const struct tchan_event *event);

#endif /* TRACECTL_TYPED_JSON_H */
