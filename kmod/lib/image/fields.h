/* SPDX-License-Identifier: GPL-2.0 */
/* The name and the values of a record that is not a printk message. Any context. */
#ifndef _TCHAN_LIB_FIELDS_H
#define _TCHAN_LIB_FIELDS_H

#include "event.h"
#include "members.h"

enum tchan_value_kind {
	TCHAN_VALUE_UNKNOWN,	/* its descriptor is malformed, or its argument does not fit */
	TCHAN_VALUE_COUNT,
	TCHAN_VALUE_BYTES,
	TCHAN_VALUE_BYTES_OF,
	TCHAN_VALUE_PERCENT,
	TCHAN_VALUE_DURATION,
	TCHAN_VALUE_RATIO,
	TCHAN_VALUE_STRING,
	TCHAN_VALUE_HEX,
	TCHAN_VALUE_ERRNO,
	TCHAN_VALUE_ENUM,
	TCHAN_VALUE_FLAGS,
	TCHAN_VALUE_ARRAY,	/* of integers; only a tracepoint has one */
};

/**
 * struct tchan_field - one named value; its words may hold anything, and are not terminated
 * @kind: says which of the other members hold
 * @negative: the number is below 0
 * @cut: @string met the record limit
 * @is_signed: the elements of an array are signed
 * @element_size: their size
 * @name: valid as long as the site
 * @unit: the unit of a count, or the table of an enum or of flags, as for names.h. It may be
 *	empty, and is valid as long as the site.
 * @string: a string, or the bytes of an array; valid as long as the event
 * @magnitude: the number without its sign
 * @total: of a TCHAN_VALUE_BYTES_OF, or what stands for 1 in a ratio; may be 0
 */
struct tchan_field {
	enum tchan_value_kind kind;
	bool negative;
	bool cut;
	bool is_signed;
	u8 element_size;
	struct tchan_word name;
	struct tchan_word unit;
	struct tchan_word string;
	u64 magnitude;
	u64 total;
};

/* A number with its sign, in 64 bits. */
static inline u64 tchan_field_bits(const struct tchan_field *field)
{
	return field->negative ? -field->magnitude : field->magnitude;
}

/* A walk over an event's fields. Its members are private. */
struct tchan_fields {
	const char *descriptor;
	const struct tchan_arg *arg;
	unsigned int args_left;
	bool is_unsigned;
	bool are_members;
};

/*
 * Besides the fields that a call named, there are "duration" of a scope's end;
 * "total", "count" and "max" of a timer; "value" of a counter; and "length" of a
 * hex dump. A TCHAN_REASON() is a string named "reason". A tracepoint's fields
 * are its members. Other events have none.
 */
struct tchan_fields tchan_fields_of(const struct tchan_event *event);

/* False after the last. */
bool tchan_fields_next(struct tchan_fields *fields, struct tchan_field *field);

#define tchan_for_each_field(field, event)					\
	for (struct tchan_fields __fields = tchan_fields_of(event);		\
	     tchan_fields_next(&__fields, field);)

/* Returns the first field called @name, or an empty field if there is none. */
static inline struct tchan_field tchan_event_field(const struct tchan_event *event,
						   const char *name)
{
	struct tchan_field field;

	tchan_for_each_field(&field, event)
		if (tchan_word_is(field.name, name))
			return field;
	return (struct tchan_field){ .string = { name, name } };
}

/* Finds a decision's reason: its first string named "reason". Returns its index, or -1. */
int tchan_event_reason(const struct tchan_event *event, struct tchan_field *reason);

/* Sets @field to the value of @member in @entry, which is a tracepoint's only argument. */
void tchan_field_of_member(const struct tchan_member *member, const struct tchan_arg *entry,
			   struct tchan_field *field);

static inline size_t tchan_field_elements(const struct tchan_field *array)
{
	return tchan_word_length(array->string) / array->element_size;
}

/* Returns an element of an array, as a count. */
struct tchan_field tchan_field_element(const struct tchan_field *array, size_t index);

/* Appends the value with its unit, unescaped. */
void tchan_field_text(const struct tchan_field *field, struct tchan_text *text);

/* The action or name, without descriptors; all of a log's or check's format. */
struct tchan_word tchan_site_name(const struct tchan_site_info *site);

static inline bool tchan_event_is_named(const struct tchan_event *event, const char *name)
{
	return event->site && tchan_word_is(tchan_site_name(event->site), name);
}

/* "log", "decision" and so on, or NULL for a type that needs a newer reader. */
const char *tchan_site_type_name(unsigned int type);

static inline bool tchan_event_is(const struct tchan_event *event, enum tchan_site_type type)
{
	return event->site && event->site->def->type == type;
}

/* Indices into the @args of an event of that type. tchan_site_parse() vouches for them. */
enum {
	TCHAN_SCOPE_START_NS = 0,
	TCHAN_SCOPE_DURATION_NS = 1,	/* only at the end */
	TCHAN_TIMER_TOTAL_NS = 0,
	TCHAN_TIMER_COUNT = 1,
	TCHAN_TIMER_MAX_NS = 2,
	TCHAN_COUNTER_VALUE = 0,
	TCHAN_CHECK_CONDITION = 0,	/* a blob */
	TCHAN_HEXDUMP_LENGTH = 0,
	TCHAN_HEXDUMP_DATA = 1,		/* a blob */
	TCHAN_TRACEPOINT_ENTRY = 0,	/* a blob, which lacks the entry's header */
};

#endif /* _TCHAN_LIB_FIELDS_H */
