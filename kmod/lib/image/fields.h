/* SPDX-License-Identifier: GPL-2.0 */
/* The name and the values of a record that is not a printk message. Any context. */
#ifndef _TCHAN_LIB_FIELDS_H
#define _TCHAN_LIB_FIELDS_H

#include "lib/text/word.h"
#include "event.h"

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
};

/**
 * struct tchan_field - one named value; its words may hold anything, and are not terminated
 * @kind: says which of the other members hold
 * @negative: the number is below 0
 * @cut: @string met the record limit
 * @name: valid as long as the site
 * @unit: the unit of a count, which may be empty; valid as long as the site
 * @string: valid as long as the event
 * @magnitude: the number without its sign
 * @total: of a TCHAN_VALUE_BYTES_OF, or what stands for 1 in a ratio; may be 0
 */
struct tchan_field {
	enum tchan_value_kind kind;
	bool negative;
	bool cut;
	struct tchan_word name;
	struct tchan_word unit;
	struct tchan_word string;
	u64 magnitude;
	u64 total;
};

/* A walk over an event's fields. Its members are private. */
struct tchan_fields {
	const char *descriptor;
	const struct tchan_arg *arg;
	unsigned int args_left;
	bool is_unsigned;
};

/*
 * Besides the fields that a call named, there are "duration" of a scope's end;
 * "total", "count" and "max" of a timer; "value" of a counter; and "length" of a
 * hex dump. A TCHAN_REASON() is a string named "reason". Other events have none.
 */
struct tchan_fields tchan_fields_of(const struct tchan_event *event);

/* False after the last. */
bool tchan_fields_next(struct tchan_fields *fields, struct tchan_field *field);

#define tchan_for_each_field(field, event)					\
	for (struct tchan_fields __fields = tchan_fields_of(event);		\
	     tchan_fields_next(&__fields, field);)

/* Finds a decision's reason: its first string named "reason". Returns its index, or -1. */
int tchan_event_reason(const struct tchan_event *event, struct tchan_field *reason);

/* Appends the value with its unit, unescaped. */
void tchan_field_text(const struct tchan_field *field, struct tchan_text *text);

/* The action or name, without descriptors; all of a log's or check's format. */
struct tchan_word tchan_site_name(const struct tchan_site_info *site);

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
};

#endif /* _TCHAN_LIB_FIELDS_H */
