// SPDX-License-Identifier: GPL-2.0
/* Gives the JSON keys of typed records: events, decisions, scopes, timers and the like. */
#include <stdio.h>

#include "lib/image/names.h"
#include "lib/text/quantity.h"
#include "tracepoints/tracepoints.h"
#include "util/map.h"
#include "util/message.h"
#include "typed_json.h"

/* A quotient that does not end gets this many digits, which is more than a double holds. */
#define SIGNIFICANT_DECIMALS	20

/* A field under its @key, which is unique in its record. */
struct member {
	char *key;
	struct tchan_field field;
	const struct member *next;
};

static void format_ratio(const struct tchan_field *field, char *number)
{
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
}

struct tchan_word field_exact(const struct tchan_field *field, struct field_number *room)
{
	struct tchan_text text = TCHAN_TEXT(room->text);

	switch (field->kind) {
	case TCHAN_VALUE_UNKNOWN:
	case TCHAN_VALUE_ARRAY:
		return (struct tchan_word){};
	case TCHAN_VALUE_STRING:
		return field->string;
	case TCHAN_VALUE_RATIO:
		if (!field->total)
			return (struct tchan_word){};
		format_ratio(field, room->text);
		return (struct tchan_word){ room->text, strchr(room->text, '\0') };
	default:
		if (field->negative)
			tchan_text_char(&text, '-');
		tchan_text_number(&text, field->magnitude, 0, ' ');
		return (struct tchan_word){ text.data, text.data + text.length };
	}
}

static void write_word(const char *key, struct tchan_word word)
{
	jsonl_bytes(key, word.start, tchan_word_length(word));
}

static void write_array(const char *key, const struct tchan_field *array)
{
	jsonl_open_array(key);
	for (size_t i = 0; i < tchan_field_elements(array); i++) {
		const struct tchan_field element = tchan_field_element(array, i);

		if (element.negative)
			jsonl_signed(NULL, (s64)-element.magnitude);
		else
			jsonl_number(NULL, element.magnitude);
	}
	jsonl_close_array();
}

static void write_value(const char *key, const struct tchan_field *field)
{
	struct field_number room;
	const struct tchan_word value = field_exact(field, &room);

	if (field->kind == TCHAN_VALUE_ARRAY)
		write_array(key, field);
	else if (!value.start)
		jsonl_null(key);
	else if (field->kind == TCHAN_VALUE_STRING)
		write_word(key, value);
	else
		jsonl_literal(key, value.start, tchan_word_length(value));
}

static void write_unit(const char *key, const struct tchan_field *field)
{
	static const char *const units[] = {
		[TCHAN_VALUE_BYTES] = "bytes",
		[TCHAN_VALUE_BYTES_OF] = "bytes",
		[TCHAN_VALUE_PERCENT] = "percent",
		[TCHAN_VALUE_DURATION] = "ns",
		[TCHAN_VALUE_RATIO] = "ratio",
		[TCHAN_VALUE_HEX] = "hex",
		[TCHAN_VALUE_ERRNO] = "errno",
		[TCHAN_VALUE_ENUM] = "enum",
		[TCHAN_VALUE_FLAGS] = "flags",
		[TCHAN_VALUE_ARRAY] = NULL,
	};

	if (field->kind == TCHAN_VALUE_COUNT && !tchan_word_empty(field->unit))
		write_word(key, field->unit);
	else if (units[field->kind])
		jsonl_string(key, units[field->kind]);
}

static void write_total(const char *key, const struct tchan_field *field)
{
	if (field->kind == TCHAN_VALUE_BYTES_OF || field->kind == TCHAN_VALUE_RATIO)
		jsonl_number(key, field->total);
}

static bool has_names(const struct tchan_field *field)
{
	return field->kind == TCHAN_VALUE_ENUM || field->kind == TCHAN_VALUE_FLAGS;
}

static void write_names(const char *key, const struct tchan_field *field)
{
	struct tchan_word table = field->unit, name;
	u64 bits = tchan_field_bits(field);

	if (field->kind == TCHAN_VALUE_ENUM) {
		name = tchan_enum_name(table, bits);
		if (tchan_word_empty(name))
			jsonl_null(key);
		else
			write_word(key, name);
	} else if (field->kind == TCHAN_VALUE_FLAGS) {
		jsonl_open_array(key);
		for (name = tchan_flags_next(&table, &bits); !tchan_word_empty(name);
		     name = tchan_flags_next(&table, &bits))
			write_word(NULL, name);
		jsonl_close_array();
	}
}

static int compare_members(const void *a, const void *b)
{
	return strcmp(((const struct member *)a)->key, ((const struct member *)b)->key);
}

static void release_member(void *member)
{
	free(((struct member *)member)->key);
}

static const struct map_type member_map = {
	.item_size = sizeof(struct member),
	.compare = compare_members,
	.release = release_member,
};

/* A name that is taken gets "#" and the field's position, so that no value is lost. */
static struct member *add_member(struct map *members, const struct tchan_field *field, int position)
{
	struct member member = {
		.key = need(strndup(field->name.start, tchan_word_length(field->name))),
		.field = *field,
	};

	while (map_find(members, &member_map, &member)) {
		char *taken = member.key;

		if (asprintf(&member.key, "%s#%d", taken, position) < 0)
			fail("out of memory");
		free(taken);
	}
	return map_add(members, &member_map, &member);
}

