// SPDX-License-Identifier: GPL-2.0
#include "wildcard.h"

enum spelling { EXACT, ANY_CASE, AS_NAME };

/* The other way to spell @c, or @c itself. */
static char twin_of(char c, enum spelling spelling)
{
	if (spelling == AS_NAME && (c == '-' || c == '_'))
		return c == '-' ? '_' : '-';
	return spelling != EXACT && (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? (char)(c ^ 0x20) : c;
}

static bool is_between(u8 c, u8 low, u8 high)
{
	return c >= low && c <= high;
}

/* Returns the length of a class such as [:digit:] at @at, or 0. Sets @found if it has @c. */
static size_t match_class(const char *at, const char *end, char c, char twin, bool *found)
{
	/* Each name is followed by the first and the last character of each of its ranges. */
	static const char *const classes[] = {
		"[:alnum:]09AZaz", "[:alpha:]AZaz", "[:blank:]\t\t  ", "[:digit:]09", "[:graph:]!~",
		"[:lower:]az", "[:print:] ~", "[:punct:]!/:@[`{~", "[:space:]\t\r  ", "[:upper:]AZ",
		"[:xdigit:]09AFaf",
	};
	size_t i;

	for (i = 0; *at == '[' && i < ARRAY_SIZE(classes); i++) {
		const size_t length = strcspn(classes[i], "]") + 1;
		const char *range = classes[i] + length;

		if ((size_t)(end - at) < length || memcmp(at, classes[i], length))
			continue;
		for (; *range; range += 2)
			*found |= is_between(c, range[0], range[1]) ||
				  is_between(twin, range[0], range[1]);
		return length;
	}
	return 0;
}

/* Returns what follows the set whose "[" is before @at, or NULL if the set is not closed. */
static const char *match_set(const char *at, const char *end, char c, char twin, bool *matches)
{
	const bool inverted = at < end && (*at == '!' || *at == '^');
	const char *first = at + inverted;
	bool found = false;

	for (at = first; at < end && (*at != ']' || at == first); at++) {
		const size_t class = match_class(at, end, c, twin, &found);
		const char low = *at;

		if (class) {
			at += class - 1;
			continue;
		}
		if (end - at > 2 && at[1] == '-' && at[2] != ']')
			at += 2;
		found |= is_between(c, low, *at) || is_between(twin, low, *at);
	}
	*matches = found != inverted;
	return at < end ? at + 1 : NULL;
}

/* Returns what follows the element of a glob at @at, or NULL if @c does not match that element. */
static const char *match_element(const char *at, const char *end, char c, char twin)
{
	if (*at == '?')
		return at + 1;
	if (*at == '[') {
		bool matches;
		const char *next = match_set(at + 1, end, c, twin, &matches);

		if (next)
			return matches ? next : NULL;
	}
	if (*at == '\\' && at + 1 < end)
		at++;
	return *at == c || *at == twin ? at + 1 : NULL;
}

/* After a mismatch, only the latest star has to take one more character. */
static bool match(struct tchan_word glob, struct tchan_word text, enum spelling spelling)
{
	const char *after_star = NULL, *resume = NULL;

	while (!tchan_word_empty(text)) {
		const char c = *text.start, *next = NULL;

		if (!tchan_word_empty(glob) && *glob.start == '*') {
			after_star = ++glob.start;
			resume = text.start;
			if (tchan_word_empty(glob))
				return true;
			continue;
		}
		if (!tchan_word_empty(glob))
			next = match_element(glob.start, glob.end, c, twin_of(c, spelling));
		if (!next && !after_star)
			return false;
		glob.start = next ?: after_star;
		text.start = next ? text.start + 1 : ++resume;
	}
	while (!tchan_word_empty(glob) && *glob.start == '*')
		glob.start++;
	return tchan_word_empty(glob);
}

bool tchan_wildcard_matches(struct tchan_word glob, struct tchan_word text)
{
	return match(glob, text, EXACT);
}

bool tchan_wildcard_matches_any_case(struct tchan_word glob, struct tchan_word text)
{
	return match(glob, text, ANY_CASE);
}

bool tchan_wildcard_matches_name(const char *glob, const char *name)
{
	return match((struct tchan_word){ glob, glob + strlen(glob) },
		     (struct tchan_word){ name, name + strlen(name) }, AS_NAME);
}
