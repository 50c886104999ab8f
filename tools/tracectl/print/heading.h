/* SPDX-License-Identifier: GPL-2.0 */
/* What is said about a run, before its events. */
#ifndef TRACECTL_HEADING_H
#define TRACECTL_HEADING_H

#include "util/jsonl.h"

/* Outputs the run's summary, with "# " before each line. */
void heading_print(const struct tchan_run *run);

/* The "run" object; the caller puts it. */
struct json_object *heading_json(const struct tchan_run *run);

static inline bool run_has_ended(const struct tchan_run *run)
{
	return run->ending != TCHAN_ENDING_RUNNING;
}

#endif /* TRACECTL_HEADING_H */