static void write_object(const char *key, const struct member *member,
			 void (*write)(const char *key, const struct tchan_field *field))
{
	jsonl_open_object(key);
	for (; member; member = member->next)
		write(member->key, &member->field);
	jsonl_close_object();
}

static void write_objects(const struct member *first)
{
	write_object("fields", first, write_value);
	write_object("units", first, write_unit);
	write_object("totals", first, write_total);
	while (first && !has_names(&first->field))
		first = first->next;
	if (first)
		write_object("names", first, write_names);
}

/* Most scopes have no fields, and the three empty objects are then always the same. */
static void write_empty_objects(void)
{
	static struct buffer empty;
	const size_t mark = jsonl_mark();

	if (empty.length) {
		jsonl_repeat(&empty);
		return;
	}
	write_objects(NULL);
	jsonl_keep(mark, &empty);
}

/* Writes "fields", "units", "totals" and any "names". A decision's reason is not among them. */
static void write_fields(const struct tchan_event *event)
{
	struct member head = {}, *last = &head;
	struct map members = {};
	struct tchan_field field;
	const int reason = tchan_event_reason(event, &field);
	int index = 0;

	tchan_for_each_field(&field, event) {
		struct member *member;

		if (index++ == reason)
			continue;
		member = add_member(&members, &field, index);
		last->next = member;
		last = member;
	}
	if (head.next)
		write_objects(head.next);
	else
		write_empty_objects();
	map_clear(&members, &member_map);
}

/* As write_fields(), but with the members that were parsed once for all records of the site. */
static void write_members(const struct tchan_event *event)
{
	size_t count;
	const struct tchan_member *members = tracepoint_members(event, &count);
	struct tchan_field field;

	if (!members) {
		write_fields(event);
		return;
	}
	jsonl_open_object("fields");
	for (size_t i = 0; i < count; i++) {
		tchan_field_of_member(&members[i], &event->args[TCHAN_TRACEPOINT_ENTRY], &field);
		write_value(members[i].name.start, &field);
	}
	jsonl_close_object();
	jsonl_open_object("units");
	for (size_t i = 0; i < count; i++)
		if (members[i].kind == *TCHAN_MEMBER_POINTER)
			jsonl_string(members[i].name.start, "hex");
	jsonl_close_object();
	write_object("totals", NULL, write_total);
}

static void write_hex(const char *key, const struct tchan_arg *blob)
{
	const size_t length = tchan_blob_length(blob);
	char *hex = need(malloc(2 * length + 1));

	memset(hex, '0', 2 * length);
	for (size_t i = 0; i < length; i++)
		tchan_digits(hex + 2 * (i + 1), blob->bytes[i], 'x');
	jsonl_bytes(key, hex, 2 * length);
	free(hex);
}

static void write_of_type(const struct tchan_event *event)
{
	const struct tchan_arg *args = event->args;
	struct tchan_field reason;

	switch (event->site->def->type) {
	case TCHAN_SITE_CHECK:
		jsonl_bytes("condition", (const char *)args[TCHAN_CHECK_CONDITION].bytes,
			    tchan_blob_length(&args[TCHAN_CHECK_CONDITION]));
		break;
	case TCHAN_SITE_DECISION:
		if (tchan_event_reason(event, &reason) < 0)
			jsonl_null("reason");
		else
			write_value("reason", &reason);
		fallthrough;
	case TCHAN_SITE_EVENT:
		write_fields(event);
		break;
	case TCHAN_SITE_TRACEPOINT:
		write_members(event);
		break;
	case TCHAN_SITE_BEGIN:
		jsonl_number("start_ns", args[TCHAN_SCOPE_START_NS].value);
		write_fields(event);
		break;
	case TCHAN_SITE_END:
		jsonl_number("start_ns", args[TCHAN_SCOPE_START_NS].value);
		jsonl_number("duration_ns", args[TCHAN_SCOPE_DURATION_NS].value);
		break;
	case TCHAN_SITE_TIMER:
		jsonl_number("total_ns", args[TCHAN_TIMER_TOTAL_NS].value);
		jsonl_number("count", args[TCHAN_TIMER_COUNT].value);
		jsonl_number("max_ns", args[TCHAN_TIMER_MAX_NS].value);
		break;
	case TCHAN_SITE_COUNTER:
		jsonl_signed("value", (s64)args[TCHAN_COUNTER_VALUE].value);
		break;
	case TCHAN_SITE_HEXDUMP:
		jsonl_number("length", args[TCHAN_HEXDUMP_LENGTH].value);
		write_hex("data", &args[TCHAN_HEXDUMP_DATA]);
		break;
	}
}

void typed_json_write(const struct tchan_event *event)
{
	const unsigned int type = event->site ? event->site->def->type : TCHAN_SITE_LOG;

	if (type > TCHAN_SITE_CHECK && tchan_site_type_name(type))
		write_word(type == TCHAN_SITE_DECISION ? "action" : "name",
			   tchan_site_name(event->site));
	if (type != TCHAN_SITE_LOG)
		write_of_type(event);
	if (event->has_about) {
		jsonl_open_object("about");
		jsonl_number("pid", event->about_pid);
		jsonl_string("comm", event->about_comm);
		jsonl_close_object();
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
