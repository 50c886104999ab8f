/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's functions and macros that print formats call. */
#ifndef TRACECTL_FUNCTIONS_H
#define TRACECTL_FUNCTIONS_H

#include "nodes.h"

/* A call as it is written. @labels are its arguments in braces, and @operands the others. */
struct call {
	struct tchan_word name;
	const struct node *operands[MAX_OPERANDS];
	size_t nr_operands;
	const struct label *labels;
	size_t nr_labels;
};

/* Whether the first argument of the macro @name is a member's bare name, as in __get_str(). */
bool function_takes_member(struct tchan_word name);

/* Returns &unknown_node for a function that is not known, or has other arguments. */
const struct node *node_call(struct obstack *memory, const struct call *call);

#endif /* TRACECTL_FUNCTIONS_H */
