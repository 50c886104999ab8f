/* SPDX-License-Identifier: GPL-2.0 */
/* What an image decodes to, and its text. Rendering allocates nothing: any context. */
#ifndef _TCHAN_LIB_EVENT_H
#define _TCHAN_LIB_EVENT_H

#include "lib/text/text.h"
#include "walk.h"

/* Text cuts a longer message or symbol. TCHAN_LINE_MAX holds any event with its escapes. */
#define TCHAN_MESSAGE_MAX	4096
#define TCHAN_SYMBOL_MAX	192
#define TCHAN_DUMP_MAX		(TCHAN_BLOCK_SIZE / 16 * 80)
#define TCHAN_LINE_MAX \
	(8 * TCHAN_MESSAGE_MAX + TCHAN_DUMP_MAX + TCHAN_MAX_FRAMES * 4 * TCHAN_SYMBOL_MAX)

#define TCHAN_CUT_MARK		" [truncated]"

/* Strings from an image are terminated, but may hold anything. */
struct tchan_channel_info {
	u32 id;
	u32 flags;
	const char *name;
	const char *groups[TCHAN_MAX_GROUPS];
};

struct tchan_site_info {
	const struct tchan_site_def *def;
	const char *text;
	const char *file;
	const char *function;
	const char *module;
	unsigned int nr_wide;	/* its 64-bit arguments */
};

/* @name is NULL if the definition is missing. */
struct tchan_object_info {
	const char *name;
	u8 build_id[TCHAN_BUILD_ID_SIZE];
};

/* @symbol is NULL if the definition is missing, and @object if it names none. */
struct tchan_frame_info {
	const char *symbol;
	const struct tchan_object_info *object;
};

/**
 * struct tchan_stack_info - a stack; within a run, equal ids give the same one
 * @frames: innermost first
 * @nr_frames: at most TCHAN_MAX_FRAMES; 0 if the stack is lost
 * @table_full: it is lost because it was never stored, and not through damage
 */
struct tchan_stack_info {
	const struct tchan_frame_info *const *frames;
	unsigned int nr_frames;
	bool table_full;
};

static inline const char *tchan_frame_symbol(const struct tchan_frame_info *frame)
{
	return frame->symbol ? frame->symbol : "(unknown frame)";
}

/* Whether the site is known, and not merely a stand-in that has its message as text. */
static inline bool tchan_site_is_real(const struct tchan_site_info *site)
{
	return site && !(site->def->flags & TCHAN_SITE_STAND_IN);
}

/* Returns a site's file or function, or NULL for one that the recorder did not know. */
static inline const char *tchan_known_place(const char *name)
{
	return *name && strcmp(name, "?") ? name : NULL;
}

/* Points @site into a TCHAN_CHUNK_SITE. False if that is malformed. */
bool tchan_site_parse(const struct tchan_chunk *chunk, struct tchan_site_info *site);

enum tchan_event_type {
	TCHAN_EVENT_RECORD,
	TCHAN_EVENT_LOST,	/* @count records of @channel and @cpu, for @loss */
	TCHAN_EVENT_FROZEN,	/* @count is the new enum tchan_frozen; also for a thaw */
	TCHAN_EVENT_EVICTED,	/* @count records went with channels that had no driver */
	TCHAN_EVENT_DAMAGE,	/* @count of @damage was skipped */
};

enum tchan_loss {
	TCHAN_LOSS_OVERWRITTEN,	/* also cleared, damaged or unfinished */
	TCHAN_LOSS_REFUSED,
};

enum tchan_damage_kind {
	TCHAN_DAMAGE_BLOCKS,
	TCHAN_DAMAGE_ENTRIES,	/* of the dictionary */
	TCHAN_DAMAGE_BYTES,	/* of a file */
	TCHAN_DAMAGE_PAGES,	/* that a dump of memory lacks */
};

