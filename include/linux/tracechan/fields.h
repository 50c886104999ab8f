/* SPDX-License-Identifier: GPL-2.0 */
/* Records with named, typed values. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_FIELDS_H
#define _LINUX_TRACECHAN_FIELDS_H

#include <linux/tracechan/site.h>

/*
 * A field is its descriptor, its tables and its arguments, in parentheses. Names and units are
 * literals.
 */
#define __TCHAN_FIELD(kind, name, ...)	(TCHAN_FIELD_START kind name, (), ##__VA_ARGS__)
#define __TCHAN_NAMED_FIELD(kind, name, table, value) \
	(TCHAN_FIELD_START kind name, ({ table, ARRAY_SIZE(table) },), value)

/* A bare cast would take a pointer too, and put a raw address in the image. */
#define __TCHAN_S64(value)		((__force s64)((value) | 0))
#define __TCHAN_U64(value)		((__force u64)((value) | 0))

/* Not sizeof(), which takes no bit-field. */
#define __TCHAN_WIDTH_MASK(value)						\
	_Generic((value), signed char : 0xffULL, short : 0xffffULL,		\
		 default : __TCHAN_TYPE(value) ? ~0ULL : 0xffffffffULL)

/**
 * TCHAN_REASON() - why a decision was taken
 * @reason: a literal. For one that is not, use TCHAN_STRING("reason", ...).
 */
#define TCHAN_REASON(reason)		__TCHAN_FIELD(TCHAN_FIELD_REASON, reason)

/**
 * TCHAN_COUNT() - a number of things: "free: 12 pages"
 * @name: the field's name
 * @value: a signed integer
 * @unit: what is counted, or ""
 */
#define TCHAN_COUNT(name, value, unit) \
	__TCHAN_FIELD(TCHAN_FIELD_COUNT, name TCHAN_FIELD_UNIT unit, __TCHAN_S64(value))

/**
 * TCHAN_BYTES() - a size: "used: 3.0 MiB"
 * @name: the field's name
 * @bytes: the size
 */
#define TCHAN_BYTES(name, bytes)	__TCHAN_FIELD(TCHAN_FIELD_BYTES, name, __TCHAN_U64(bytes))

/**
 * TCHAN_BYTES_OF() - a size and its share of a total: "used: 3.0 MiB (75.00%)"
 * @name: the field's name
 * @bytes: the size
 * @total: what it is a part of
 */
#define TCHAN_BYTES_OF(name, bytes, total) \
	__TCHAN_FIELD(TCHAN_FIELD_BYTES_OF, name, __TCHAN_U64(bytes), __TCHAN_U64(total))

/**
 * TCHAN_PERCENT() - a percentage: "load: 80%"
 * @name: the field's name
 * @percent: a signed integer
 */
#define TCHAN_PERCENT(name, percent) \
	__TCHAN_FIELD(TCHAN_FIELD_PERCENT, name, __TCHAN_S64(percent))

/**
 * TCHAN_DURATION() - a length of time: "idle: 1.500 ms"
 * @name: the field's name
 * @ns: nanoseconds, or a ktime_t
 */
#define TCHAN_DURATION(name, ns)	__TCHAN_FIELD(TCHAN_FIELD_DURATION, name, __TCHAN_S64(ns))

/**
 * TCHAN_RATIO() - a fixed-point number: "gain: 1.500"
 * @name: the field's name
 * @value: a signed integer
 * @one: the value that stands for 1, such as 1024
 */
#define TCHAN_RATIO(name, value, one) \
	__TCHAN_FIELD(TCHAN_FIELD_RATIO, name, __TCHAN_S64(value), __TCHAN_U64(one))

/**
 * TCHAN_STRING() - text: "queue: rx0"
 * @name: the field's name
 * @string: copied, as by %s
 */
#define TCHAN_STRING(name, string) \
	__TCHAN_FIELD(TCHAN_FIELD_STRING, name, __tchan_string(string))

/**
 * TCHAN_HEX() - flags, or a register: "status: 0x8001"
 * @name: the field's name
 * @value: an integer, which is not sign-extended
 */
#define TCHAN_HEX(name, value) \
	__TCHAN_FIELD(TCHAN_FIELD_HEX, name, (__TCHAN_U64(value) & __TCHAN_WIDTH_MASK(value)))

/**
 * TCHAN_ERRNO() - an error: "result: -ENOMEM"
 * @name: the field's name
 * @err: a negative errno, or 0
 */
#define TCHAN_ERRNO(name, err)		__TCHAN_FIELD(TCHAN_FIELD_ERRNO, name, __TCHAN_S64(err))

/**
 * struct tchan_name - a row of the table for TCHAN_ENUM() or TCHAN_FLAGS()
 * @value: a value of the enum, or one or more bits
 * @name: what readers show for it
 *
 * A table is an array of these in static storage. It is copied into the image with each site that
 * uses it, so records keep their names after the driver has gone.
 */
struct tchan_name {
	s64 value;
	const char *name;
};

/**
 * TCHAN_NAME() - a row that names a constant as the source does
 * @constant: an enumerator or a macro
 */
#define TCHAN_NAME(constant)		{ (__force s64)(constant), #constant }

