// SPDX-License-Identifier: GPL-2.0
/* Parses the times of --since and --until, and places them in a run. */
#include "lib/text/amount.h"
#include "util/message.h"
#include "moment.h"

#define SECOND	1000000000ULL

/* Takes the decimals of a second, to the nanosecond. "date -Ins" writes a comma before them. */
static u64 take_fraction(const char **cursor)
{
	u64 fraction = 0, unit = SECOND;

	if (**cursor != '.' && **cursor != ',')
		return 0;
	for (++*cursor; tchan_is_digit(**cursor); ++*cursor) {
		unit /= 10;
		fraction += (**cursor - '0') * unit;
	}
	return fraction;
}

static struct tchan_word word_from(const char *text)
{
	return tchan_word_trim((struct tchan_word){ text, strchr(text, 0) });
}

/* In a moment, a number without a unit counts seconds. */
static bool parse_duration(struct tchan_word word, u64 *ns, bool *has_unit)
{
	struct tchan_amount amount;

	if (tchan_amount_parse(word, TCHAN_MEASURE_TIME, &amount))
		return false;
	*has_unit = tchan_amount_has_unit(&amount);
	if (!*has_unit)
		amount.terms[0].factor = SECOND;
	return !tchan_amount_value(&amount, ns);
}

static bool parse_span(const char *text, struct moment *moment)
{
	struct tchan_word word = word_from(text + (*text == '-'));
	bool ago = *text == '-', has_unit;

	if (tchan_word_length(word) >= strlen("ago") && !strcasecmp(word.end - 3, "ago")) {
		word.end -= 3;
		ago = true;
	}
	if (!parse_duration(word, &moment->ns, &has_unit))
		return false;
	moment->kind = ago || has_unit ? MOMENT_AGO : MOMENT_SHOWN;
	return true;
}

static bool parse_epoch(const char *text, struct moment *moment)
{
	bool has_unit;

	*moment = (struct moment){
		.kind = MOMENT_DATE,
		.date = { .tm_year = 70, .tm_mday = 1 },
		.has_zone = true,
	};
	return *text == '@' && parse_duration(word_from(text + 1), &moment->ns, &has_unit) &&
	       !has_unit;
}

/* Takes nothing at all, UTC, Z, or an offset such as +02, +0200 or +02:00. */
static bool parse_zone(const char *text, struct moment *moment)
{
	const struct tchan_word zone = word_from(text);
	struct tm offset = {};
	const char *rest;

	moment->has_zone = !tchan_word_empty(zone);
	moment->zone_offset_s = 0;
	if (!moment->has_zone || tchan_word_is(zone, "utc") || tchan_word_is(zone, "z"))
		return true;
	rest = strptime(zone.start, "%z", &offset);
	moment->zone_offset_s = offset.tm_gmtoff;
	return rest == zone.end && labs(offset.tm_gmtoff) < 24L * 3600;
}

static bool parse_date(const char *text, const char *format, struct moment *moment)
{
	struct tm date = { .tm_mday = 1, .tm_isdst = -1 }, normal;
	const char *rest = strptime(text, format, &date);

	if (!rest)
		return false;
	moment->kind = strchr(format, 'Y') ? MOMENT_DATE : MOMENT_TIME_OF_DAY;
	moment->date = date;
	moment->ns = strchr(format, 'S') ? take_fraction(&rest) : 0;
	/* strptime() takes the 31st of February. */
	normal = date;
	timegm(&normal);
	return normal.tm_mday == date.tm_mday && parse_zone(rest, moment);
}

struct moment moment_parse(const char *option, const char *arg)
{
	static const char *const formats[] = {
		"%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%dt%H:%M:%S", "%Y-%m-%d %H:%M",
		"%Y-%m-%dT%H:%M", "%Y-%m-%dt%H:%M", "%Y-%m-%dT%H", "%Y-%m-%d", "%H:%M:%S",
		"%H:%M",
	};
	struct tchan_word word = tchan_word_of(arg);
	struct moment moment = {};
	bool good;
	char *text;

	/* A time that is pasted from a line of output still has its brackets. */
	if (tchan_word_length(word) > 1 && *word.start == '[' && word.end[-1] == ']')
		word = tchan_word_trim((struct tchan_word){ word.start + 1, word.end - 1 });
	text = need(strndup(word.start, tchan_word_length(word)));
	good = parse_span(tchan_word_is(word, "now") ? "-0" : text, &moment) ||
	       parse_epoch(text, &moment);
	for (size_t i = 0; !good && i < ARRAY_SIZE(formats); i++)
		good = parse_date(text, formats[i], &moment);
	free(text);
	if (!good)
		fail_usage("%s '%s': expected a time as shown (8.5), one before the end (-10s), %s",
			   option, arg,
			   "or by the clock (13:05, 2031-04-05 13:05:07, @1933160707)");
	moment.text = arg;
	return moment;
}

static __int128 wall_ns(struct tm date, const struct moment *moment)
{
	const time_t seconds = moment->has_zone ? timegm(&date) - moment->zone_offset_s :
						  mktime(&date);

	return (__int128)seconds * SECOND + moment->ns;
}

static __int128 last_time_of_day(const struct moment *moment, s64 end_wall_ns)
{
	const time_t end = end_wall_ns / (s64)SECOND + moment->zone_offset_s;
	struct tm date = moment->date, today = {};

	(moment->has_zone ? gmtime_r : localtime_r)(&end, &today);
	date.tm_year = today.tm_year;
	date.tm_mon = today.tm_mon;
	date.tm_mday = today.tm_mday;
	/*
	 * A time shortly after the end still means today, as in "--until 13:06" for a crash at
	 * 13:05.
	 */
	if (wall_ns(date, moment) > end_wall_ns + (__int128)12 * 3600 * SECOND)
		date.tm_mday--;
	return wall_ns(date, moment);
}

__int128 moment_resolve(const struct moment *moment, const struct tchan_run *run, __int128 end_ns)
{
	__int128 ns = moment->ns;

	if (moment->kind == MOMENT_AGO)
		ns = end_ns - ns;
	else if (moment->kind == MOMENT_DATE)
		ns = wall_ns(moment->date, moment) - run->wall_offset_ns;
	else if (moment->kind == MOMENT_TIME_OF_DAY)
		ns = last_time_of_day(moment,
				      (s64)(end_ns + run->wall_offset_ns)) - run->wall_offset_ns;
	return ns;
}
