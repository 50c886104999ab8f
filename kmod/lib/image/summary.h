/* SPDX-License-Identifier: GPL-2.0 */
/* Describing a run and its ending in words. */
#ifndef _TCHAN_LIB_SUMMARY_H
#define _TCHAN_LIB_SUMMARY_H

#include "lib/text/text.h"

#define TCHAN_SUMMARY_MAX	8192

/*
 * Appends "key: value" lines, escaped: kernel, boot id, wall times and the ending.
 * @run's strings need not be terminated.
 */
void tchan_run_summary(const struct tchan_run *run, struct tchan_text *text);

/* Those of the lines that say which trigger has fired, and on which record. */
void tchan_trigger_summary(const struct tchan_trigger_note *note, struct tchan_text *text);

/* The ending as a phrase, with its message, escaped. */
void tchan_ending_describe(const struct tchan_run *run, struct tchan_text *text);

/* "trigger 3 on kmsg: " and the record's message, escaped. */
void tchan_trigger_describe(const struct tchan_trigger_note *note, struct tchan_text *text);

/* A sentence, without its full stop. @saved_as is the file of TCHAN_LEAD_UP_SAVED. */
void tchan_lead_up_describe(enum tchan_lead_up where, const char *saved_as,
			    struct tchan_text *text);

/* Seconds since 1970, as "2001-02-03 04:05:06" in UTC. */
void tchan_text_date(struct tchan_text *text, u64 seconds);

/* One word: the name in the enum, in lower case. */
const char *tchan_ending_name(enum tchan_ending ending);

static inline bool tchan_ending_is_clean(enum tchan_ending ending)
{
	return ending == TCHAN_ENDING_UNLOAD || ending == TCHAN_ENDING_SHUTDOWN;
}

/* The run's header is then as the last heartbeat has left it. */
static inline bool tchan_ending_ran_no_hook(enum tchan_ending ending)
{
	return ending == TCHAN_ENDING_RESET || ending == TCHAN_ENDING_DUMP;
}

#endif /* _TCHAN_LIB_SUMMARY_H */
