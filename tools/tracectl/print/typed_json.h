/* SPDX-License-Identifier: GPL-2.0 */
/* The JSON of typed records. */
#ifndef TRACECTL_TYPED_JSON_H
#define TRACECTL_TYPED_JSON_H

#include "lib/image/fields.h"
#include "util/jsonl.h"

/* What "type" says. */
const char *event_type_name(const struct tchan_event *event);

/* A field's exact value: a number, a string, or NULL if it has none. The caller puts it. */
struct json_object *field_json(const struct tchan_field *field);

/* Sets the keys that @event has beyond those of a plain log. */
void typed_json_set(struct json_object *object, const struct tchan_event *event);

#endif /* TRACECTL_TYPED_JSON_H */
