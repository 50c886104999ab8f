/* SPDX-License-Identifier: GPL-2.0 */
/* What surrounds a failure: the other tasks and CPUs, and the records before it. */
#ifndef TRACECTL_EXPLAIN_CONTEXT_H
#define TRACECTL_EXPLAIN_CONTEXT_H

#include "verdict.h"

/* Adds those lists to a verdict that has been reached. */
void context_add_tasks(struct verdict *verdict);
void context_add_history(struct verdict *verdict);

#endif /* TRACECTL_EXPLAIN_CONTEXT_H */
