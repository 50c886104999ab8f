/* SPDX-License-Identifier: GPL-2.0 */
/* The channel, and the one record that it has for each line. Any context, with interrupts off. */
#ifndef _TCHAN_KMSG_LINE_H
#define _TCHAN_KMSG_LINE_H

#include "ring/ring.h"
#include "message.h"

extern struct tchan_channel tchan_kmsg;

/* This is settled when a line begins, and holds for all its parts. */
enum tchan_kmsg_fate {
	TCHAN_KMSG_RECORDED,
	TCHAN_KMSG_REFUSED,
	TCHAN_KMSG_UNWANTED,
};

/**
 * struct tchan_kmsg_line - a line that is being put together
 * @record: describes the payload, once the line has been sealed
 * @fate: what becomes of it
 * @length: of its text
 * @cut: there was more
 * @groups: the payload starts here, and goes on as a call site's would
 * @level: the record's
 * @blob: the length again, with any flag
 * @text: with room for padding
 */
struct tchan_kmsg_line {
	struct tchan_late_record record;
	enum tchan_kmsg_fate fate;
	u16 length;
	bool cut;

	u64 groups;
	u32 level;
	u16 blob;
	char text[TCHAN_KMSG_TEXT_SIZE + sizeof(u64)];
};

/* Whether any line at all would be recorded. */
bool tchan_kmsg_is_on(void);

/* The part of the channel on @cpu. The channel has registered. */
struct tchan_percpu *tchan_kmsg_percpu(unsigned int cpu);

/* Starts an empty line with the level and the origin of @message. */
void tchan_kmsg_line_begin(struct tchan_kmsg_line *line, const struct tchan_kmsg_message *message);

/* Starts an empty line with the origin of @message, for the rest of the one that it held. */
void tchan_kmsg_line_go_on(struct tchan_kmsg_line *line, const struct tchan_kmsg_message *message);

/* Adds what fits. */
void tchan_kmsg_line_add(struct tchan_kmsg_line *line, const char *text, size_t length);

/* Returns the record for the text so far. */
const struct tchan_late_record *tchan_kmsg_line_seal(struct tchan_kmsg_line *line);

/* Writes the line to this CPU's ring, or counts it there, as its fate says. */
void tchan_kmsg_line_write(struct tchan_kmsg_line *line);

/* Writes each line of @message as a finished one. @spare is room to work in. */
void tchan_kmsg_write_whole(const struct tchan_kmsg_message *message,
			    struct tchan_kmsg_line *spare);

/* About how much of a ring a line of this @length takes. */
size_t tchan_kmsg_line_bytes(size_t length);

#endif /* _TCHAN_KMSG_LINE_H */
