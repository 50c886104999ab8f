// SPDX-License-Identifier: GPL-2.0
#include <stdint.h>

#include "tokens.h"

#define SPACES		" \t\n"
#define NAME_CHARS	"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789"

static const struct binary_operator operators[] = {
	{ "*", OP_MULTIPLY, 10 }, { "/", OP_DIVIDE, 10 }, { "%", OP_REMAINDER, 10 },
	{ "+", OP_ADD, 9 }, { "-", OP_SUBTRACT, 9 },
	{ "<<", OP_SHIFT_LEFT, 8 }, { ">>", OP_SHIFT_RIGHT, 8 },
	{ "<", OP_LESS, 7 }, { "<=", OP_LESS_OR_EQUAL, 7 },
	{ ">", OP_MORE, 7 }, { ">=", OP_MORE_OR_EQUAL, 7 },
	{ "==", OP_EQUAL, 6 }, { "!=", OP_UNEQUAL, 6 },
	{ "&", OP_AND, 5 }, { "^", OP_XOR, 4 }, { "|", OP_OR, 3 },
	{ "&&", OP_AND_THEN, 2 }, { "||", OP_OR_ELSE, 1 },
};

const struct binary_operator *binary_operator(struct tchan_word sign)
{
	for (size_t i = 0; i < ARRAY_SIZE(operators); i++)
		if (is_word(sign, operators[i].sign))
			return &operators[i];
	return NULL;
}

/* Returns what follows the quote that closes the one at @open, or NULL if none does. */
static const char *skip_quoted(const char *open)
{
	const char *at = open + 1;

	while (*at && *at != *open)
		at += *at == '\\' && at[1] ? 2 : 1;
	return *at ? at + 1 : NULL;
}

static const char *skip_strings(const char *open)
{
	const char *end = NULL;

	while (*open == '"' && skip_quoted(open)) {
		end = skip_quoted(open);
		open = end + strspn(end, SPACES);
	}
	return end;
}

struct token token_at(const char *text)
{
	const char *start = text + strspn(text, SPACES), *end = start + strspn(start, NAME_CHARS);
	struct tchan_word pair;

	if (!*start)
		return (struct token){ TOKEN_END, { start, start } };
	if (end > start)
		return (struct token){ tchan_is_digit(*start) ? TOKEN_NUMBER : TOKEN_NAME,
				       { start, end } };
	end = *start == '\'' ? skip_quoted(start) : skip_strings(start);
	if (end)
		return (struct token){ *start == '"' ? TOKEN_STRING : TOKEN_CHARACTER,
				       { start, end } };

	pair = (struct tchan_word){ start, start + 1 + !!start[1] };
	if (!binary_operator(pair) && !is_word(pair, "->") && !is_word(pair, "++") &&
	    !is_word(pair, "--"))
		pair.end = start + 1;
	return (struct token){ TOKEN_SIGN, pair };
}

/* Takes one character of a literal, or its escape. */
static char take_character(const char **at)
{
	static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
	const char *letter;
	unsigned int code = 0;

	if (*(*at)++ != '\\')
		return (*at)[-1];
	if (**at == 'x') {
		while (tchan_digit_value(*++*at) < 16)
			code = code << 4 | tchan_digit_value(**at);
		return (char)code;
	}
	if (tchan_digit_value(**at) < 8) {
		for (int i = 0; i < 3 && tchan_digit_value(**at) < 8; i++)
			code = code << 3 | tchan_digit_value(*(*at)++);
		return (char)code;
	}
	letter = strchr(letters, *(*at)++);
	return *(letter ? &meanings[letter - letters] : *at - 1);
}

static const struct node *string_literal(struct obstack *memory, struct tchan_word word)
{
	bool is_inside = false;

	for (const char *at = word.start; at < word.end;) {
		if (*at == '"' || !is_inside)
			is_inside ^= *at++ == '"';
		else
			obstack_1grow(memory, take_character(&at));
	}
	obstack_1grow(memory, '\0');
	return node_string(memory, obstack_finish(memory));
}

/* A number has the first type that holds it, of those that its base and suffix allow. */
static const struct node *number_literal(struct obstack *memory, struct tchan_word word)
{
	const bool is_decimal = *word.start != '0';
	bool is_unsigned = false, is_long = false;
	struct type type;
	char *suffix;
	u64 number;

	errno = 0;
	if (!strncasecmp(word.start, "0b", 2))
		number = strtoull(word.start + 2, &suffix, 2);
	else
		number = strtoull(word.start, &suffix, 0);
	if (errno || suffix + strspn(suffix, "uUlL") != word.end)
		return &unknown_node;
	for (; suffix < word.end; suffix++) {
		is_unsigned |= tolower(*suffix) == 'u';
		is_long |= tolower(*suffix) == 'l';
	}
	is_long |= number > (is_decimal && !is_unsigned ? INT32_MAX : UINT32_MAX);
	type = (struct type){ .size = is_long ? sizeof(u64) : sizeof(u32) };
	type.is_signed = !is_unsigned && number <= (is_long ? INT64_MAX : INT32_MAX);
	return node_number(memory, type, number);
}

const struct node *node_literal(struct obstack *memory, struct token token)
{
	const char *at = token.word.start + 1;
	u8 character;

	if (token.kind == TOKEN_STRING)
		return string_literal(memory, token.word);
	if (token.kind == TOKEN_NUMBER)
		return number_literal(memory, token.word);
	if (token.kind != TOKEN_CHARACTER)
		return &unknown_node;
	character = take_character(&at);
	return at + 1 == token.word.end ? node_number(memory, (struct type)TYPE_INT, character) :
					  &unknown_node;
}
