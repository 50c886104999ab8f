/* SPDX-License-Identifier: GPL-2.0 */
/* The C tokens of a print format's arguments, and the values of literals. */
#ifndef TRACECTL_TOKENS_H
#define TRACECTL_TOKENS_H

#include "nodes.h"

enum token_kind {
	TOKEN_END,
	TOKEN_NAME,
	TOKEN_NUMBER,
	TOKEN_CHARACTER,
	TOKEN_STRING,	/* with any strings that directly follow it */
	TOKEN_SIGN,	/* an operator or a bracket, or else one stray byte */
};

struct token {
	enum token_kind kind;
	struct tchan_word word;
};

/* Returns the first token of the terminated string @text. */
struct token token_at(const char *text);

static inline struct token token_after(struct token token)
{
	return token_at(token.word.end);
}

static inline bool token_is(struct token token, const char *text)
{
	return is_word(token.word, text);
}

/**
 * struct binary_operator - one of C's
 * @sign: as it is written
 * @operation: what it does
 * @rank: the higher, the more tightly it binds. The lowest is 1.
 */
struct binary_operator {
	const char *sign;
	enum operation operation;
	unsigned int rank;
};

/* Returns NULL if @sign is no binary operator. */
const struct binary_operator *binary_operator(struct tchan_word sign);

/* Returns the constant that a number, a character or a string stands for, or &unknown_node. */
const struct node *node_literal(struct obstack *memory, struct token token);

#endif /* TRACECTL_TOKENS_H */
