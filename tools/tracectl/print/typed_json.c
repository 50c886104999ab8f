// SPDX-License-Identifier: GPL-2.0
/* Gives the JSON keys of typed records: events, decisions, scopes, timers and the like. */
#include <stdio.h>

#include "lib/text/quantity.h"
#include "util/message.h"
#include "typed_json.h"

/* A quotient of 64-bit numbers that ends at all, ends within this many decimals. */
#define MAX_DECIMALS		64
/* A quotient that does not end gets this many digits, which is more than a double holds. */
#define SIGNIFICANT_DECIMALS	20

static struct json_object *ratio_json(const struct tchan_field *field)
{
	char number[sizeof("-18446744073709551615.") + MAX_DECIMALS];
	char *decimals = number + sprintf(number, "%s%llu.", field->negative ? "-" : "",
					  field->magnitude / field->total);
	u64 rest = field->magnitude % field->total;
	size_t count = 0;

	do {
		decimals[count++] = '0' + tchan_next_decimal(&rest, field->total);
	} while (rest && count < MAX_DECIMALS);
	decimals[count] = '\0';
	if (rest)
		decimals[strspn(decimals, "0") + SIGNIFICANT_DECIMALS] = '\0';
	return need(json_object_new_double_s(strtod(number, NULL), number));
}

static struct json_object *word_json(struct tchan_word word)
{
	return need(json_object_new_string_len(word.start, (int)tchan_word_length(word)));
}

struct json_object *field_json(const struct tchan_field *field)
{
	switch (field->kind) {
	case TCHAN_VALUE_UNKNOWN:
		return NULL;
	case TCHAN_VALUE_STRING:
		return word_json(field->string);
	case TCHAN_VALUE_RATIO:
		return field->total ? ratio_json(field) : NULL;
	default:
		return need(field->negative ? json_object_new_int64((s64)-field->magnitude) :
					      json_object_new_uint64(field->magnitude));
	}
}

/* Returns the field's unit, or NULL if it has none. */
static struct json_object *unit_json(const struct tchan_field *field)
{
	static const char *const units[] = {
		[TCHAN_VALUE_BYTES] = "bytes",
		[TCHAN_VALUE_BYTES_OF] = "bytes",
		[TCHAN_VALUE_PERCENT] = "percent",
		[TCHAN_VALUE_DURATION] = "ns",
		[TCHAN_VALUE_RATIO] = "ratio",
		[TCHAN_VALUE_HEX] = "hex",
		[TCHAN_VALUE_ERRNO] = "errno",
	};

	if (field->kind == TCHAN_VALUE_COUNT && !tchan_word_empty(field->unit))
		return word_json(field->unit);
	return units[field->kind] ? need(json_object_new_string(units[field->kind])) : NULL;
}

/* A name that is taken gets "#" and the field's position, so that no value is lost. */
static char *new_key(struct json_object *values, struct tchan_word name, int position)
{
	char *key = need(strndup(name.start, tchan_word_length(name)));

	while (json_object_object_get_ex(values, key, NULL)) {
		char *taken = key;

		if (asprintf(&key, "%s#%d", taken, position) < 0)
			fail("out of memory");
		free(taken);
	}
	return key;
}

/* Unlike jsonl_set(), it copies @key. */
static void add_member(struct json_object *object, const char *key, struct json_object *value)
{
	if (json_object_object_add(object, key, value))
		fail("out of memory");
}

static struct json_object *add_object(struct json_object *parent, const char *key)
{
	struct json_object *object = need(json_object_new_object());

	jsonl_set(parent, key, object);
	return object;
}

/* Sets "fields", "units" and "totals". A decision's reason is not among them. */
static void set_fields(struct json_object *object, const struct tchan_event *event)
{
	struct json_object *values = add_object(object, "fields");
	struct json_object *units = add_object(object, "units");
	struct json_object *totals = add_object(object, "totals");
	struct tchan_field field;
	const int reason = tchan_event_reason(event, &field);
	int index = 0;

	tchan_for_each_field(&field, event) {
		struct json_object *unit;
		char *key;

		if (index++ == reason)
			continue;
		key = new_key(values, field.name, index);
		add_member(values, key, field_json(&field));
		unit = unit_json(&field);
		if (unit)
			add_member(units, key, unit);
		if (field.kind == TCHAN_VALUE_BYTES_OF || field.kind == TCHAN_VALUE_RATIO)
			add_member(totals, key, need(json_object_new_uint64(field.total)));
		free(key);
	}
}

