/* SPDX-License-Identifier: GPL-2.0 */
/* The causes that are over in a moment: an oops, a panic, a lack of memory, a trigger. */
#ifndef TRACECTL_EXPLAIN_CRASH_H
#define TRACECTL_EXPLAIN_CRASH_H

#include "verdict.h"

/* Returns the record of the run's latest oops, or of the first of several in a row; or NULL. */
const struct report *crash_find_oops(const struct evidence *evidence);

/* Each of these gives the verdict. A @report may be NULL, if its record is lost. */
void crash_judge_oops(struct verdict *verdict, const struct report *report);
void crash_judge_oom(struct verdict *verdict, const struct report *report);
void crash_judge_trigger(struct verdict *verdict);
void crash_judge_freeze(struct verdict *verdict);

/* Unless @is_callers_doing, the code that has called panic() is only the messenger. */
void crash_judge_panic(struct verdict *verdict, bool is_callers_doing);

/*
 * A task that oopses keeps its locks. If one did so in a module that @waiter is in too, this gives
 * the verdict for that oops, and returns true.
 */
bool crash_judge_oops_behind(struct verdict *verdict, const struct frames *waiter);

#endif /* TRACECTL_EXPLAIN_CRASH_H */
