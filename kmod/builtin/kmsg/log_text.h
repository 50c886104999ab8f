/* SPDX-License-Identifier: GPL-2.0 */
/* Reading the kernel log, which a module gets only as text: "<6>[    1.234567] a line". */
#ifndef _TCHAN_KMSG_LOG_TEXT_H
#define _TCHAN_KMSG_LOG_TEXT_H

#include <linux/kmsg_dump.h>

#include "message.h"

/* Each line of a message gets a prefix, and a message may be nothing but newlines. */
#define TCHAN_LOG_PREFIX_MAX	48

/**
 * struct tchan_log_text - a place in the kernel log
 * @iter: the next message
 * @has_times: the lines have them, as they do unless printk.time is off
 * @next: the next line in @buffer
 * @end: of the message in @buffer
 * @buffer: the message that was read last
 */
struct tchan_log_text {
	struct kmsg_dump_iter iter;
	bool has_times;
	const char *next;
	const char *end;
	char buffer[TCHAN_KMSG_TEXT_SIZE * (TCHAN_LOG_PREFIX_MAX + 1) + 1];
};

/* @time_ns is by the log's clock. @text has no newline. */
struct tchan_log_line {
	int facility;
	int level;
	bool has_time;
	u64 time_ns;
	const char *text;
	size_t length;
};

/* Starts at the oldest message that nobody has cleared. All of these work in any context. */
void tchan_log_text_open(struct tchan_log_text *log);

/* Whether all has been read that the log held when it was opened. */
bool tchan_log_text_is_past_start(const struct tchan_log_text *log);

/* Reads the next message, and adds to @lost those that went before it unread. False at the end. */
bool tchan_log_text_read(struct tchan_log_text *log, u64 *lost);

/* Takes the next line of that message. False if there is none. */
bool tchan_log_text_line(struct tchan_log_text *log, struct tchan_log_line *line);

/*
 * Whether a message from @sequence on has the first line of @text in it, or may have had before
 * it was overwritten. The place in the log stays, but the lines that were not yet taken are gone.
 */
bool tchan_log_text_has(struct tchan_log_text *log, u64 sequence, char *text, size_t length);

#endif /* _TCHAN_KMSG_LOG_TEXT_H */
