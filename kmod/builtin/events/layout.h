/* SPDX-License-Identifier: GPL-2.0 */
/* What a tracepoint's entry holds: as text for its site, and as steps for its probe. */
#ifndef _TCHAN_EVENT_LAYOUT_H
#define _TCHAN_EVENT_LAYOUT_H

#include <linux/trace_events.h>

#include "enums.h"

enum tchan_entry_action {
	TCHAN_ADD_SYMBOL,
	TCHAN_ADD_PLACE,	/* a symbol with an offset */
	TCHAN_ADD_STRING,
	TCHAN_HIDE_WORD,	/* hash it if it is a kernel address */
	TCHAN_HIDE_WORDS,	/* the same for @count words */
	TCHAN_HIDE_LOCATED,	/* the same for the words that a locator names */
	TCHAN_LAST_STEP,
};

/* Where a member is in the payload, and what to add to the offset in it if it is a locator. */
struct tchan_entry_place {
	u16 offset;
	s16 base;
};

/* What is done to one member before its record is stored. */
struct tchan_entry_step {
	struct tchan_entry_place place;
	u16 count;
	u8 action;
};

/**
 * struct tchan_event_layout - of one tracepoint
 * @text: that of its site
 * @size: the bytes of the payload up to the end of the last member, at most TCHAN_ENTRY_MAX
 * @has_locator: it has data after that
 * @last_locator: the one that names the last of that data
 * @steps: in the order of the members, up to TCHAN_LAST_STEP. NULL for a system call.
 */
struct tchan_event_layout {
	char *text;
	u16 size;
	bool has_locator;
	struct tchan_entry_place last_locator;
	struct tchan_entry_step *steps;
};

/* Without @enums, the text has no print format. Returns 0, -ENOMEM or -E2BIG. */
int tchan_event_layout_init(struct tchan_event_layout *layout, struct trace_event_call *call,
			    struct tchan_enums *enums);
void tchan_event_layout_free(struct tchan_event_layout *layout);

/* Where the data that a locator names starts in @payload, and where it ends. */
static __always_inline size_t tchan_located_start(const void *payload, struct tchan_entry_place at)
{
	return (u16)(*(const u16 *)(payload + at.offset) + at.base);
}

static __always_inline size_t tchan_located_end(const void *payload, struct tchan_entry_place at)
{
	return tchan_located_start(payload, at) + ((const u16 *)(payload + at.offset))[1];
}

#endif /* _TCHAN_EVENT_LAYOUT_H */
