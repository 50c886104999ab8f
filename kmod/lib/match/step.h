/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A compiled filter is a row of comparisons, called steps. Each names the step that follows if it
 * fails and if it holds, always a later one. So &&, ||, ! and parentheses leave no trace but those
 * numbers, and matching needs no stack.
 */
#ifndef _TCHAN_LIB_STEP_H
#define _TCHAN_LIB_STEP_H

#include "lib/image/members.h"

#define TCHAN_MAX_STEPS		64
/* In place of the number of the next step. */
#define TCHAN_STEP_REJECT	TCHAN_MAX_STEPS
#define TCHAN_STEP_ACCEPT	(TCHAN_MAX_STEPS + 1)

enum tchan_operand {
	TCHAN_OPERAND_NUMBER,	/* a member */
	TCHAN_OPERAND_PID,
	TCHAN_OPERAND_CPU,
	TCHAN_OPERAND_TEXT,	/* a member */
	TCHAN_OPERAND_COMM,
};

/**
 * struct tchan_step - one comparison
 * @operand: what is compared
 * @member: where that is, if it is a member. Its words are empty.
 * @word_end: the 8 bytes of the payload that end here hold a member that is a number
 * @shift: that many of their bits come before it
 * @mask: a number passes if, less @low and cut to these bits, it is at most @span
 * @low: see @mask
 * @span: see @mask
 * @text: a text passes if it equals this
 * @is_glob: it has to match @text instead
 * @inverted: the comparison holds for what does not pass
 * @next: the step that follows if it fails, and if it holds
 */
struct tchan_step {
	enum tchan_operand operand;
	struct tchan_member member;
	size_t word_end;
	unsigned int shift;
	u64 mask;
	u64 low;
	u64 span;
	struct tchan_word text;
	bool is_glob;
	bool inverted;
	u8 next[2];
};

/* The steps' texts point into @filter, a copy that lies after them. */
struct tchan_predicate {
	char *filter;
	struct tchan_step steps[];
};

enum tchan_operator {
	TCHAN_OP_EQUAL,
	TCHAN_OP_UNEQUAL,
	TCHAN_OP_AT_MOST,
	TCHAN_OP_AT_LEAST,
	TCHAN_OP_LESS,
	TCHAN_OP_GREATER,
	TCHAN_OP_BITS,
	TCHAN_OP_GLOB,
};

/* A comparison as it was written, with any quotes taken off its value. */
struct tchan_comparison {
	struct tchan_word name;
	enum tchan_operator operator;
	struct tchan_word value;
};

/*
 * Fills in all of @step but @next, for the members of @site. If that is NULL, it only finds the
 * mistakes that no member could mend. Returns 0, or -EINVAL with the cause appended to @why.
 */
int tchan_step_make(const struct tchan_comparison *comparison, const char *site,
		    struct tchan_step *step, struct tchan_text *why);

#endif /* _TCHAN_LIB_STEP_H */
