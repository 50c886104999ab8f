/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Checks the arguments of a print format, and rewrites them for libtraceevent.
 *
 * The library's parser crashes on some malformed input, misreads casts and prefix operators,
 * and refuses functions that it does not know. So it is given only well-formed text, in which
 * binary operators and "?:" join three kinds of operand:
 *
 *	REC->member
 *	a mark: a letter of enum mark, and then the offset of a token in the original text
 *	SCREEN_LIST((...)), for anything in brackets
 *
 * A '+' ties a mark to the operand that it belongs to. If the list is called L, "f(-a, b[1])"
 * becomes "L((f0 + L((u2 + v3)) + L((v6 + i7 + L((v8))))))".
 */
#ifndef TRACECTL_SCREEN_H
#define TRACECTL_SCREEN_H

#include "tokens.h"

#define SCREEN_LIST	"list"

enum mark {
	MARK_VALUE = 'v',	/* a literal or a name */
	MARK_SIZE = 'z',	/* the type in a sizeof */
	MARK_UNARY = 'u',	/* before its operand */
	MARK_CAST = 'c',	/* the type, before its operand */
	MARK_CALL = 'f',	/* a function's name or a '{', before a list for each argument */
	MARK_INDEX = 'i',	/* between an array and the list that is its index */
	MARK_ARROW = 'm',	/* the name of a member, after a pointer */
};

/* Returns the rewritten @arguments, to be freed, or NULL if they are not of the C that it knows. */
char *screen_arguments(const char *arguments);

#endif /* TRACECTL_SCREEN_H */
