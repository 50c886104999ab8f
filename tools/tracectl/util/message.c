// SPDX-License-Identifier: GPL-2.0
/* Prints notes and errors on stderr, with any control characters escaped. */
#include <stdarg.h>
#include <stdio.h>

#include "lib/text/text.h"
#include "message.h"
#include "progress.h"

static __printf(1, 0) void say(const char *format, va_list args)
{
	char raw[4096], escaped[4 * sizeof(raw)];
	struct tchan_text text = TCHAN_TEXT(escaped);

	progress_hide();
	vsnprintf(raw, sizeof(raw), format, args);
	tchan_text_escaped(&text, raw, strlen(raw));
	fprintf(stderr, "tracectl: %.*s\n", (int)text.length, text.data);
}

void note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
}

void fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	exit(EXIT_USAGE);
}
