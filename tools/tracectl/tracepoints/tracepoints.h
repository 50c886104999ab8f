/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The records of kernel tracepoints, with the text that ftrace gives them. Only the image is
 * used, and nothing in it is trusted. Each definition is parsed once, when it is first needed.
 */
#ifndef TRACECTL_TRACEPOINTS_H
#define TRACECTL_TRACEPOINTS_H

#include "lib/image/fields.h"

/* Says which kernel wrote the records that follow. */
void tracepoints_take_run(const struct tchan_run *run);

/* Forgets all definitions. That is needed whenever a decoder is freed, as they point into it. */
void tracepoints_forget(void);

/*
 * Appends ftrace's text of a tracepoint's record, without the name before it. If that cannot be
 * known, it appends "member=value" for each member instead, and returns false.
 */
bool tracepoint_text(const struct tchan_event *event, struct tchan_text *text);

/* Appends the name, ": " and that text. */
void tracepoint_message(const struct tchan_event *event, struct tchan_text *text);

/*
 * Returns the members of the record's tracepoint, and sets @count. Their names are terminated,
 * and all differ. Returns NULL if that cannot be; tchan_for_each_field() works even then.
 */
const struct tchan_member *tracepoint_members(const struct tchan_event *event, size_t *count);

/* Returns the member that has exactly this @name, as a field. It is unknown if there is none. */
struct tchan_field tracepoint_field(const struct tchan_event *event, const char *name);

/* What tchan_event_message() is to the module, this is to tracectl. */
static inline void event_message(const struct tchan_event *event, struct tchan_text *text)
{
	if (tchan_event_is(event, TCHAN_SITE_TRACEPOINT))
		tracepoint_message(event, text);
	else
		tchan_event_message(event, text);
}

/* The message of JSON, where the name of a tracepoint has a key of its own. */
static inline void event_json_message(const struct tchan_event *event, struct tchan_text *text)
{
	if (tchan_event_is(event, TCHAN_SITE_TRACEPOINT))
		tracepoint_text(event, text);
	else
		tchan_event_message(event, text);
}

/* As tchan_event_escaped_message(). */
static inline void event_escaped_message(const struct tchan_event *event, char *scratch,
					 struct tchan_text *text)
{
	struct tchan_text message = { .data = scratch, .size = TCHAN_MESSAGE_MAX };

	if (!tchan_event_is(event, TCHAN_SITE_TRACEPOINT)) {
		tchan_event_escaped_message(event, scratch, text);
		return;
	}
	tracepoint_message(event, &message);
	tchan_text_escaped(text, message.data, message.length);
	if (message.cut)
		tchan_text_string(text, TCHAN_CUT_MARK);
}

#endif /* TRACECTL_TRACEPOINTS_H */
