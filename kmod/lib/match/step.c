// SPDX-License-Identifier: GPL-2.0
/* Gives one comparison its meaning for the members of a tracepoint. */
#include "step.h"

#define SIGN_BIT	BIT_ULL(63)

static bool is_exactly(struct tchan_word word, const char *name)
{
	return tchan_word_length(word) == strlen(name) && !memcmp(word.start, name, strlen(name));
}

static bool find_in_any_case(const char *site, struct tchan_word name, struct tchan_member *member)
{
	tchan_for_each_member(member, site)
		if (tchan_word_length(member->name) == tchan_word_length(name) &&
		    !strncasecmp(member->name.start, name.start, tchan_word_length(name)))
			return true;
	return false;
}

static bool find_common(struct tchan_word name, struct tchan_step *step)
{
	if (tchan_word_is(name, "common_pid") || tchan_word_is(name, "pid"))
		step->operand = TCHAN_OPERAND_PID;
	else if (tchan_word_is(name, "common_cpu") || tchan_word_is(name, "cpu"))
		step->operand = TCHAN_OPERAND_CPU;
	else if (tchan_word_is(name, "common_comm") || tchan_word_is(name, "comm"))
		step->operand = TCHAN_OPERAND_COMM;
	else
		return false;
	step->member = (struct tchan_member){
		.form = step->operand == TCHAN_OPERAND_COMM ? TCHAN_FORM_TEXT : TCHAN_FORM_NUMBER,
		.size = sizeof(u32),
		.is_signed = true,
	};
	return true;
}

static int refuse_name(struct tchan_word name, const char *site, struct tchan_text *why)
{
	struct tchan_member member;

	tchan_word_refuse(name, "is not a member; there are:", why);
	tchan_for_each_member(&member, site) {
		tchan_text_char(why, ' ');
		tchan_text_escaped(why, member.name.start, tchan_word_length(member.name));
	}
	tchan_text_string(why, " common_pid common_cpu common_comm");
	return -EINVAL;
}

static int find_operand(struct tchan_word name, const char *site, struct tchan_step *step,
			struct tchan_text *why)
{
	/* In ftrace, these two spellings mean the task's even where a member has the name. */
	const bool is_generic = is_exactly(name, "CPU") || is_exactly(name, "COMM");

	if (!tchan_member_find(site, name, &step->member) &&
	    (is_generic || !find_in_any_case(site, name, &step->member)))
		return find_common(name, step) ? 0 : refuse_name(name, site, why);
	if (step->member.form != TCHAN_FORM_NUMBER && step->member.form != TCHAN_FORM_TEXT)
		return tchan_word_refuse(name, "is neither a number nor text", why);
	step->operand = step->member.form == TCHAN_FORM_TEXT ? TCHAN_OPERAND_TEXT :
							       TCHAN_OPERAND_NUMBER;
	step->member.name = (struct tchan_word){};
	step->member.type = (struct tchan_word){};
	return 0;
}

struct constant {
	bool negative;
	u64 bits;
};

/* As in C and in ftrace, a leading 0 means octal. */
static int parse_constant(struct tchan_word text, struct constant *constant, struct tchan_text *why)
{
	struct tchan_word word = text, digits;
	const bool minus = !tchan_word_empty(word) && *word.start == '-';
	unsigned int base;
	u64 magnitude;

	word.start += minus || (!tchan_word_empty(word) && *word.start == '+');
	base = tchan_word_take_base(&word);
	if (base == 10 && !tchan_word_empty(word) && *word.start == '0')
		base = 8;
	digits = tchan_word_take_digits(&word, base);
	if (tchan_word_empty(digits) || !tchan_word_empty(word))
		return tchan_word_refuse(text, "is not a number such as 42, -1, 0x2a or 052", why);
	if (!tchan_digits_value(digits, base, &magnitude) || (minus && magnitude > SIGN_BIT))
		return tchan_word_refuse(text, TCHAN_TOO_WIDE, why);
	*constant = (struct constant){ minus && magnitude, minus ? -magnitude : magnitude };
	return 0;
}

