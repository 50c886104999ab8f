// SPDX-License-Identifier: GPL-2.0
/* Parses a filter, and links its steps. A first pass only checks the form and counts them. */
#include "predicate.h"
#include "step.h"

#define MAX_DEPTH	16
#define MAX_VALUE	255

struct parser {
	struct tchan_word rest;
	const char *site;
	struct tchan_step *steps;
	unsigned int count;
	unsigned int depth;
	struct tchan_text *why;
};

/* Ways out of steps: a bit for each step, for when it fails and for when it holds. */
struct exits {
	u64 when[2];
};

/* The ways out of an expression that lead nowhere yet, for when it is false and when it is true. */
struct loose_ends {
	struct exits if_it_is[2];
};

static int refuse(struct parser *parser, const char *cause)
{
	tchan_text_string(parser->why, cause);
	return -EINVAL;
}

static int refuse_rest(struct parser *parser, const char *what)
{
	tchan_text_string(parser->why, "expected ");
	tchan_text_string(parser->why, what);
	if (tchan_word_empty(parser->rest))
		return refuse(parser, " at the end of the filter");
	tchan_text_string(parser->why, " where ");
	return tchan_word_refuse(parser->rest, "begins", parser->why);
}

/* White space before a token is skipped, whether or not the token follows. */
static bool take(struct parser *parser, const char *token)
{
	const size_t length = strlen(token);

	parser->rest = tchan_word_trim(parser->rest);
	if (tchan_word_length(parser->rest) < length || memcmp(parser->rest.start, token, length))
		return false;
	parser->rest.start += length;
	return true;
}

static struct tchan_word take_while(struct parser *parser, bool (*belongs)(char c))
{
	const char *start = parser->rest.start;

	while (!tchan_word_empty(parser->rest) && belongs(*parser->rest.start))
		parser->rest.start++;
	return (struct tchan_word){ start, parser->rest.start };
}

static bool is_of_name(char c)
{
	return c == '_' || tchan_is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

static bool is_of_bare_value(char c)
{
	return c > ' ' && c <= '~' && !strchr("()&|<>=~\"'", c);
}

static int parse_operator(struct parser *parser, enum tchan_operator *operator)
{
	/* Each comes before any that is its beginning. */
	static const char *const tokens[] = {
		[TCHAN_OP_EQUAL] = "==", [TCHAN_OP_UNEQUAL] = "!=", [TCHAN_OP_AT_MOST] = "<=",
		[TCHAN_OP_AT_LEAST] = ">=", [TCHAN_OP_LESS] = "<", [TCHAN_OP_GREATER] = ">",
		[TCHAN_OP_BITS] = "&", [TCHAN_OP_GLOB] = "~",
	};
	struct parser ahead = *parser;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(tokens) && !take(&ahead, "&&"); i++) {
		*operator = i;
		if (take(parser, tokens[i]))
			return 0;
	}
	*operator = TCHAN_OP_EQUAL;
	return take(parser, "=") ? 0 : refuse_rest(parser, "==, !=, <, <=, >, >=, & or ~");
}

static int parse_value(struct parser *parser, struct tchan_word *value)
{
	if (take(parser, "\"") || take(parser, "'")) {
		value->start = parser->rest.start;
		value->end = memchr(value->start, value->start[-1],
				    tchan_word_length(parser->rest));
		if (!value->end)
			return refuse(parser, "a quote in the filter is not closed");
		parser->rest.start = value->end + 1;
	} else {
		*value = take_while(parser, is_of_bare_value);
		if (tchan_word_empty(*value))
			return refuse_rest(parser, "a number, or text in straight quotes,");
	}
	if (tchan_word_length(*value) > MAX_VALUE)
		return tchan_word_refuse(*value, "is longer than 255 bytes", parser->why);
	return 0;
}

