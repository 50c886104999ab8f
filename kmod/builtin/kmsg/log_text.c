// SPDX-License-Identifier: GPL-2.0
#include <linux/ctype.h>
#include <linux/string.h>

#include "log_text.h"

/* If so many messages start with a time, it is the log that has put it there. */
#define SAMPLES		16

static void go_to_start(struct tchan_log_text *log)
{
	/* Without CONFIG_PRINTK, the rewind leaves it as it is. */
	log->iter = (struct kmsg_dump_iter){};
	kmsg_dump_rewind(&log->iter);
}

bool tchan_log_text_is_past_start(const struct tchan_log_text *log)
{
	return log->iter.cur_seq >= log->iter.next_seq;
}

bool tchan_log_text_read(struct tchan_log_text *log, u64 *lost)
{
	const u64 expected = log->iter.cur_seq;
	size_t length = 0;
	const bool found = kmsg_dump_get_line(&log->iter, true, log->buffer, sizeof(log->buffer),
					      &length);

	log->next = log->buffer;
	log->end = log->buffer + length;
	if (found)
		*lost += log->iter.cur_seq - 1 - expected;
	return found;
}

/* Takes a number that stands between two characters, as in "<6>", with any spaces before it. */
static bool take_number(const char **text, char before, char after, u64 *number)
{
	const char *digits, *end;

	if (**text != before)
		return false;
	digits = *text + 1 + strspn(*text + 1, " ");
	for (*number = 0, end = digits; isdigit(*end); end++)
		*number = *number * 10 + *end - '0';
	if (end == digits || *end != after)
		return false;
	*text = end;
	return true;
}

/* Takes "[    1.234567]". */
static bool take_time(const char **text, u64 *time_ns)
{
	const char *rest = *text;
	u64 seconds, microseconds;

	if (!take_number(&rest, '[', '.', &seconds) || !take_number(&rest, '.', ']', &microseconds))
		return false;
	*time_ns = seconds * NSEC_PER_SEC + microseconds * NSEC_PER_USEC;
	*text = rest + 1;
	return true;
}

bool tchan_log_text_line(struct tchan_log_text *log, struct tchan_log_line *line)
{
	const char *text = log->next, *const end = memchr(text, '\n', log->end - text);
	u64 priority = LOGLEVEL_INFO;

	if (!end)
		return false;
	log->next = end + 1;
	if (take_number(&text, '<', '>', &priority))
		text++;
	line->facility = priority >> 3;
	line->level = priority & LOGLEVEL_DEBUG;
	line->has_time = log->has_times && take_time(&text, &line->time_ns);
	/* A thread id or a CPU follows, as in "[  T123]". */
	if (IS_ENABLED(CONFIG_PRINTK_CALLER))
		text = strchrnul(text, ']') + 1;
	text += line->has_time || IS_ENABLED(CONFIG_PRINTK_CALLER);
	line->text = min(text, end);
	line->length = end - line->text;
	return true;
}

void tchan_log_text_open(struct tchan_log_text *log)
{
	struct tchan_log_line line;
	unsigned int i;
	u64 lost = 0;

	log->has_times = true;
	go_to_start(log);
	for (i = 0; i < SAMPLES && tchan_log_text_read(log, &lost); i++)
		if (tchan_log_text_line(log, &line))
			log->has_times &= line.has_time;
	go_to_start(log);
}

bool tchan_log_text_has(struct tchan_log_text *log, u64 sequence, char *text, size_t length)
{
	const struct kmsg_dump_iter place = log->iter;
	char *const end = memchr(text, '\n', length) ?: text + length;
	const char kept = *end;
	bool found = false;
	u64 lost = 0;

	*end = '\0';
	log->iter.cur_seq = sequence;
	while (!found && tchan_log_text_read(log, &lost))
		found = lost || strstr(log->buffer, text);
	*end = kept;
	log->iter = place;
	log->next = log->end;
	return found;
}
