/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The arguments of a print format, as trees that are evaluated by C's rules. A pointer into the
 * record carries its bounds. Whatever C leaves undefined, or only the kernel could know, makes
 * an evaluation fail.
 */
#ifndef TRACECTL_EXPRESSION_H
#define TRACECTL_EXPRESSION_H

#include "lib/image/members.h"
#include "types.h"

#define MAX_OPERANDS	3

enum value_kind {
	VALUE_NUMBER,	/* also a pointer to what the record lacks, of which it is the hash */
	VALUE_REGION,	/* a pointer to @bytes */
	VALUE_SYMBOL,	/* a pointer's hash, and in @bytes what %pS printed for it */
	VALUE_POINTED,	/* a pointer's hash, and in @bytes the string that it pointed to */
};

/* @cut says that the record ends before the region does. */
struct value {
	u64 number;
	const u8 *bytes;
	u32 length;
	u8 kind;
	bool cut;
};

enum operation {
	OP_UNKNOWN,
	OP_CONSTANT,
	OP_MEMBER,
	OP_MEMBER_LENGTH,
	OP_CALL,
	OP_CAST,
	OP_LOAD,
	OP_ADVANCE,	/* a pointer plus an integer */
	OP_CHOOSE,
	OP_AND_THEN,
	OP_OR_ELSE,
	OP_MULTIPLY,
	OP_DIVIDE,
	OP_REMAINDER,
	OP_ADD,
	OP_SUBTRACT,
	OP_AND,
	OP_XOR,
	OP_OR,
	OP_SHIFT_LEFT,
	OP_SHIFT_RIGHT,
	OP_LESS,
	OP_LESS_OR_EQUAL,
	OP_MORE,
	OP_MORE_OR_EQUAL,
	OP_EQUAL,
	OP_UNEQUAL,
};

/* A row of the table of __print_flags() or __print_symbolic(). */
struct label {
	u64 number;
	const char *name;
	bool is_known;
};

/**
 * struct evaluation - what expressions are evaluated on
 * @payload: the record's
 * @size: its size
 * @pid: the task that wrote it
 * @in_interrupt: it was written in an interrupt of any kind
 * @hz: that of the kernel that wrote it, or 0 if that is not known
 * @scratch: takes the text that functions return
 */
struct evaluation {
	const u8 *payload;
	size_t size;
	u32 pid;
	bool in_interrupt;
	unsigned int hz;
	struct tchan_text scratch;
};

struct node;

typedef bool function_t(const struct node *call, const struct value *operands,
			struct evaluation *evaluation, struct value *result);

/**
 * struct node - an expression
 * @operation: says which of the other members hold
 * @type: that of its value
 * @cost: how many nodes an evaluation can visit, which also bounds its depth
 * @operands: as many as @operation takes, and then NULL
 * @constant: the value of an OP_CONSTANT
 * @member: that of an OP_MEMBER or OP_MEMBER_LENGTH
 * @function: that of an OP_CALL
 * @labels: the table that the function takes, if it takes one
 * @nr_labels: its rows
 */
struct node {
	enum operation operation;
	struct type type;
	unsigned int cost;
	const struct node *operands[MAX_OPERANDS];
	union {
		struct value constant;
		struct tchan_member member;
		struct {
			function_t *function;
			const struct label *labels;
			size_t nr_labels;
		};
	};
};

bool evaluate(const struct node *node, struct evaluation *evaluation, struct value *value);

/* Gives the string that @value points to, without its NUL. Returns false if it is not known. */
bool value_string(const struct value *value, struct tchan_word *string);

/* Whether @value points to at least @length bytes. */
static inline bool value_has(const struct value *value, u64 length)
{
	return value->kind == VALUE_REGION && length <= value->length;
}

static inline struct value value_of_number(u64 number)
{
	return (struct value){ .number = number };
}

static inline struct value value_of_region(const void *bytes, size_t length)
{
	return (struct value){ .bytes = bytes, .length = length, .kind = VALUE_REGION };
}

/* Makes the text that was added to the scratch buffer since @start the result. */
static inline bool return_text(const struct evaluation *evaluation, size_t start,
			       struct value *result)
{
	const struct tchan_text *scratch = &evaluation->scratch;

	*result = value_of_region(scratch->data + start, scratch->length - start);
	result->cut = scratch->cut;
	return true;
}

#endif /* TRACECTL_EXPRESSION_H */
