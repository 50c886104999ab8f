// SPDX-License-Identifier: GPL-2.0
/*
 * Lays out an event as a line of text: its time, its origin and its message. The origin is the
 * part that names the CPU, the task, the channel, the level and the groups.
 */
#include <stdio.h>
#include <unistd.h>

#include "lib/image/clocks.h"
#include "lib/text/setting.h"
#include "tracepoints/tracepoints.h"
#include "util/output.h"
#include "layout.h"

#define NS_PER_SECOND	1000000000
#define SGR(code)	"\033[" code "m"
#define PLAIN		SGR("0")

#define ORIGIN_SIZE	(TCHAN_MAX_GROUPS * 4 * TCHAN_GROUP_SIZE + 1024)
/* Most origins are shorter, and a copy of constant size is a few instructions. */
#define SHORT_ORIGIN	64
#define NR_ORIGINS	64
#define PLACE_SIZE	1024
#define LINE_SIZE	(TCHAN_LINE_MAX + PLACE_SIZE)

#define TASK_WIDTH	23
#define LEVEL_WIDTH	7
#define GROUPS_WIDTH	24

/* Everything that the text of an origin depends on. */
struct origin_key {
	const struct tchan_channel_info *channel;
	u64 mask;
	char comm[TCHAN_COMM_SIZE];
	u32 cpu;
	u32 pid;
	u32 context;
	u32 level;
};

struct origin {
	struct origin_key key;
	size_t length;
	char text[ORIGIN_SIZE];
};

/**
 * struct layout - how lines look, and what can be kept from one to the next
 * @options: from the command line
 * @aligned: the parts of a line are padded into columns
 * @colored: lines have escape sequences for colour
 * @channel_width: the length of the longest channel name so far
 * @groups_width: the length of the longest group name so far, up to GROUPS_WIDTH
 * @run: the current run, whose clocks are needed
 * @reference: what a relative time counts from
 * @origins: a cache of recent origins; an entry whose channel is NULL is empty
 * @scratch: room for a message
 */
struct layout {
	struct layout_options options;
	bool aligned;
	bool colored;
	size_t channel_width;
	size_t groups_width;
	struct tchan_run run;
	struct instant reference;
	struct origin origins[NR_ORIGINS];
	char scratch[TCHAN_MESSAGE_MAX];
};

struct layout *layout_new(const struct layout_options *options)
{
	struct layout *layout = need(calloc(1, sizeof(*layout)));
	const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");

	layout->options = *options;
	layout->aligned = isatty(STDOUT_FILENO);
	layout->colored = options->color == COLOR_ALWAYS ||
			  (options->color == COLOR_AUTO && layout->aligned &&
			   !(no_color && *no_color) &&
			   strcmp(terminal ?: "dumb", "dumb"));
	return layout;
}

void layout_free(struct layout *layout)
{
	free(layout);
}

void layout_take_run(struct layout *layout, const struct tchan_run *run)
{
	layout->run = *run;
}

static void widen(struct layout *layout, size_t *width, size_t wanted)
{
	if (wanted <= *width)
		return;
	*width = wanted;
	for (size_t i = 0; i < NR_ORIGINS; i++)
		layout->origins[i].key.channel = NULL;
}

void layout_take_channel(struct layout *layout, const struct tchan_channel_info *channel)
{
	widen(layout, &layout->channel_width, strlen(channel->name));
	for (int bit = 0; bit < TCHAN_MAX_GROUPS; bit++)
		if (channel->groups[bit])
			widen(layout, &layout->groups_width,
			      MIN(strlen(channel->groups[bit]), GROUPS_WIDTH));
}

static void paint(const struct layout *layout, const char *color, struct tchan_text *line)
{
	if (layout->colored)
		tchan_text_string(line, color);
}

static void add_wall_time(u64 wall_ns, struct tchan_text *line)
{
	const time_t seconds = (time_t)(wall_ns / NS_PER_SECOND);
	struct tm local = {};
	char date[64];

	localtime_r(&seconds, &local);
	tchan_text_add(line, date, strftime(date, sizeof(date), "[%F %T.", &local));
	tchan_text_number(line, wall_ns % NS_PER_SECOND, 9, '0');
	tchan_text_string(line, "] ");
}

/* Joined files can be out of order, and then a line is earlier than its reference. */
static void add_difference(__int128 ns, struct tchan_text *line)
{
	char seconds[32], text[64];

	if (ns >= 0) {
		tchan_text_time(line, ns);
		return;
	}
	snprintf(seconds, sizeof(seconds), "-%llu", (u64)(-ns / NS_PER_SECOND));
	snprintf(text, sizeof(text), "[%5s.%09llu] ", seconds, (u64)(-ns % NS_PER_SECOND));
	tchan_text_string(line, text);
}

static void add_relative_time(struct layout *layout, u64 time_ns, struct tchan_text *line)
{
	const struct instant *zero = layout->options.time_zero;
	struct instant *reference = &layout->reference;

	if (!reference->is_set)
		*reference = zero && zero->is_set ? *zero : instant_of(&layout->run, time_ns);
	add_difference(time_ns - instant_in(reference, &layout->run), line);
	if (layout->options.clock == SHOWN_DELTA)
		*reference = instant_of(&layout->run, time_ns);
}

static void add_time(struct layout *layout, const struct tchan_event *event,
		     struct tchan_text *line)
{
	const bool wall = layout->options.clock == SHOWN_WALL;
	u64 shown;

