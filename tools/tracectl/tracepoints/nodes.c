// SPDX-License-Identifier: GPL-2.0
#include "nodes.h"

/* No argument of a stock kernel's formats comes near this. */
#define MAX_COST	1000

const struct node unknown_node = { .operation = OP_UNKNOWN, .cost = 1 };

const struct node *node_add(struct obstack *memory, struct node node)
{
	bool is_constant = node.operands[0] && node.operation != OP_CALL;
	struct value value;

	node.cost = 1;
	for (size_t i = 0; i < MAX_OPERANDS && node.operands[i]; i++) {
		node.cost += node.operands[i]->cost;
		is_constant &= node.operands[i]->operation == OP_CONSTANT;
	}
	if (node.cost > MAX_COST || !node.type.size)
		return &unknown_node;
	if (is_constant && evaluate(&node, NULL, &value))
		node = (struct node){ OP_CONSTANT, node.type, .cost = 1, .constant = value };
	return obstack_copy(memory, &node, sizeof(node));
}

const struct node *node_number(struct obstack *memory, struct type type, u64 number)
{
	return node_add(memory, (struct node){ OP_CONSTANT, type,
					       .constant.number = type_convert(type, number) });
}

const struct node *node_size(struct obstack *memory, size_t size)
{
	return size ? node_number(memory, (struct type)TYPE_ULONG, size) : &unknown_node;
}

const struct node *node_string(struct obstack *memory, const char *string)
{
	return node_add(memory, (struct node){ OP_CONSTANT, TYPE_BYTES,
		.constant = value_of_region(string, strlen(string) + 1) });
}

/* An array whose elements are of an unknown size reads as bytes, but must not be indexed so. */
static bool has_known_elements(const struct tchan_member *member)
{
	const char *bracket = memrchr(member->type.start, '[', tchan_word_length(member->type));

	return member->element_size > 1 || member->form == TCHAN_FORM_TEXT ||
	       (bracket && member->size && strtoul(bracket + 1, NULL, 10) == member->size);
}

const struct node *node_member(struct obstack *memory, const struct tchan_member *member,
			       bool char_is_signed)
{
	struct node node = { OP_MEMBER, .member = *member };
	struct type element = { .is_signed = member->is_signed };

	if (member->kind == *TCHAN_MEMBER_SYMBOL || member->kind == *TCHAN_MEMBER_POINTED ||
	    (member->form == TCHAN_FORM_NUMBER && member->size == sizeof(u64) &&
	     memchr(member->type.start, '*', tchan_word_length(member->type)))) {
		node.type = type_pointer_to((struct type){});
	} else if (member->form == TCHAN_FORM_NUMBER) {
		node.type = (struct type){ .size = member->size, .is_signed = member->is_signed };
	} else if (member->form != TCHAN_FORM_MALFORMED) {
		element.size = has_known_elements(member) ? member->element_size : 0;
		element.is_signed |= member->form == TCHAN_FORM_TEXT && char_is_signed;
		node.type = type_pointer_to(element);
		/* A format may look at the bytes behind a NUL. */
		node.member.form = TCHAN_FORM_ARRAY;
	}
	return node_add(memory, node);
}

const struct node *node_address(struct obstack *memory, const struct node *member)
{
	struct node node = *member;

	if (node.operation == OP_LOAD)
		return node.operands[0];
	if (node.operation != OP_MEMBER || node.member.is_located)
		return &unknown_node;
	node.type = type_pointer_to(node.type);
	node.member.form = TCHAN_FORM_ARRAY;
	return node_add(memory, node);
}

const struct node *node_length(struct obstack *memory, const struct node *member)
{
	if (member->operation != OP_MEMBER)
		return &unknown_node;
	return node_add(memory, (struct node){ OP_MEMBER_LENGTH, TYPE_UNSIGNED,
					       .member = member->member });
}

const struct node *node_cast(struct obstack *memory, struct type type, const struct node *operand)
{
	if (!memcmp(&type, &operand->type, sizeof(type)))
		return operand;
	return node_add(memory, (struct node){ OP_CAST, type, .operands = { operand } });
}

const struct node *node_load(struct obstack *memory, const struct node *pointer)
{
	const struct type type = {
		.size = pointer->type.pointee_size,
		.is_signed = pointer->type.is_signed,
	};

	return node_add(memory, (struct node){ OP_LOAD, type, .operands = { pointer } });
}

const struct node *node_binary(struct obstack *memory, enum operation operation,
			       const struct node *left, const struct node *right)
{
	const bool is_comparison = operation >= OP_LESS;
	struct node node = { operation, TYPE_INT, .operands = { left, right } };
	struct type common = type_common(left->type, right->type);

	if (operation == OP_AND_THEN || operation == OP_OR_ELSE)
		return node_add(memory, node);
	if (!left->type.size || !right->type.size)
		return &unknown_node;
	if (operation == OP_ADD && left->type.pointee_size && !right->type.is_pointer) {
		node.operation = OP_ADVANCE;
		node.type = left->type;
		return node_add(memory, node);
	}
	/* Any other sum with a pointer would be one with its hash. */
	if (!is_comparison && (left->type.is_pointer || right->type.is_pointer))
		return &unknown_node;

	if (operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT)
		common = type_promoted(left->type);
	else
		node.operands[1] = node_cast(memory, common, right);
	node.operands[0] = node_cast(memory, common, left);
	if (!is_comparison)
		node.type = common;
	return node_add(memory, node);
}

const struct node *node_choice(struct obstack *memory, const struct node *condition,
			       const struct node *yes, const struct node *no)
{
	struct node node = { OP_CHOOSE, .operands = { condition, yes, no } };

	if (yes->type.is_pointer || no->type.is_pointer)
		node.type = yes->type.is_pointer ? yes->type : no->type;
	else if (yes->type.size && no->type.size)
		node.type = type_common(yes->type, no->type);
	return node_add(memory, node);
}