/* Every order is "from the type's least value up to some bound", or the opposite of that. */
static void set_order(struct tchan_step *step, enum tchan_operator operator, struct constant bound)
{
	const bool excludes = operator == TCHAN_OP_LESS || operator == TCHAN_OP_AT_LEAST;
	const u64 most = step->member.is_signed ? step->mask >> 1 : step->mask;
	const u64 least = most - step->mask;

	step->inverted = operator == TCHAN_OP_GREATER || operator == TCHAN_OP_AT_LEAST;
	step->low = least;
	step->span = U64_MAX;
	if (!bound.negative && bound.bits > most)
		return;
	if ((bound.negative && -bound.bits > -least) || (excludes && bound.bits == least))
		step->inverted = !step->inverted;
	else
		step->span = bound.bits - excludes - least;
}

/* Only the member's own bits count, so that -1 and 0xffffffff are the same int. */
static int set_bits(struct tchan_step *step, const struct tchan_comparison *comparison,
		    struct constant constant, struct tchan_text *why)
{
	const u64 all = step->mask;

	if (constant.negative ? ~constant.bits > all >> 1 : constant.bits > all) {
		tchan_word_refuse(comparison->value, "is too wide for the member ", why);
		tchan_text_word(why, comparison->name);
		return -EINVAL;
	}
	step->inverted = comparison->operator != TCHAN_OP_EQUAL;
	step->mask = comparison->operator == TCHAN_OP_BITS ? constant.bits & all : all;
	step->low = comparison->operator == TCHAN_OP_BITS ? 0 : constant.bits & all;
	return 0;
}

static bool is_equality(enum tchan_operator operator)
{
	return operator == TCHAN_OP_EQUAL || operator == TCHAN_OP_UNEQUAL;
}

static void place_word(struct tchan_step *step)
{
	const size_t at = step->member.offset - TCHAN_ENTRY_HEADER;

	step->word_end = tchan_max(at + step->member.size, sizeof(u64));
	step->shift = 8 * (at + sizeof(u64) - step->word_end);
}

static int make_numeric(const struct tchan_comparison *comparison, struct tchan_step *step,
			struct tchan_text *why)
{
	const enum tchan_operator operator = comparison->operator;
	struct constant constant = {};

	if (operator == TCHAN_OP_GLOB)
		return tchan_word_refuse(comparison->name, "is a number, and ~ is for text", why);
	/* Any other operator would give an address away, a bit at a time. */
	if (step->member.kind == *TCHAN_MEMBER_POINTER && !is_equality(operator))
		return tchan_word_refuse(comparison->name, "is a pointer; use == or !=", why);
	if (parse_constant(comparison->value, &constant, why))
		return -EINVAL;
	step->mask = U64_MAX >> (64 - 8 * step->member.size);
	if (step->operand == TCHAN_OPERAND_NUMBER)
		place_word(step);
	if (is_equality(operator) || operator == TCHAN_OP_BITS)
		return set_bits(step, comparison, constant, why);
	set_order(step, operator, constant);
	return 0;
}

static int make_textual(const struct tchan_comparison *comparison, struct tchan_step *step,
			struct tchan_text *why)
{
	step->text = comparison->value;
	step->is_glob = comparison->operator == TCHAN_OP_GLOB;
	step->inverted = comparison->operator == TCHAN_OP_UNEQUAL;
	if (step->is_glob && !tchan_word_empty(step->text) && *step->text.start == '!') {
		step->text.start++;
		step->inverted = true;
	}
	if (step->is_glob || is_equality(comparison->operator))
		return 0;
	return tchan_word_refuse(comparison->name, "is text; use ==, != or ~", why);
}

int tchan_step_make(const struct tchan_comparison *comparison, const char *site,
		    struct tchan_step *step, struct tchan_text *why)
{
	struct constant unused;

	*step = (struct tchan_step){};
	if (!site && (is_equality(comparison->operator) || comparison->operator == TCHAN_OP_GLOB))
		return 0;
	if (!site)
		return parse_constant(comparison->value, &unused, why);
	if (find_operand(comparison->name, site, step, why))
		return -EINVAL;
	return step->member.form == TCHAN_FORM_TEXT ? make_textual(comparison, step, why) :
						      make_numeric(comparison, step, why);
}
