/* SPDX-License-Identifier: GPL-2.0 */
/* Choosing the cause of a run's ending. */
#ifndef TRACECTL_EXPLAIN_DIAGNOSE_H
#define TRACECTL_EXPLAIN_DIAGNOSE_H

#include "verdict.h"

/* Fills in @verdict, but for what context.h adds. */
void diagnose(struct verdict *verdict);

#endif /* TRACECTL_EXPLAIN_DIAGNOSE_H */
