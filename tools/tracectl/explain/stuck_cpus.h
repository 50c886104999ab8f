/* SPDX-License-Identifier: GPL-2.0 */
/* The causes in which a CPU does not get on: lockups and stalls of RCU. */
#ifndef TRACECTL_EXPLAIN_STUCK_CPUS_H
#define TRACECTL_EXPLAIN_STUCK_CPUS_H

#include "verdict.h"

/*
 * Gives the verdict, and returns true, if a CPU was stuck at the end. With @even_if_over, that goes
 * for the latest time that one was stuck.
 */
bool stuck_cpus_judge(struct verdict *verdict, bool even_if_over);

#endif /* TRACECTL_EXPLAIN_STUCK_CPUS_H */
