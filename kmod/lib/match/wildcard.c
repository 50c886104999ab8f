// SPDX-License-Identifier: GPL-2.0
#include "wildcard.h"

/* The other way to spell @c in a name, or @c itself. */
static char twin_of(char c)
{
	if (c == '-' || c == '_')
		return c == '-' ? '_' : '-';
	return (c | 0x20) >= 'a' && (c | 0x20) <= 'z' ? (char)(c ^ 0x20) : c;
}

static bool is_between(u8 c, u8 low, u8 high)
{
	return c >= low && c <= high;
}

/* Returns what follows the set whose "[" is before @at, or NULL if the set is not closed. */
static const char *match_set(const char *at, const char *end, char c, char twin, bool *matches)
{
	const bool inverted = at < end && (*at == '!' || *at == '^');
	const char *first = at + inverted;
	bool found = false;

	for (at = first; at < end && (*at != ']' || at == first); at++) {
		const char low = *at;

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
static bool match(struct tchan_word glob, struct tchan_word text, bool is_name)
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
			next = match_element(glob.start, glob.end, c, is_name ? twin_of(c) : c);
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
	return match(glob, text, false);
}

bool tchan_wildcard_matches_name(const char *glob, const char *name)
{
	return match((struct tchan_word){ glob, glob + strlen(glob) },
		     (struct tchan_word){ name, name + strlen(name) }, true);
}
