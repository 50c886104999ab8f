// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>

#include "screen.h"

/* The flags of the page allocator, which nest most deeply, need about 25. */
#define MAX_DEPTH	64

#define OPEN		SCREEN_LIST "(("
#define CLOSE		"))"

/**
 * struct screen - the state of a rewrite
 * @source: the original text
 * @token: the next of its tokens
 * @out: takes the new text
 * @depth: how many brackets are open
 */
struct screen {
	const char *source;
	struct token token;
	FILE *out;
	unsigned int depth;
};

static bool copy_expression(struct screen *screen);

static bool take(struct screen *screen, const char *text)
{
	if (!token_is(screen->token, text))
		return false;
	screen->token = token_after(screen->token);
	return true;
}

/* Replaces the next token by a mark, with text around it. */
static void mark(struct screen *screen, const char *before, enum mark letter, const char *after)
{
	fprintf(screen->out, "%s%c%td%s", before, letter, screen->token.word.start - screen->source,
		after);
	screen->token = token_after(screen->token);
}

static bool starts_type(struct token bracket)
{
	return token_is(bracket, "(") && type_starts_with(token_after(bracket).word);
}

static bool mark_type(struct screen *screen, enum mark letter, const char *after)
{
	take(screen, "(");
	mark(screen, "", letter, after);
	while (screen->token.kind == TOKEN_NAME || token_is(screen->token, "*"))
		screen->token = token_after(screen->token);
	return take(screen, ")");
}

static bool copy_list(struct screen *screen)
{
	if (++screen->depth > MAX_DEPTH)
		return false;
	fputs(OPEN, screen->out);
	if (!copy_expression(screen))
		return false;
	fputs(CLOSE, screen->out);
	screen->depth--;
	return true;
}

/* The next token is a function's name or a '{'. */
static bool copy_call(struct screen *screen)
{
	const char *closing = screen->token.kind == TOKEN_NAME ? ")" : "}";

	mark(screen, OPEN, MARK_CALL, "");
	if (*closing == ')')
		take(screen, "(");
	while (!take(screen, closing)) {
		fputs(" + ", screen->out);
		if (!copy_list(screen) || !(take(screen, ",") || token_is(screen->token, closing)))
			return false;
	}
	fputs(CLOSE, screen->out);
	return true;
}

static bool copy_member(struct screen *screen)
{
	const struct token name = screen->token;

	if (name.kind != TOKEN_NAME)
		return false;
	fprintf(screen->out, "REC->%.*s", (int)tchan_word_length(name.word), name.word.start);
	screen->token = token_after(name);
	return true;
}

/*
 * The entry's header is not stored, but the record has what these uses of it ask for. Each
 * becomes a call of the function that has the member's name.
 */
static bool copy_header_use(struct screen *screen)
{
	static const struct {
		const char *text;
		const char *followed_by;
	} uses[] = {
		{ "REC->ent.pid", "," },
		{ "(REC->common_flags & 0x18)", " ?" },
	};
	const char *start = screen->token.word.start;

	for (size_t i = 0; i < ARRAY_SIZE(uses); i++) {
		const size_t length = strlen(uses[i].text);

		if (strncmp(start, uses[i].text, length) ||
		    strncmp(start + length, uses[i].followed_by, strlen(uses[i].followed_by)))
			continue;
		screen->token = token_at(strchr(start, '>') + 1);
		mark(screen, OPEN, MARK_CALL, CLOSE);
		screen->token = token_at(start + length);
		return true;
	}
	return false;
}

static bool copy_primary(struct screen *screen)
{
	const struct token token = screen->token, next = token_after(token);

	if (copy_header_use(screen))
		return true;
	/* A macro that takes the entry as its argument leaves "(REC)->member". */
	if (token_is(token, "(") && token_is(next, "REC") && token_is(token_after(next), ")"))
		return take(screen, "(") && take(screen, "REC") && take(screen, ")") &&
		       take(screen, "->") && copy_member(screen);
	if (take(screen, "REC"))
		return take(screen, "->") && copy_member(screen);
	if (take(screen, "("))
		return copy_list(screen) && take(screen, ")");
	if (starts_type(next) && take(screen, "sizeof"))
		return mark_type(screen, MARK_SIZE, "");
	if (token_is(token, "{") || (token.kind == TOKEN_NAME && token_is(next, "(")))
		return copy_call(screen);
	if (token.kind == TOKEN_END || token.kind == TOKEN_SIGN)
		return false;
	mark(screen, "", MARK_VALUE, "");
	return true;
}

static bool is_unary(struct token token)
{
	return tchan_word_length(token.word) == 1 && strchr("+-~!*&", *token.word.start);
}

static bool copy_operand(struct screen *screen)
{
	while (is_unary(screen->token) || starts_type(screen->token)) {
		if (is_unary(screen->token))
			mark(screen, "", MARK_UNARY, " + ");
		else if (!mark_type(screen, MARK_CAST, " + "))
			return false;
	}
	if (!copy_primary(screen))
		return false;
	for (;;) {
		if (token_is(screen->token, "[")) {
			mark(screen, " + ", MARK_INDEX, " + ");
			if (!copy_list(screen) || !take(screen, "]"))
				return false;
		} else if (take(screen, "->")) {
			mark(screen, " + ", MARK_ARROW, "");
		} else {
			return true;
		}
	}
}

static bool copy_expression(struct screen *screen)
{
	unsigned int open_choices = 0;

	while (copy_operand(screen)) {
		const struct token sign = screen->token;

		if (token_is(sign, "?"))
			open_choices++;
		else if (open_choices && token_is(sign, ":"))
			open_choices--;
		else if (!binary_operator(sign.word))
			return !open_choices;
		if (open_choices > MAX_DEPTH)
			return false;
		fprintf(screen->out, " %.*s ", (int)tchan_word_length(sign.word), sign.word.start);
		screen->token = token_after(sign);
	}
	return false;
}

char *screen_arguments(const char *arguments)
{
	struct screen screen = { .source = arguments, .token = token_at(arguments) };
	bool is_good = true;
	size_t length;
	char *text;

	screen.out = need(open_memstream(&text, &length));
	while (is_good && screen.token.kind != TOKEN_END) {
		fputs(", ", screen.out);
		is_good = copy_list(&screen) &&
			  (take(&screen, ",") || screen.token.kind == TOKEN_END);
	}
	if (fclose(screen.out))
		fail("out of memory");
	if (is_good)
		return text;
	free(text);
	return NULL;
}
