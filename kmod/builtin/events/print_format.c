// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>

#include "lib/text/conversion.h"
#include "print_format.h"

#define FORMAT_END	"\", "
#define MEMBER_START	"REC->"

static bool is_in_name(char c)
{
	return isalnum(c) || c == '_';
}

/* Returns the end of the name, number, literal or other character at @at. NULL if it has none. */
static const char *token_end(const char *at)
{
	const char first = *at++;

	if (first == '"' || first == '\'') {
		for (; *at != first; at++) {
			at += *at == '\\';
			if (!*at)
				return NULL;
		}
		return at + 1;
	}
	while (is_in_name(first) && is_in_name(*at))
		at++;
	return at;
}

/* Quotes within the printk format are not escaped. So it ends where the rest has them in pairs. */
static const char *find_arguments(const char *format)
{
	const char *start = format;

	while ((start = strstr(start, FORMAT_END))) {
		const char *at;

		start += strlen(FORMAT_END);
		for (at = start; at && *at; at = token_end(at))
			;
		if (at)
			return start;
	}
	return format + strlen(format);
}

/* Takes one argument from @rest. */
static struct tchan_word next_argument(const char **rest)
{
	struct tchan_word argument = { *rest, *rest };
	int depth = 0;

	for (; *argument.end && (depth || *argument.end != ',');
	     argument.end = token_end(argument.end))
		depth += !!strchr("({[", *argument.end) - !!strchr(")}]", *argument.end);
	*rest = argument.end + !!*argument.end;
	return argument;
}

static bool mentions(struct tchan_word argument, const char *member)
{
	const size_t length = strlen(member);
	const char *at = argument.start;

	while ((at = strnstr(at, MEMBER_START, argument.end - at))) {
		at += strlen(MEMBER_START);
		if (!strncmp(at, member, length) && !is_in_name(at[length]))
			return true;
	}
	return false;
}

static unsigned int way_of_printing(const struct tchan_conversion *conversion)
{
	switch (conversion->type) {
	case 'd':
	case 'i':
		return TCHAN_PRINTED_SIGNED;
	case 'x':
	case 'X':
		return TCHAN_PRINTED_HEX;
	case 's':
		return TCHAN_PRINTED_STRING;
	case 'p':
		if (*conversion->extension == 'S')
			return TCHAN_PRINTED_PLACE;
		return *conversion->extension == 's' ? TCHAN_PRINTED_SYMBOL : TCHAN_PRINTED_HEX;
	default:
		return 0;
	}
}

unsigned int tchan_format_prints(const char *format, const char *member)
{
	const char *const arguments = find_arguments(format), *rest = arguments;
	struct tchan_conversion conversion = { .end = format };
	unsigned int ways = 0;

	while (tchan_conversion_next(conversion.end, &conversion) && conversion.type &&
	       conversion.start < arguments) {
		if (conversion.flags & TCHAN_FLAG_STAR_WIDTH)
			next_argument(&rest);
		if (conversion.flags & TCHAN_FLAG_STAR_PRECISION)
			next_argument(&rest);
		if (conversion.type != '%' && mentions(next_argument(&rest), member))
			ways |= way_of_printing(&conversion);
	}
	return ways;
}

/* Members and functions are no enumerators. Nor are the kernel's types, which are in lower case. */
static bool may_be_enumerator(struct tchan_word token)
{
	const char *at;

	if (!is_in_name(*token.start) || isdigit(*token.start) || *token.end == '(' ||
	    token.start[-1] == '.' || str_has_prefix(token.start - 2, "->") ||
	    str_has_prefix(token.start, MEMBER_START))
		return false;
	for (at = token.start; at < token.end; at++)
		if (isupper(*at))
			return true;
	return false;
}

void tchan_format_resolve(const char *format, struct tchan_enums *enums, const char *module,
			  struct tchan_text *text)
{
	struct tchan_word token = { format, find_arguments(format) };

	tchan_text_word(text, token);
	while (*token.end) {
		s64 value;

		token = (struct tchan_word){ token.end, token_end(token.end) };
		if (!may_be_enumerator(token) || !tchan_enums_find(enums, module, token, &value)) {
			tchan_text_word(text, token);
			continue;
		}
		if (value < 0)
			tchan_text_char(text, '-');
		tchan_text_number(text, value < 0 ? -(u64)value : value, 0, ' ');
	}
}
