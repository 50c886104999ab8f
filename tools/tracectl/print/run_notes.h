/* SPDX-License-Identifier: GPL-2.0 */
/* What is said about a run as a whole: its summary, and that its image is cut off. */
#ifndef TRACECTL_RUN_NOTES_H
#define TRACECTL_RUN_NOTES_H

#include "lib/decode/system.h"
#include "util/jsonl.h"

/* Outputs the run's summary, with "# " before each line. @system may be NULL. */
void run_summary_print(const struct tchan_run *run, const struct tchan_system *system);

/* Outputs the summary as a "run" object. */
void run_summary_print_json(const struct tchan_run *run, const struct tchan_system *system);

/* Begins that object, for a caller that adds members and ends it. */
void run_summary_begin_json(const struct tchan_run *run, const struct tchan_system *system);

/* Says in the output that the image lacks its end, for a reader who does not see stderr. */
void run_print_cut_off_notice(bool json);

/* For a live run, which has no summary: the trigger that has frozen it. */
void run_print_trigger(const struct tchan_trigger_note *note, bool json);

static inline bool run_has_ended(const struct tchan_run *run)
{
	return run->ending != TCHAN_ENDING_RUNNING;
}

#endif /* TRACECTL_RUN_NOTES_H */
