// SPDX-License-Identifier: GPL-2.0
/* A list of words from the command line. */
#include "message.h"
#include "words.h"

char *words_join(const struct words *words)
{
	size_t size = 1;
	char *text, *end;

	for (size_t i = 0; i < words->count; i++)
		size += strlen(words->items[i]) + 1;
	text = need(calloc(1, size));
	end = text;
	for (size_t i = 0; i < words->count; i++)
		end = stpcpy(stpcpy(end, i ? " " : ""), words->items[i]);
	return text;
}
