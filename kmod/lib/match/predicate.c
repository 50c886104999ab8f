// SPDX-License-Identifier: GPL-2.0
/* Matches a record against a compiled filter. predicate_parse.c does the compiling. */
#include "predicate.h"
#include "step.h"
#include "wildcard.h"

/* A symbol equals its bare name too, without the offset or the module that follows it. */
static bool equals(const struct tchan_step *step, struct tchan_word text)
{
	const size_t length = tchan_word_length(step->text);

	if (tchan_word_length(text) < length || memcmp(text.start, step->text.start, length))
		return false;
	return tchan_word_length(text) == length ||
	       (step->member.kind == *TCHAN_MEMBER_SYMBOL &&
		(text.start[length] == '+' || text.start[length] == ' '));
}

static bool text_holds(const struct tchan_step *step, const u8 *payload, size_t size,
		       const struct tchan_occasion *occasion)
{
	struct tchan_member_value value;
	struct tchan_word text;

	if (step->operand == TCHAN_OPERAND_COMM) {
		text.start = occasion->comm;
		text.end = text.start + strnlen(text.start, TCHAN_OCCASION_COMM);
	} else if (tchan_member_read(&step->member, payload, size, &value) &&
		   (value.length || !value.cut)) {
		text.start = (const char *)value.bytes;
		text.end = text.start + value.length;
	} else {
		return false;
	}
	return (step->is_glob ? tchan_wildcard_matches(step->text, text) : equals(step, text)) !=
	       step->inverted;
}

static __always_inline bool number_holds(const struct tchan_step *step, u64 number)
{
	return (((number - step->low) & step->mask) <= step->span) != step->inverted;
}

static bool holds(const struct tchan_step *step, const u8 *payload, size_t size,
		  const struct tchan_occasion *occasion)
{
	struct tchan_member_value value;

	switch (step->operand) {
	case TCHAN_OPERAND_NUMBER:
		return tchan_member_read(&step->member, payload, size, &value) &&
		       number_holds(step, value.number);
	case TCHAN_OPERAND_PID:
		return number_holds(step, occasion->pid);
	case TCHAN_OPERAND_CPU:
		return number_holds(step, occasion->cpu);
	default:
		return text_holds(step, payload, size, occasion);
	}
}

static noinline bool go_on(const struct tchan_predicate *predicate, const u8 *payload, size_t size,
			   const struct tchan_occasion *occasion, const struct tchan_step *step)
{
	for (;;) {
		const unsigned int next = step->next[holds(step, payload, size, occasion)];

		if (next >= TCHAN_MAX_STEPS)
			return next == TCHAN_STEP_ACCEPT;
		step = &predicate->steps[next];
	}
}

/* As long as it meets only numbers, this calls nothing and saves no register. */
bool tchan_predicate_matches(const struct tchan_predicate *predicate, const void *payload,
			     size_t size, const struct tchan_occasion *occasion)
{
	const struct tchan_step *step = predicate->steps;

	for (;;) {
		unsigned int next;
		u64 number;

		if (step->operand == TCHAN_OPERAND_NUMBER && step->word_end <= size)
			number = tchan_load((const u8 *)payload + step->word_end - sizeof(u64),
					    sizeof(u64)) >> step->shift;
		else if (step->operand == TCHAN_OPERAND_PID)
			number = occasion->pid;
		else if (step->operand == TCHAN_OPERAND_CPU)
			number = occasion->cpu;
		else
			return go_on(predicate, payload, size, occasion, step);
		next = step->next[number_holds(step, number)];
		if (next >= TCHAN_MAX_STEPS)
			return next == TCHAN_STEP_ACCEPT;
		step = &predicate->steps[next];
	}
}