static void set_hex(struct json_object *object, const char *key, const struct tchan_arg *blob)
{
	const size_t length = tchan_blob_length(blob);
	char *hex = need(malloc(2 * length + 1));

	memset(hex, '0', 2 * length);
	for (size_t i = 0; i < length; i++)
		tchan_digits(hex + 2 * (i + 1), blob->bytes[i], 'x');
	jsonl_set_bytes(object, key, hex, 2 * length);
	free(hex);
}

static void set_of_type(struct json_object *object, const struct tchan_event *event)
{
	const struct tchan_arg *args = event->args;
	struct tchan_field reason;

	switch (event->site->def->type) {
	case TCHAN_SITE_CHECK:
		jsonl_set_bytes(object, "condition",
				(const char *)args[TCHAN_CHECK_CONDITION].bytes,
				tchan_blob_length(&args[TCHAN_CHECK_CONDITION]));
		break;
	case TCHAN_SITE_DECISION:
		jsonl_set(object, "reason",
			  tchan_event_reason(event, &reason) < 0 ? NULL : field_json(&reason));
		fallthrough;
	case TCHAN_SITE_EVENT:
		set_fields(object, event);
		break;
	case TCHAN_SITE_BEGIN:
		jsonl_set_number(object, "start_ns", args[TCHAN_SCOPE_START_NS].value);
		set_fields(object, event);
		break;
	case TCHAN_SITE_END:
		jsonl_set_number(object, "start_ns", args[TCHAN_SCOPE_START_NS].value);
		jsonl_set_number(object, "duration_ns", args[TCHAN_SCOPE_DURATION_NS].value);
		break;
	case TCHAN_SITE_TIMER:
		jsonl_set_number(object, "total_ns", args[TCHAN_TIMER_TOTAL_NS].value);
		jsonl_set_number(object, "count", args[TCHAN_TIMER_COUNT].value);
		jsonl_set_number(object, "max_ns", args[TCHAN_TIMER_MAX_NS].value);
		break;
	case TCHAN_SITE_COUNTER:
		jsonl_set(object, "value",
			  need(json_object_new_int64((s64)args[TCHAN_COUNTER_VALUE].value)));
		break;
	case TCHAN_SITE_HEXDUMP:
		jsonl_set_number(object, "length", args[TCHAN_HEXDUMP_LENGTH].value);
		set_hex(object, "data", &args[TCHAN_HEXDUMP_DATA]);
		break;
	}
}

void typed_json_set(struct json_object *object, const struct tchan_event *event)
{
	const unsigned int type = event->site ? event->site->def->type : TCHAN_SITE_LOG;

	if (type > TCHAN_SITE_CHECK && tchan_site_type_name(type))
		jsonl_set(object, type == TCHAN_SITE_DECISION ? "action" : "name",
			  word_json(tchan_site_name(event->site)));
	if (type != TCHAN_SITE_LOG)
		set_of_type(object, event);
	if (event->has_about) {
		struct json_object *about = add_object(object, "about");

		jsonl_set_number(about, "pid", event->about_pid);
		jsonl_set_string(about, "comm", event->about_comm);
	}
}

const char *event_type_name(const struct tchan_event *event)
{
	switch (event->type) {
	case TCHAN_EVENT_LOST:
		return "lost";
	case TCHAN_EVENT_FROZEN:
		return event->count == TCHAN_THAWED ? "thawed" : "frozen";
	case TCHAN_EVENT_EVICTED:
		return "evicted";
	case TCHAN_EVENT_DAMAGE:
		return "damage";
	default:
		return (event->site ? tchan_site_type_name(event->site->def->type) : NULL) ?: "log";
	}
}
