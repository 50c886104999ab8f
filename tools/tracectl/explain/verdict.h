/* SPDX-License-Identifier: GPL-2.0 */
/* What an explanation finds, and the steps that every kind of cause shares. */
#ifndef TRACECTL_EXPLAIN_VERDICT_H
#define TRACECTL_EXPLAIN_VERDICT_H

#include "evidence.h"
#include "page.h"
#include "phrase.h"

enum cause {
	CAUSE_NONE,
	CAUSE_OOPS,
	CAUSE_PANIC,
	CAUSE_DEADLOCK,
	CAUSE_HUNG_TASK,
	CAUSE_SOFT_LOCKUP,
	CAUSE_HARD_LOCKUP,
	CAUSE_RCU_STALL,
	CAUSE_OOM,
	CAUSE_TRIGGER,
	CAUSE_RESET,
};

/**
 * struct verdict - it starts as all zeros but for @evidence
 * @evidence: what it is drawn from
 * @cause: the first cause
 * @summary: that cause in a line
 * @is_over: it was a hang that had ended by itself
 * @suspect: the code that the evidence points at. Its function is NULL if there is none.
 * @thin: the suspect is inferred, and was not caught in the act
 * @culprit: the task and CPU at the centre, and the time of the failure
 * @has_culprit: @culprit is set
 * @signature: a hash of what tells this bug from others
 * @page: the rest of the explanation
 */
struct verdict {
	const struct evidence *evidence;
	enum cause cause;
	char summary[320];
	bool is_over;
	struct frame suspect;
	bool thin;
	struct line culprit;
	bool has_culprit;
	u64 signature;
	struct page page;
};

const char *cause_name(enum cause cause);

__printf(3, 4) void verdict_set(struct verdict *verdict, enum cause cause, const char *format, ...);

#define verdict_claim(verdict, ...)	page_say(&(verdict)->page, LIST_EVIDENCE, __VA_ARGS__)

/* Adds @report to the evidence, and makes its task the culprit. */
void verdict_cite(struct verdict *verdict, const struct report *report);

/*
 * These add to the signature. Of a text, the words that have a digit are left out, since addresses
 * and counts differ from one time to the next. @frame may be NULL.
 */
void verdict_sign(struct verdict *verdict, const char *name);
void verdict_sign_text(struct verdict *verdict, const char *text);
void verdict_sign_frame(struct verdict *verdict, const struct frame *frame);

/* The first frame past the plumbing, or NULL if that only runs what others have given it. */
const struct frame *first_code(const struct frames *frames);

/*
 * Returns that frame, unless it is the kernel's own and a module from outside the tree has called
 * it through a few others. Such a module is the likelier to be at fault, and its frame is returned.
 */
const struct frame *verdict_likeliest(const struct verdict *verdict, const struct frames *frames);

/* Shows a stack as evidence, and suspects its frame @suspect, unless that is NULL. */
void verdict_show(struct verdict *verdict, const struct frames *frames,
		  const struct frame *suspect);

#endif /* TRACECTL_EXPLAIN_VERDICT_H */
