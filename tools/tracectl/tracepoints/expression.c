// SPDX-License-Identifier: GPL-2.0
#include "expression.h"

bool value_string(const struct value *value, struct tchan_word *string)
{
	static const char null[] = "(null)";

	if (value->kind == VALUE_NUMBER && !value->number) {
		*string = (struct tchan_word){ null, null + strlen(null) };
		return true;
	}
	if (value->kind != VALUE_REGION && value->kind != VALUE_POINTED)
		return false;
	string->start = (const char *)value->bytes;
	string->end = string->start + strnlen(string->start, value->length);
	return true;
}

static bool read_member(const struct node *node, const struct evaluation *evaluation,
			struct value *value)
{
	const struct tchan_member *member = &node->member;
	struct tchan_member_value read;

	if (!tchan_member_read(member, evaluation->payload, evaluation->size, &read))
		return false;
	if (node->operation == OP_MEMBER_LENGTH) {
		*value = value_of_number(read.length);
		return !read.cut;
	}
	*value = (struct value){ read.number, read.bytes, read.length, VALUE_REGION, read.cut };
	if (member->form == TCHAN_FORM_NUMBER)
		value->kind = VALUE_NUMBER;
	else if (member->kind == *TCHAN_MEMBER_SYMBOL)
		value->kind = VALUE_SYMBOL;
	else if (member->kind == *TCHAN_MEMBER_POINTED)
		value->kind = read.number || read.length ? VALUE_POINTED : VALUE_NUMBER;
	return true;
}

/* The address of a region is not known, so it has no number. */
static bool number_of(const struct node *node, struct evaluation *evaluation, u64 *number)
{
	struct value value;

	if (node->operation == OP_CONSTANT)
		value = node->constant;
	else if (!evaluate(node, evaluation, &value))
		return false;
	*number = value.number;
	return value.kind != VALUE_REGION;
}

static bool truth_of(const struct node *node, struct evaluation *evaluation, bool *truth)
{
	struct value value;

	if (!evaluate(node, evaluation, &value))
		return false;
	*truth = value.kind == VALUE_REGION || value.number;
	return true;
}

static bool convert(struct type type, struct value *value)
{
	if (type.size == sizeof(u64))
		return true;
	if (value->kind == VALUE_REGION)
		return false;
	*value = value_of_number(type_convert(type, value->number));
	return true;
}

static bool call(const struct node *node, struct evaluation *evaluation, struct value *value)
{
	struct value operands[MAX_OPERANDS] = {};

	for (size_t i = 0; i < MAX_OPERANDS && node->operands[i]; i++)
		if (!evaluate(node->operands[i], evaluation, &operands[i]))
			return false;
	*value = (struct value){};
	return node->function(node, operands, evaluation, value) && convert(node->type, value);
}

static bool load(const struct node *node, struct evaluation *evaluation, struct value *value)
{
	const struct type type = node->type;
	struct value pointer;

	if (!evaluate(node->operands[0], evaluation, &pointer) || !value_has(&pointer, type.size))
		return false;
	*value = value_of_number(tchan_load_integer(pointer.bytes, type.size, type.is_signed));
	return true;
}

static bool advance(const struct node *node, struct evaluation *evaluation, struct value *value)
{
	const size_t step = node->type.pointee_size;
	u64 count;

	if (!evaluate(node->operands[0], evaluation, value) || value->kind != VALUE_REGION ||
	    !number_of(node->operands[1], evaluation, &count) || count > value->length / step)
		return false;
	value->bytes += count * step;
	value->length -= count * step;
	return true;
}

static bool decide(const struct node *node, struct evaluation *evaluation, struct value *value)
{
	const bool needs_both = node->operation == OP_AND_THEN;
	bool truth;

	if (!truth_of(node->operands[0], evaluation, &truth))
		return false;
	if (node->operation == OP_CHOOSE)
		return evaluate(node->operands[truth ? 1 : 2], evaluation, value) &&
		       convert(node->type, value);
	if (truth == needs_both && !truth_of(node->operands[1], evaluation, &truth))
		return false;
	*value = value_of_number(truth);
	return true;
}

static bool divide(const struct node *node, u64 a, u64 b, u64 *result)
{
	const bool wants_quotient = node->operation == OP_DIVIDE;

	if (!b)
		return false;
	if (!node->type.is_signed)
		*result = wants_quotient ? a / b : a % b;
	else if ((s64)b == -1)	/* The processor would trap on the lowest number. */
		*result = wants_quotient ? -a : 0;
	else
		*result = wants_quotient ? (s64)a / (s64)b : (s64)a % (s64)b;
	return true;
}

static bool shift(const struct node *node, u64 a, u64 count, u64 *result)
{
	if (count >= 8U * node->type.size)
		return false;
	if (node->operation == OP_SHIFT_LEFT)
		*result = a << count;
	else
		*result = node->type.is_signed ? (u64)((s64)a >> count) : a >> count;
	return true;
}

static bool compare(const struct node *node, u64 a, u64 b)
{
	const bool less = node->operands[0]->type.is_signed ? (s64)a < (s64)b : a < b;

	switch (node->operation) {
	case OP_LESS:
		return less;
	case OP_LESS_OR_EQUAL:
		return less || a == b;
	case OP_MORE:
		return !less && a != b;
	case OP_MORE_OR_EQUAL:
		return !less;
	case OP_EQUAL:
		return a == b;
	default:
		return a != b;
	}
}

/* The operands have been converted to a common type, where C does that. */
static bool calculate(const struct node *node, u64 a, u64 b, u64 *result)
{
	switch (node->operation) {
	case OP_DIVIDE:
	case OP_REMAINDER:
		return divide(node, a, b, result);
	case OP_SHIFT_LEFT:
	case OP_SHIFT_RIGHT:
		return shift(node, a, b, result);
	case OP_MULTIPLY:
		*result = a * b;
		break;
	case OP_ADD:
		*result = a + b;
		break;
	case OP_SUBTRACT:
		*result = a - b;
		break;
	case OP_AND:
		*result = a & b;
		break;
	case OP_XOR:
		*result = a ^ b;
		break;
	case OP_OR:
		*result = a | b;
		break;
	default:
		*result = compare(node, a, b);
	}
	return true;
}

bool evaluate(const struct node *node, struct evaluation *evaluation, struct value *value)
{
	u64 a, b, result;

	switch (node->operation) {
	case OP_UNKNOWN:
		return false;
	case OP_CONSTANT:
		*value = node->constant;
		return true;
	case OP_MEMBER:
	case OP_MEMBER_LENGTH:
		return read_member(node, evaluation, value);
	case OP_CALL:
		return call(node, evaluation, value);
	case OP_CAST:
		return evaluate(node->operands[0], evaluation, value) && convert(node->type, value);
	case OP_LOAD:
		return load(node, evaluation, value);
	case OP_ADVANCE:
		return advance(node, evaluation, value);
	case OP_CHOOSE:
	case OP_AND_THEN:
	case OP_OR_ELSE:
		return decide(node, evaluation, value);
	default:
		if (!number_of(node->operands[0], evaluation, &a) ||
		    !number_of(node->operands[1], evaluation, &b) ||
		    !calculate(node, a, b, &result))
			return false;
		*value = value_of_number(type_convert(node->type, result));
		return true;
	}
}
