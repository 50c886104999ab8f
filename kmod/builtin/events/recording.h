/* SPDX-License-Identifier: GPL-2.0 */
/* The life of a tracepoint that has been chosen. All of this needs tchan_choices_lock. */
#ifndef _TCHAN_EVENT_RECORDING_H
#define _TCHAN_EVENT_RECORDING_H

#include "settings/choice.h"
#include "source.h"
#include "system.h"

/**
 * struct tchan_recording - it starts zeroed, but for @call
 * @call: the tracepoint
 * @source: what its probe uses
 * @system: NULL until its channel is there
 * @probe: NULL for a system call's event
 * @attached: it is being recorded
 * @filter: the text of the predicate in @source, or NULL
 * @retired: the predicate before that one, which probes may still be using
 * @obstacle: why it is not @attached
 */
struct tchan_recording {
	struct trace_event_call *call;
	struct tchan_event_source source;
	struct tchan_event_system *system;
	void *probe;
	bool attached;
	char *filter;
	struct tchan_predicate *retired;
	char obstacle[160];
};

/* Returns why @call can never be recorded, or NULL. */
const char *tchan_recording_obstacle(struct trace_event_call *call);

/*
 * Starts recording, or changes how it is done, or else stops and sets the obstacle. Returns
 * whether tracepoints have to be synchronized before the next of these calls.
 */
bool tchan_recording_follow(struct tchan_recording *recording, const struct tchan_verdict *verdict,
			    struct tchan_enums *enums);

/* Returns whether tracepoints have to be synchronized before it is freed. */
bool tchan_recording_stop(struct tchan_recording *recording);

/* Frees all that it holds. */
void tchan_recording_free(struct tchan_recording *recording);

#endif /* _TCHAN_EVENT_RECORDING_H */
