// SPDX-License-Identifier: GPL-2.0
/*
 * A mask is terms between spaces, commas or '|'. A term is a group, a number,
 * "all" or "none", and may have a sign. They apply from left to right.
 */
#include "setting.h"
#include "word.h"

struct term {
	struct tchan_word whole;
	struct tchan_word word;		/* without the sign */
	char sign;			/* or 0 */
};

struct parser {
	struct tchan_word rest;
	const char *const *groups;	/* NULL if they are not known yet */
	u64 named;
	struct tchan_mask_edit edit;
	struct tchan_text *why;
};

static bool is_separator(char c)
{
	return tchan_is_space(c) || c == ',' || c == '|';
}

static bool is_sign(char c)
{
	return c == '+' || c == '-';
}

/* "all-rx" and "+tx-rx" are two terms; "rx-tx" and "0-3" may be a name or a range. */
static bool ends_term(const struct term *term, char c)
{
	if (c == '-')
		return term->sign || tchan_word_is(term->word, "all");
	return c == '+' || is_separator(c);
}

static bool next_term(struct tchan_word *rest, struct term *term)
{
	while (!tchan_word_empty(*rest) && is_separator(*rest->start))
		rest->start++;
	if (tchan_word_empty(*rest))
		return false;

	term->whole.start = rest->start;
	term->sign = 0;
	if (is_sign(*rest->start)) {
		term->sign = *rest->start++;
		*rest = tchan_word_trim(*rest);
	}
	term->word = (struct tchan_word){ rest->start, rest->start };
	while (term->word.end < rest->end && !ends_term(term, *term->word.end))
		term->word.end++;
	term->whole.end = term->word.end;
	rest->start = term->word.end;
	return true;
}

static int refuse(const struct parser *parser, const struct term *term, const char *cause)
{
	return tchan_word_refuse(term->whole, cause, parser->why);
}

static int refuse_name(const struct parser *parser, struct tchan_word name)
{
	struct tchan_text *why = parser->why;

	tchan_word_refuse(name, "names no such group", why);
	if (tchan_word_looks_hex(name))
		tchan_text_string(why, " (hex needs 0x)");
	else if (*name.start == '~' || *name.start == '!')
		tchan_text_string(why, " (to remove a group, write -NAME)");
	else if (memchr(name.start, '-', name.end - name.start))
		tchan_text_string(why, " (to remove a group, put a comma before the '-')");
	tchan_text_string(why, parser->named ? "; the groups are " : "; the channel has no groups");
	tchan_mask_names(parser->named, parser->groups, why);
	return -EINVAL;
}

/* As when a constant is pasted from a driver's source. */
static bool is_c_suffix(struct tchan_word word)
{
	static const char *const suffixes[] = { "", "u", "l", "ul", "ll", "ull" };
	size_t i;

	for (i = 0; i < ARRAY_SIZE(suffixes); i++) {
		if (tchan_word_is(word, suffixes[i]))
			return true;
	}
	return false;
}

static int number_bits(struct parser *parser, const struct term *term, u64 *bits)
{
	struct tchan_word rest = term->word;
	const char *cause = tchan_word_take_number(&rest, bits);
	bool prefixed = rest.start - term->word.start > 2 && !tchan_is_digit(term->word.start[1]);

	if (!cause && !is_c_suffix(rest))
		cause = tchan_word_looks_hex(term->word) ? "is not a number: hex needs 0x" :
							   "is not a number";
	if (!cause && term->sign == '-' && !prefixed)
		cause = "is ambiguous: a negative number or a removal? To remove bits, write -0x";
	if (cause)
		return refuse(parser, term, cause);
	parser->edit.dropped |= *bits & ~parser->named;
	return 0;
}

static int check_name(const struct parser *parser, const struct term *term)
{
	const char *at;

	for (at = term->word.start; at < term->word.end; at++) {
		const char lower = (char)(*at | 0x20);

		if ((lower < 'a' || lower > 'z') && !tchan_is_digit(*at) && *at != '_')
			return refuse(parser, term,
				      "cannot name a group: a name has only letters, digits and _");
	}
	return 0;
}

static int term_bits(struct parser *parser, const struct term *term, bool first, u64 *bits)
{
	unsigned int bit;

	*bits = 0;
	if (tchan_word_empty(term->word))
		return refuse(parser, term, "needs a group or a number after it");
	if (tchan_is_digit(*term->word.start))
		return number_bits(parser, term, bits);
	if (tchan_word_is(term->word, "all")) {
		*bits = U64_MAX;
		return 0;
	}
	if (tchan_word_is(term->word, "none") || tchan_word_is(term->word, "off")) {
		if (first && !term->sign)
			return 0;
		return refuse(parser, term, "must come first and have no sign");
	}
	if (!parser->groups)
		return check_name(parser, term);
	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		if (parser->groups[bit] && tchan_word_is(term->word, parser->groups[bit])) {
			*bits = BIT_ULL(bit);
			return 0;
		}
	}
	return refuse_name(parser, term->word);
}

static int apply_terms(struct parser *parser)
{
	struct tchan_mask_edit *edit = &parser->edit;
	bool first = true, removing = false;
	struct term term;

	/* By long habit, -1 on its own is every bit. */
	if (tchan_word_is(parser->rest, "-1"))
		parser->rest = tchan_word_of("all");
	for (; next_term(&parser->rest, &term); first = false) {
		u64 bits;
		int err = term_bits(parser, &term, first, &bits);

		if (err)
			return err;
		if (removing && !term.sign)
			return refuse(parser, &term, "is ambiguous after a removal: add + or -");
		if (first && term.sign)
			edit->keep = U64_MAX;
		removing = term.sign == '-';
		if (removing) {
			edit->keep &= ~bits;
			edit->set &= ~bits;
		} else {
			edit->set |= bits & parser->named;
		}
	}
	if (!first)
		return 0;
	tchan_text_string(parser->why, "the mask is empty; to turn every group off, write none");
	return -EINVAL;
}

int tchan_parse_mask(const char *input, const char *const *groups, struct tchan_mask_edit *edit,
		     struct tchan_text *why)
{
	struct parser parser = { .rest = tchan_word_of(input), .groups = groups, .why = why };
	unsigned int bit;
	int err;

	for (bit = 0; bit < TCHAN_MAX_GROUPS; bit++) {
		if (groups[bit])
			parser.named |= BIT_ULL(bit);
	}
	err = apply_terms(&parser);
	if (!err)
		*edit = parser.edit;
	return err;
}

int tchan_check_mask(const char *input, struct tchan_text *why)
{
	struct parser parser = { .rest = tchan_word_of(input), .why = why };

	return apply_terms(&parser);
}

void tchan_mask_names(u64 mask, const char *const *groups, struct tchan_text *text)
{
	bool first = true;
	u64 unnamed = 0;

	for (; mask; mask &= mask - 1) {
		unsigned int bit = tchan_lowest_bit(mask);

		if (!groups[bit]) {
			unnamed |= BIT_ULL(bit);
			continue;
		}
		if (!first)
			tchan_text_char(text, ',');
		tchan_text_escaped_string(text, groups[bit]);
		first = false;
	}
	if (!unnamed)
		return;
	if (!first)
		tchan_text_char(text, ',');
	tchan_text_hex(text, unnamed);
}
