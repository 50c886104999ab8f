/* SPDX-License-Identifier: GPL-2.0 */
/* Patterns of tracepoints and sites as people type them. A bad one is a usage error. */
#ifndef TRACECTL_PATTERN_H
#define TRACECTL_PATTERN_H

#include "kernel/choices.h"

/*
 * Each of these takes a list, such as "block:*,sched", and adds to @alternatives a choice for each
 * item, which has only its selector set. They cut @list up, and the selectors point into it.
 */
void pattern_add_events(struct choices *alternatives, char *list);
void pattern_add_sites(struct choices *alternatives, enum tchan_criterion criterion, char *list);

/*
 * Returns a copy of @model for each way to take one item from each of the @count lists. An empty
 * list does not count.
 */
struct choices pattern_combine(const struct choice *model, const struct choices *lists,
			       size_t count);

#endif /* TRACECTL_PATTERN_H */
