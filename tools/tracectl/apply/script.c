// SPDX-License-Identifier: GPL-2.0
/* Splits a settings file into words. wordexp() cannot do it, since it always expands. */
#include <stdio.h>

#include "util/message.h"
#include "script.h"

#define BYTE_ORDER_MARK	"\xef\xbb\xbf"

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

struct script script_read(const char *path)
{
	char *text = need(calloc(1, SCRIPT_MAX_SIZE + 1));
	FILE *file = fopen(path, "re");
	const size_t size = file ? fread(text, 1, SCRIPT_MAX_SIZE + 1, file) : 0;

	if (!file || ferror(file))
		fail("cannot read %s: %m", path);
	fclose(file);
	if (size > SCRIPT_MAX_SIZE)
		fail("%s is too large: a settings file holds at most %dK", path,
		     SCRIPT_MAX_SIZE >> 10);
	text = need(realloc(text, size + 1));
	return (struct script){ .name = path, .at = text, .end = text + size };
}

/* Returns the next line, without its LF, CRLF or CR. */
static char *take_line(struct script *script)
{
	char *line = script->at, *end;

	*script->end = '\0';
	message_set_place(script->name, ++script->line);
	if (starts_with(line, "\xff\xfe") || starts_with(line, "\xfe\xff"))
		fail("this is UTF-16; save the file as UTF-8");
	end = line + strcspn(line, "\r\n");
	if (!*end && end < script->end)
		fail("a NUL byte, as in UTF-16 or a binary file; save the file as UTF-8 text");
	script->at = end + (starts_with(end, "\r\n") ? 2 : 1);
	*end = '\0';
	/* Files that were joined have the mark on a later line too. */
	return line + (starts_with(line, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* Outside quotes, refuses what a shell would act on, and what only looks like plain text. */
static void check_unquoted(const char *at)
{
	static const struct {
		const char *characters[5];
		const char *cause;
	} mistakes[] = {
		{ { "\u2018", "\u2019", "\u201c", "\u201d", "\u201e" },
		  "a curly quote; write ' or \"" },
		{ { "\u2013", "\u2014", "\u2212" }, "a typographic dash; write - or --" },
		{ { "\u00a0", "\u202f" }, "a no-break space; write a plain one" },
		{ { ";", "&" }, "a ; or & outside quotes; write one command a line" },
		{ { "$", "`" }, "a $ or ` outside quotes; nothing is expanded in a settings file" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(mistakes); i++)
		for (size_t j = 0; j < ARRAY_SIZE(mistakes[i].characters); j++)
			if (mistakes[i].characters[j] && starts_with(at, mistakes[i].characters[j]))
				fail("%s", mistakes[i].cause);
	if ((u8)*at < ' ' || (u8)*at > '~')
		fail("the byte %#04x is not printable ASCII, and so needs quotes: %.20s", (u8)*at,
		     at);
}

static bool is_blank(char c)
{
	return c == ' ' || c == '\t';
}

static bool can_be_escaped(char c, char quote)
{
	return !quote || (quote == '"' && strchr("\"\\$`", c));
}

/* Takes the quotes out of the word at @word and ends it. Returns what follows it. */
static char *take_word(char *word)
{
	char *from = word, *to = word, quote = 0;

	for (; *from && (quote || !is_blank(*from)); from++) {
		if (*from == quote) {
			quote = 0;
		} else if (!quote && (*from == '\'' || *from == '"')) {
			quote = *from;
		} else if (*from == '\\' && !from[1]) {
			fail("a \\ at the end of a line; write each command on one line");
		} else if (*from == '\\' && can_be_escaped(from[1], quote)) {
			*to++ = *++from;
		} else {
			if (!quote)
				check_unquoted(from);
			*to++ = *from;
		}
	}
	if (quote)
		fail("the quote %c is not closed", quote);
	from += *from != '\0';
	*to = '\0';
	return from;
}

bool script_next(struct script *script, struct words *words)
{
	while (script->at < script->end) {
		char *at = take_line(script);

		*words = (struct words){ need(calloc(strlen(at) / 2 + 2, sizeof(char *))), 0 };
		for (at += strspn(at, " \t"); *at && *at != '#'; at += strspn(at, " \t")) {
			words->items[words->count++] = at;
			at = take_word(at);
		}
		if (words->count)
			return true;
		free(words->items);
		words->items = NULL;
	}
	message_set_place(NULL, 0);
	return false;
}
