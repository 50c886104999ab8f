/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A condition is NAME OP VALUE, such as "duration>50ms". Readers and triggers test the same ones,
 * on a record's fields or on where it came from. Any context.
 */
#ifndef _TCHAN_LIB_CONDITION_H
#define _TCHAN_LIB_CONDITION_H

#include "lib/image/event.h"
#include "number.h"

/* A condition's value, read as a number. @cause says why it is not a number, or is NULL. */
struct tchan_operand_number {
	const char *cause;
	enum tchan_unit unit;
	struct tchan_number number;
};

/**
 * struct tchan_condition - a parsed condition, which points into its expression
 * @name: the field's
 * @text: the value, for a field that is text or has names
 * @outcomes: which outcomes of a comparison the operator accepts
 * @duration: the value, for a field that is a duration, where 1m is a minute
 * @quantity: the value, for any other field
 */
struct tchan_condition {
	struct tchan_word name;
	struct tchan_word text;
	unsigned int outcomes;
	struct tchan_operand_number duration;
	struct tchan_operand_number quantity;
};

/* Returns 0, or -EINVAL with the cause appended to @why. */
int tchan_condition_parse(const char *expression, struct tchan_condition *condition,
			  struct tchan_text *why);

/**
 * struct tchan_finding - what a condition makes of a record
 * @holds: the record has such a value
 * @found: it has something by that name
 * @settled: every record of the same site would give the same finding
 * @misfit: if its value cannot be compared with the condition's, what it is: "a size"; or NULL
 */
struct tchan_finding {
	bool holds;
	bool found;
	bool settled;
	const char *misfit;
};

/* @event is a record whose site is known. */
struct tchan_finding tchan_condition_test(const struct tchan_condition *condition,
					  const struct tchan_event *event);

#endif /* _TCHAN_LIB_CONDITION_H */