/**
 * TCHAN_ENUM() - one of several named values: "state: LINK_UP"
 * @name: the field's name
 * @value: an integer. One that @table lacks is shown as a number.
 * @table: an array of struct tchan_name
 */
#define TCHAN_ENUM(name, value, table) \
	__TCHAN_NAMED_FIELD(TCHAN_FIELD_ENUM, name, table, __TCHAN_S64(value))

/**
 * TCHAN_FLAGS() - a set of named bits: "features: CSUM|TSO"
 * @name: the field's name
 * @value: an integer, which is not sign-extended. Bits that @table lacks are shown in hex.
 * @table: an array of struct tchan_name. A row counts if all its bits are set, and no earlier row
 *	has taken any of them.
 */
#define TCHAN_FLAGS(name, value, table)					\
	__TCHAN_NAMED_FIELD(TCHAN_FIELD_FLAGS, name, table,		\
			    (__TCHAN_U64(value) & __TCHAN_WIDTH_MASK(value)))

static __always_inline const char *__tchan_string(const char *string)
{
	return string;
}

/* f a f b ..., for up to 13 fields. The padding has no descriptor, table or argument. */
#define __TCHAN_FIELDS(f, ...)								\
	__TCHAN_13(f, ##__VA_ARGS__, ("", ()), ("", ()), ("", ()), ("", ()), ("", ()),	\
		   ("", ()), ("", ()), ("", ()), ("", ()), ("", ()), ("", ()), ("", ()), \
		   ("", ()), ("", ()), ())
#define __TCHAN_13(x, a, b, c, d, e, f, g, h, i, j, k, l, m, excess, ...) \
	x a x b x c x d x e x f x g x h x i x j x k x l x m x##_EXCESS excess

#define __TCHAN_DESCRIPTOR(descriptor, ...)		descriptor
#define __TCHAN_TABLE(descriptor, table, ...)		__TCHAN_UNWRAP table
#define __TCHAN_ARGUMENTS(descriptor, table, ...)	, ##__VA_ARGS__
#define __TCHAN_DESCRIPTOR_EXCESS(descriptor, ...)
#define __TCHAN_TABLE_EXCESS(descriptor, ...)
#define __TCHAN_ARGUMENTS_EXCESS(descriptor, ...) \
	+ BUILD_BUG_ON_ZERO(sizeof(descriptor) > 1)	/* more than 12 values and a reason */

/* @hidden is in parentheses: a comma before each argument that comes ahead of the fields. */
#define __tchan_put_fields(type, flags, mask, level, hidden, name, ...)			\
do {											\
	static const struct __tchan_table __tchan_tables[] = {				\
		__TCHAN_FIELDS(__TCHAN_TABLE, ##__VA_ARGS__) {}				\
	};										\
											\
	__tchan_record(type, flags, mask, level,					\
		       ARRAY_SIZE(__tchan_tables) > 1 ? __tchan_tables : NULL,		\
		       "" name __TCHAN_FIELDS(__TCHAN_DESCRIPTOR, ##__VA_ARGS__),	\
		       __tchan_mask, __tchan_level __TCHAN_UNWRAP hidden		\
		       __TCHAN_FIELDS(__TCHAN_ARGUMENTS, ##__VA_ARGS__));		\
} while (0)

/**
 * tchan_decision() - record why a heuristic acted
 * @chan: the channel
 * @mask: the heuristic's group
 * @level: the record's level
 * @action: a literal that says what it did
 * @...: a TCHAN_REASON() if there is one, and up to 12 values that it went by
 */
#define tchan_decision(chan, mask, level, action, ...)					\
	__tchan_gated(chan, mask, level,						\
		      __tchan_put_fields(TCHAN_SITE_DECISION, 0, mask, level, (), action, \
					 ##__VA_ARGS__))

/**
 * tchan_event() - record something that happened, with values that readers can filter on
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @name: a literal
 * @...: up to 12 values
 */
#define tchan_event(chan, mask, level, name, ...)					\
	__tchan_gated(chan, mask, level,						\
		      __tchan_put_fields(TCHAN_SITE_EVENT, 0, mask, level, (), name,	\
					 ##__VA_ARGS__))

/**
 * tchan_event_saved_stack() - tchan_event() with a stack
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @stack: from tchan_stack_save(), or TCHAN_STACK_NONE
 * @name: a literal
 * @...: up to 12 values
 */
#define tchan_event_saved_stack(chan, mask, level, stack, name, ...)			\
	__tchan_gated(chan, mask, level,						\
		      __tchan_put_fields(TCHAN_SITE_EVENT, TCHAN_SITE_STACK, mask, level, \
					 (, (u32)(stack)), name, ##__VA_ARGS__))

/**
 * tchan_counter() - record a value that changes over time
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @name: a literal
 * @value: a signed integer
 */
#define tchan_counter(chan, mask, level, name, value)					\
	__tchan_gated(chan, mask, level,						\
		      __tchan_put(TCHAN_SITE_COUNTER, 0, mask, level, "" name, __TCHAN_S64(value)))

#endif /* _LINUX_TRACECHAN_FIELDS_H */
