/* SPDX-License-Identifier: GPL-2.0 */
/*
 * JSON Lines. A setter reuses the member that @key already has, so one object
 * serves line after line with its keys in order. Keys must be constants.
 */
#ifndef TRACECTL_JSONL_H
#define TRACECTL_JSONL_H

#include <json_object.h>

#include "lib/text/platform.h"

struct json_object *jsonl_new(const char *type);

/* @object becomes the owner of @value. A @value of NULL is JSON's null. */
void jsonl_set(struct json_object *object, const char *key, struct json_object *value);

void jsonl_set_bytes(struct json_object *object, const char *key, const char *bytes, size_t size);
void jsonl_set_string(struct json_object *object, const char *key, const char *string);
/* Sets null if @string is NULL or empty. */
void jsonl_set_string_or_null(struct json_object *object, const char *key, const char *string);
void jsonl_set_number(struct json_object *object, const char *key, u64 number);
void jsonl_set_bool(struct json_object *object, const char *key, bool value);

/* Returns an array of the names of @mask's bits. A bit that has no name is a hex string. */
struct json_object *jsonl_groups(u64 mask, const char *const *groups);

/* @array becomes the owner of @value. */
void jsonl_append(struct json_object *array, struct json_object *value);

/* Outputs a line of valid UTF-8 that is safe on a terminal, whatever the strings hold. */
void jsonl_print(struct json_object *object);

/* Prints as jsonl_print() does, and then frees @object. */
void jsonl_print_last(struct json_object *object);

#endif /* TRACECTL_JSONL_H */
