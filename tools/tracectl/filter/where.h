/* SPDX-License-Identifier: GPL-2.0 */
/* The conditions of --where. */
#ifndef TRACECTL_WHERE_H
#define TRACECTL_WHERE_H

#include "lib/match/condition.h"

/* A list of conditions. A list that is all zeros is empty. */
struct where {
	struct condition *conditions;
	size_t count;
};

/* For both, a bad @expression is a usage error. It must outlive the result, or @where. */
struct tchan_condition where_parse(const char *expression);
void where_add(struct where *where, const char *expression);

/* Whether all conditions hold for a record. */
bool where_holds(struct where *where, const struct tchan_event *event);

/* Warns of each condition that found no field, or one that it could not be compared with. */
void where_warn(const struct where *where);

void where_free(struct where *where);

#endif /* TRACECTL_WHERE_H */
