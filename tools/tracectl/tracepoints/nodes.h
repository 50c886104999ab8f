/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Builds expressions. Each gets its type by C's rules, and a constant one is replaced by its
 * value. None of this fails: what makes no sense, or costs too much, becomes &unknown_node.
 */
#ifndef TRACECTL_NODES_H
#define TRACECTL_NODES_H

#include <obstack.h>

#include "util/message.h"
#include "expression.h"

extern const struct node unknown_node;

/* Adds a copy of @node, whose operation, type and operands are set. */
const struct node *node_add(struct obstack *memory, struct node node);

const struct node *node_number(struct obstack *memory, struct type type, u64 number);

/* What sizeof gives. A @size of 0 is not known. */
const struct node *node_size(struct obstack *memory, size_t size);

/* @string is terminated, and lasts as long as @memory. */
const struct node *node_string(struct obstack *memory, const char *string);

/* REC->member. An array, fixed or dynamic, gives a pointer to its start. */
const struct node *node_member(struct obstack *memory, const struct tchan_member *member,
			       bool char_is_signed);

/* These two take what node_member() has returned. The length is in bytes. */
const struct node *node_address(struct obstack *memory, const struct node *member);
const struct node *node_length(struct obstack *memory, const struct node *member);

const struct node *node_cast(struct obstack *memory, struct type type, const struct node *operand);
const struct node *node_load(struct obstack *memory, const struct node *pointer);
const struct node *node_binary(struct obstack *memory, enum operation operation,
			       const struct node *left, const struct node *right);
const struct node *node_choice(struct obstack *memory, const struct node *condition,
			       const struct node *yes, const struct node *no);

#endif /* TRACECTL_NODES_H */