/* This stays out of line, so that its locals are not on the stack once for each parenthesis. */
static noinline int parse_comparison(struct parser *parser, struct loose_ends *ends)
{
	struct tchan_comparison comparison = { .name = take_while(parser, is_of_name) };
	struct tchan_step unused;

	if (tchan_word_empty(comparison.name) || tchan_is_digit(*comparison.name.start)) {
		parser->rest.start = comparison.name.start;
		return refuse_rest(parser, "the name of a member");
	}
	/* ftrace needs these to read a pointer as text. Here the member's kind says so. */
	if (!take(parser, ".function"))
		take(parser, ".ustring");
	if (parse_operator(parser, &comparison.operator) || parse_value(parser, &comparison.value))
		return -EINVAL;
	if (parser->count == TCHAN_MAX_STEPS)
		return refuse(parser, "the filter has more than 64 comparisons");
	*ends = (struct loose_ends){};
	ends->if_it_is[false].when[false] = BIT_ULL(parser->count);
	ends->if_it_is[true].when[true] = BIT_ULL(parser->count);
	parser->count++;
	return tchan_step_make(&comparison, parser->site,
			       parser->steps ? &parser->steps[parser->count - 1] : &unused,
			       parser->why);
}

static void lead_to(struct parser *parser, struct exits exits, unsigned int next)
{
	unsigned int outcome;

	for (outcome = 0; parser->steps && outcome < 2; outcome++)
		for (; exits.when[outcome]; exits.when[outcome] &= exits.when[outcome] - 1)
			parser->steps[tchan_lowest_bit(exits.when[outcome])].next[outcome] = next;
}

static int parse_chain(struct parser *parser, bool is_or, struct loose_ends *ends);

static int parse_factor(struct parser *parser, struct loose_ends *ends)
{
	bool negated = false;

	while (take(parser, "!"))
		negated = !negated;
	if (take(parser, "(")) {
		if (++parser->depth > MAX_DEPTH)
			return refuse(parser, "the filter has parentheses more than 16 deep");
		if (parse_chain(parser, true, ends))
			return -EINVAL;
		if (!take(parser, ")"))
			return refuse_rest(parser, "&&, || or )");
		parser->depth--;
	} else if (parse_comparison(parser, ends)) {
		return -EINVAL;
	}
	if (negated)
		*ends = (struct loose_ends){ { ends->if_it_is[true], ends->if_it_is[false] } };
	return 0;
}

/* A link that is true decides a chain of ||, and one that is false decides a chain of &&. */
static int parse_chain(struct parser *parser, bool is_or, struct loose_ends *ends)
{
	struct exits decided = {};

	for (;;) {
		if (is_or ? parse_chain(parser, false, ends) : parse_factor(parser, ends))
			return -EINVAL;
		decided.when[false] |= ends->if_it_is[is_or].when[false];
		decided.when[true] |= ends->if_it_is[is_or].when[true];
		if (!take(parser, is_or ? "||" : "&&"))
			break;
		lead_to(parser, ends->if_it_is[!is_or], parser->count);
	}
	ends->if_it_is[is_or] = decided;
	return 0;
}

static int parse(struct parser *parser, const char *filter)
{
	const size_t length = strnlen(filter, TCHAN_FILTER_MAX + 1);
	struct loose_ends ends = {};

	if (length > TCHAN_FILTER_MAX)
		return refuse(parser, "the filter is longer than 1023 bytes");
	parser->rest = tchan_word_trim((struct tchan_word){ filter, filter + length });
	if (tchan_word_empty(parser->rest))
		return refuse(parser, "the filter is empty");
	if (parse_chain(parser, true, &ends))
		return -EINVAL;
	if (!tchan_word_empty(parser->rest))
		return refuse_rest(parser, "&& or ||");
	lead_to(parser, ends.if_it_is[false], TCHAN_STEP_REJECT);
	lead_to(parser, ends.if_it_is[true], TCHAN_STEP_ACCEPT);
	return 0;
}

int tchan_predicate_check(const char *filter, struct tchan_text *why)
{
	return parse(&(struct parser){ .why = why }, filter);
}

int tchan_predicate_compile(const char *filter, const char *site,
			    struct tchan_predicate **predicate, struct tchan_text *why)
{
	struct parser parser = { .why = why };
	struct tchan_predicate *made;
	size_t steps_size;

	if (parse(&parser, filter))
		return -EINVAL;
	steps_size = parser.count * sizeof(*made->steps);
	made = tchan_zalloc(sizeof(*made) + steps_size + strlen(filter) + 1);
	if (!made)
		return -ENOMEM;
	made->filter = (char *)made + sizeof(*made) + steps_size;
	memcpy(made->filter, filter, strlen(filter) + 1);
	parser = (struct parser){ .site = site, .steps = made->steps, .why = why };
	if (parse(&parser, made->filter)) {
		tchan_free(made);
		return -EINVAL;
	}
	*predicate = made;
	return 0;
}
