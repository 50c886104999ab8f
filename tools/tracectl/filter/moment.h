/* SPDX-License-Identifier: GPL-2.0 */
/* A point in a history, as people type it: 8.5, -1h30m, now, 13:05, 2031-04-05 13:05:07. */
#ifndef TRACECTL_MOMENT_H
#define TRACECTL_MOMENT_H

#include "lib/text/platform.h"

enum moment_kind {
	MOMENT_NONE,
	MOMENT_SHOWN,		/* @ns is a time as the lines have it */
	MOMENT_AGO,		/* @ns before the end */
	MOMENT_DATE,		/* @ns after @date */
	MOMENT_TIME_OF_DAY,	/* the same, on the day of the end or the day before */
};

/* @date is local time, unless it @has_zone. @text is what was typed. */
struct moment {
	enum moment_kind kind;
	u64 ns;
	struct tm date;
	bool has_zone;
	long zone_offset_s;
	const char *text;
};

/* @arg is the value of @option; a bad one is a usage error. */
struct moment moment_parse(const char *option, const char *arg);

static inline bool moment_needs_end(const struct moment *moment)
{
	return moment->kind == MOMENT_AGO || moment->kind == MOMENT_TIME_OF_DAY;
}

/*
 * Converts @moment to the CLOCK_MONOTONIC of @run, on which the history ends at @end_ns. A
 * negative result is before the boot. A MOMENT_SHOWN is returned as it was typed.
 */
__int128 moment_resolve(const struct moment *moment, const struct tchan_run *run, __int128 end_ns);

#endif /* TRACECTL_MOMENT_H */