	if (layout->options.clock == SHOWN_MONOTONIC)
		tchan_text_time(line, event->time_ns);
	else if (!wall && layout->options.clock != SHOWN_DMESG)
		add_relative_time(layout, event->time_ns, line);
	else if (!tchan_clocks_convert(event->clocks, wall ? TCHAN_CLOCK_WALL : TCHAN_CLOCK_DMESG,
				       event->time_ns, &shown))
		tchan_text_string(line, wall ? "[time of day unknown          ] " :
					       "[        unknown] ");
	else if (wall)
		add_wall_time(shown, line);
	else
		tchan_text_time(line, MAX((s64)shown, 0));
}

/* Pads what was added since @start up to @width, and leaves a space. */
static void end_column(struct tchan_text *line, size_t start, size_t width)
{
	tchan_text_fill(line, ' ', 1 + width - MIN(width, line->length - start));
}

static void add_column(struct tchan_text *line, const char *string, size_t width)
{
	const size_t start = line->length;

	tchan_text_escaped_string(line, string);
	end_column(line, start, width);
}

static void add_columns(const struct layout *layout, const struct tchan_event *event,
			struct tchan_text *line)
{
	static const char *const contexts[] = { "", "soft", "hard", "nmi" };
	const bool is_record = event->type == TCHAN_EVENT_RECORD;
	size_t start;

	if (event->channel)
		tchan_text_number(line, event->cpu, 3, '0');
	tchan_text_string(line, event->channel ? " " : "--- ");
	start = line->length;
	if (is_record) {
		tchan_text_escaped_string(line, event->comm);
		tchan_text_char(line, '-');
		tchan_text_number(line, event->pid, 0, ' ');
	}
	end_column(line, start, TASK_WIDTH);
	add_column(line, is_record ? contexts[event->context] : "", strlen("soft"));
	paint(layout, SGR("36"), line);
	add_column(line, event->channel ? event->channel->name : "", layout->channel_width);
	paint(layout, PLAIN, line);
	add_column(line, is_record ? tchan_level_name(event->level) : "", LEVEL_WIDTH);
	start = line->length;
	if (is_record && event->mask)
		tchan_mask_names(event->mask, event->channel->groups, line);
	end_column(line, start, layout->groups_width);
}

static const char *message_color(const struct tchan_event *event)
{
	if (event->type != TCHAN_EVENT_RECORD)
		return SGR("1;35");
	if (event->level == TCHAN_ERR)
		return SGR("1;31");
	if (event->level == TCHAN_WARN)
		return SGR("33");
	if (event->level == TCHAN_NOTICE)
		return SGR("1");
	return event->level == TCHAN_INFO ? "" : SGR("2");
}

static void compose_origin(const struct layout *layout, const struct tchan_event *event,
			   struct tchan_text *line)
{
	paint(layout, PLAIN, line);
	if (layout->aligned)
		add_columns(layout, event, line);
	else
		tchan_event_origin(event, line);
	paint(layout, message_color(event), line);
}

/* @line has room for any origin. */
static void add_record_origin(struct layout *layout, const struct tchan_event *event,
			      struct tchan_text *line)
{
	const size_t hash = event->cpu + event->pid * 7 + event->channel->id * 13 + event->level +
			    (event->mask * 0x9e3779b97f4a7c15ULL >> 58);
	struct origin *origin = &layout->origins[hash % NR_ORIGINS];
	struct origin_key *key = &origin->key;

	if (key->channel != event->channel || key->mask != event->mask || key->cpu != event->cpu ||
	    key->pid != event->pid || key->context != event->context ||
	    key->level != event->level || memcmp(key->comm, event->comm, sizeof(key->comm))) {
		struct tchan_text text = TCHAN_TEXT(origin->text);

		compose_origin(layout, event, &text);
		origin->length = text.length;
		*key = (struct origin_key){ event->channel, event->mask, "", event->cpu, event->pid,
					    event->context, event->level };
		memcpy(key->comm, event->comm, sizeof(key->comm));
	}
	if (origin->length <= SHORT_ORIGIN)
		memcpy(line->data + line->length, origin->text, SHORT_ORIGIN);
	else
		memcpy(line->data + line->length, origin->text, origin->length);
	line->length += origin->length;
}

/* Adds what is known of "nic.c:42 nic_poll(): ". */
static void add_place(const struct tchan_site_info *site, struct tchan_text *line)
{
	const char *file = tchan_known_place(site->file);
	const char *function = tchan_known_place(site->function);
	char room[PLACE_SIZE - 2];
	struct tchan_text place = TCHAN_TEXT(room);

	if (file)
		tchan_text_escaped_string(&place, file);
	if (file && site->def->line) {
		tchan_text_char(&place, ':');
		tchan_text_number(&place, site->def->line, 0, ' ');
	}
	if (function) {
		tchan_text_string(&place, file ? " " : "");
		tchan_text_escaped_string(&place, function);
		tchan_text_string(&place, "()");
	}
	tchan_text_add(line, room, place.length);
	tchan_text_string(line, place.length ? ": " : "");
}

void layout_print(struct layout *layout, const struct tchan_event *event)
{
	struct tchan_text line = { .data = output_reserve(LINE_SIZE), .size = LINE_SIZE };

	_Static_assert(LINE_SIZE <= OUTPUT_RESERVE_MAX, "no room for a line");
	paint(layout, SGR("32"), &line);
	add_time(layout, event, &line);
	if (event->type == TCHAN_EVENT_RECORD)
		add_record_origin(layout, event, &line);
	else
		compose_origin(layout, event, &line);
	if (layout->options.show_place && event->site && tchan_site_is_real(event->site))
		add_place(event->site, &line);
	event_escaped_message(event, layout->scratch, &line);
	paint(layout, PLAIN, &line);
	tchan_text_char(&line, '\n');
	if (event->dump)
		tchan_text_dump(&line, event->dump);
	if (event->stack && !event->stack->nr_frames)
		tchan_text_stack(&line, event->stack);
	output_commit(line.length);
}
