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

/* This stays out of line, so that a comparison of numbers saves fewer registers. */
static noinline bool text_holds(const struct tchan_step *step, const u8 *payload, size_t size,
				const struct tchan_occasion *occasion)
{
	struct tchan_member_value value;
	struct tchan_word text;

	if (step->operand == TCHAN_OPERAND_COMM) {
		text.start = occasion->comm;
		text.end = text.start + strnlen(text.start, TCHAN_OCCASION_COMM);
	} else if (tchan_member_read(&step->member, payload, size, &value)) {
		text.start = (const char *)value.bytes;
		text.end = text.start + value.length;
	} else {
		return false;
	}
	return (step->is_glob ? tchan_wildcard_matches(step->text, text) : equals(step, text)) !=
	       step->inverted;
}

static bool holds(const struct tchan_step *step, const u8 *payload, size_t size,
		  const struct tchan_occasion *occasion)
{
	const size_t at = step->member.offset - TCHAN_ENTRY_HEADER;
	u64 number;

	if (step->operand == TCHAN_OPERAND_NUMBER) {
		if (at + step->member.size > size)
			return false;
		number = tchan_load_integer(payload + at, step->member.size, step->member.is_signed);
	} else if (step->operand == TCHAN_OPERAND_PID) {
		number = (s64)occasion->pid;
	} else if (step->operand == TCHAN_OPERAND_CPU) {
		number = occasion->cpu;
	} else {
		return text_holds(step, payload, size, occasion);
	}
	return ((number & step->mask) - step->low <= step->span) != step->inverted;
}

bool tchan_predicate_matches(const struct tchan_predicate *predicate, const void *payload,
			     size_t size, const struct tchan_occasion *occasion)
{
	unsigned int next = 0;

	do {
		const struct tchan_step *step = &predicate->steps[next];

		next = step->next[holds(step, payload, size, occasion)];
	} while (next < TCHAN_MAX_STEPS);
	return next == TCHAN_STEP_ACCEPT;
}
