// SPDX-License-Identifier: GPL-2.0
/* Prints notes and errors on stderr, with any control characters escaped. */
#include <stdarg.h>
#include <stdio.h>

#include "lib/text/text.h"
#include "message.h"
#include "progress.h"

static const char *place_file;
static unsigned int place_line;

void message_set_place(const char *file, unsigned int line)
{
	place_file = file;
	place_line = line;
}

static __printf(1, 0) void say(const char *format, va_list args)
{
	char raw[4096], escaped[4 * sizeof(raw)];
	struct tchan_text text = TCHAN_TEXT(escaped);
	int used = 0;

	progress_hide();
	if (place_file)
		used = snprintf(raw, sizeof(raw), "%.2000s:%u: ", place_file, place_line);
	vsnprintf(raw + used, sizeof(raw) - used, format, args);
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

void fail_with(int status, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	exit(status);
}

void fail_usage(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	exit(place_file ? EXIT_FAILURE : EXIT_USAGE);
}
