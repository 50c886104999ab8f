/* SPDX-License-Identifier: GPL-2.0 */
/* All that an explanation is drawn from, gathered in one pass over an image of one run. */
#ifndef TRACECTL_EXPLAIN_EVIDENCE_H
#define TRACECTL_EXPLAIN_EVIDENCE_H

#include "print/scopes.h"
#include "tasks/image.h"
#include "recent.h"

/* The three kinds of stuck CPU come in the order of how much they tell. */
enum report_kind {
	REPORT_OOPS,
	REPORT_WARN,
	REPORT_PANIC,
	REPORT_OOM,
	REPORT_HUNG,
	REPORT_STALL,
	REPORT_SOFT_LOCKUP,
	REPORT_HARD_LOCKUP,
	REPORT_CHECK,
};

/**
 * struct report - a record that says that something has gone wrong
 * @kind: what has
 * @line: the record. For a hang, its task and CPU are those that are stuck.
 * @has_task: that task is known
 * @on_cpu: for a hang, that task was running
 * @since_ns: a hang had begun by this time
 * @stack_id: as in struct tchan_event
 * @stack: the same
 * @site: the same
 */
struct report {
	enum report_kind kind;
	struct line line;
	bool has_task;
	bool on_cpu;
	u64 since_ns;
	u32 stack_id;
	const struct tchan_stack_info *stack;
	const struct tchan_site_info *site;
};

/**
 * struct evidence - it starts as all zeros, and is complete after evidence_finish()
 * @run: the run's last state
 * @decoder: has taken the image
 * @end_ns: the latest time that the run is known to reach
 * @reports: struct report, oldest first. Of very many, those in the middle are dropped.
 * @fired: the record on which a trigger has fired, if its @site is set. It is of the kind
 *	REPORT_CHECK unless it is one of the kernel's reports.
 * @registers: those of the first oops and of the latest, if their @count is not 0
 * @recent: the records up to the crash or the trigger, or else up to the end
 * @scopes: the scopes that were open then
 * @tasks: the tasks at the end, and what they waited for
 */
struct evidence {
	struct tchan_run run;
	const struct tchan_decoder *decoder;
	u64 end_ns;
	struct buffer reports;
	struct report fired;
	struct tchan_registers_def registers[2];
	struct recent recent;
	struct scopes scopes;
	struct threads_image tasks;
};

#define for_each_report(report, evidence)						\
	for (const struct report *(report) = (const void *)(evidence)->reports.data;	\
	     (report) &&								\
	     (const u8 *)(report) < (evidence)->reports.data + (evidence)->reports.length; \
	     (report)++)

void evidence_take_chunk(struct evidence *evidence, const struct tchan_chunk *chunk);
void evidence_take_event(struct evidence *evidence, const struct tchan_event *event);
void evidence_finish(struct evidence *evidence, const struct tchan_decoder *decoder);

/* Returns the latest report of @kind, or NULL. */
const struct report *evidence_latest(const struct evidence *evidence, enum report_kind kind);

/* Whether the run ends with an oops that the machine did not get over, or is the copy of one. */
bool evidence_ends_in_oops(const struct evidence *evidence);

bool evidence_is_out_of_tree(const struct evidence *evidence, const char *module);

/* Whether the @words of an oops tell of a stack that has overflowed. */
static inline bool is_overflow(const char *words)
{
	return strstr(words, "stack guard page") || strstr(words, "stack overflow") ||
	       strstr(words, "double fault");
}

/* How long before the end @time_ns is. */
static inline u64 evidence_age(const struct evidence *evidence, u64 time_ns)
{
	return evidence->end_ns - tchan_min(evidence->end_ns, time_ns);
}

void evidence_free(struct evidence *evidence);

#endif /* TRACECTL_EXPLAIN_EVIDENCE_H */