/**
 * struct tchan_event - one line of a history
 * @type: says which of the other members hold
 * @cpu: of a record or a loss
 * @time_ns: CLOCK_MONOTONIC; never falls along one ring
 * @clocks: turns that into the time of another clock; only a decoder sets it
 * @channel: of a record or a loss, else NULL. Made up if its definition is missing.
 * @count: see @type
 * @loss: see @type
 * @damage: see @type
 * @pid: the thread id
 * @process: the id of its process, or TCHAN_NO_PROCESS
 * @comm: the thread's name, terminated
 * @context: where the record was written
 * @level: the call's
 * @mask: the call's groups
 * @stack_id: TCHAN_STACK_NONE if it has no stack
 * @stack: NULL if it has none, or if no decoder has looked it up
 * @dump: the blob of a hex dump; like @stack, only a decoder sets it
 * @has_about: the record is about another task
 * @about_pid: that task's thread id
 * @about_comm: its name, terminated
 * @site: NULL if its definition is missing or does not fit the record
 * @dictionary_full: there is no @site because the recorder had no room for it
 * @nr_args: without those that the site's flags add
 * @args: point into the record
 */
struct tchan_event {
	enum tchan_event_type type;
	u32 cpu;
	u64 time_ns;
	const struct tchan_clocks *clocks;
	const struct tchan_channel_info *channel;

	u64 count;
	enum tchan_loss loss;
	enum tchan_damage_kind damage;

	u32 pid;
	u32 process;
	char comm[TCHAN_COMM_SIZE + 1];
	enum tchan_context context;
	enum tchan_level level;
	u64 mask;
	u32 stack_id;
	const struct tchan_stack_info *stack;
	const struct tchan_arg *dump;
	bool has_about;
	u32 about_pid;
	char about_comm[TCHAN_COMM_SIZE + 1];
	const struct tchan_site_info *site;
	bool dictionary_full;
	unsigned int nr_args;
	struct tchan_arg args[TCHAN_MAX_ARGS];
};

/*
 * Sets @event's site, level, mask and arguments from a record's payload, and
 * ignores whatever follows them. @site may be NULL.
 */
void tchan_event_unpack(struct tchan_event *event, const struct tchan_site_info *site,
			const u8 *payload, size_t size);

/* Fills in @event from @record, but for its time, channel and CPU. */
void tchan_event_of_record(struct tchan_event *event, const struct tchan_record *record,
			   const struct tchan_actor *actor, const struct tchan_site_info *site);

/*
 * Appends the message, unescaped: a log's as snprintf() gave it less one
 * trailing newline, a typed record's name and fields, or a sentence for any other
 * event. Sets @text->cut if it is incomplete, whether it was cut now or at the call.
 */
void tchan_event_message(const struct tchan_event *event, struct tchan_text *text);

/* Appends "member=value" for each member of a tracepoint's record, with spaces between. */
void tchan_text_members(struct tchan_text *text, const struct tchan_event *event);

/* Appends the message as a line shows it: escaped, and marked if it is incomplete. */
void tchan_event_escaped_message(const struct tchan_event *event, char *scratch,
				 struct tchan_text *text);

/*
 * Appends one escaped line with its newline, and indented ones for any @event->dump
 * and @event->stack. @scratch has TCHAN_MESSAGE_MAX bytes.
 */
void tchan_event_line(const struct tchan_event *event, char *scratch, struct tchan_text *text);

/* The other parts of that: "[    1.000000000] ", what follows up to the message, and so on. */
void tchan_text_time(struct tchan_text *text, u64 time_ns);
void tchan_event_origin(const struct tchan_event *event, struct tchan_text *text);
void tchan_text_dump(struct tchan_text *text, const struct tchan_arg *blob);
void tchan_text_stack(struct tchan_text *text, const struct tchan_stack_info *stack);

const char *tchan_context_name(enum tchan_context context);
const char *tchan_frozen_name(enum tchan_frozen frozen);

#endif /* _TCHAN_LIB_EVENT_H */
