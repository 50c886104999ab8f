/* SPDX-License-Identifier: GPL-2.0 */
/* Has libtraceevent parse the arguments of a print format, and makes expressions of its trees. */
#ifndef TRACECTL_PARSE_H
#define TRACECTL_PARSE_H

#include "nodes.h"

#define MAX_ARGUMENTS	128

/**
 * struct definitions - what the names and types in a format mean
 * @members: those of the tracepoint
 * @nr_members: how many there are
 * @char_is_signed: in the kernel that defined it
 */
struct definitions {
	const struct tchan_member *members;
	size_t nr_members;
	bool char_is_signed;
};

/*
 * @source is C expressions with commas between them. Returns how many it has put into
 * @arguments, or -1 if it cannot be parsed. An argument that depends on the kernel's "jiffies",
 * and so on when it is printed, is NULL.
 */
int parse_arguments(struct obstack *memory, const struct definitions *definitions,
		    const char *source, const struct node *arguments[MAX_ARGUMENTS]);

#endif /* TRACECTL_PARSE_H */
