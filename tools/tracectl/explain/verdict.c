// SPDX-License-Identifier: GPL-2.0
/* The steps that every kind of cause shares. */
#include <ctype.h>
#include <isa-l/crc64.h>
#include <stdarg.h>
#include <stdio.h>

#include "plumbing.h"
#include "verdict.h"

/* A module that lies behind more of the kernel's functions than this is not suspected. */
#define MAX_BETWEEN	3

/* Of the plumbing above the first code, no more frames than this are shown. */
#define FRAMES_ABOVE	3

const char *cause_name(enum cause cause)
{
	static const char *const names[] = {
		[CAUSE_NONE] = "none",
		[CAUSE_OOPS] = "oops",
		[CAUSE_PANIC] = "panic",
		[CAUSE_DEADLOCK] = "deadlock",
		[CAUSE_HUNG_TASK] = "hung_task",
		[CAUSE_SOFT_LOCKUP] = "soft_lockup",
		[CAUSE_HARD_LOCKUP] = "hard_lockup",
		[CAUSE_RCU_STALL] = "rcu_stall",
		[CAUSE_OOM] = "oom",
		[CAUSE_TRIGGER] = "trigger",
		[CAUSE_RESET] = "reset",
	};

	return names[cause];
}

void verdict_set(struct verdict *verdict, enum cause cause, const char *format, ...)
{
	va_list args;

	verdict->cause = cause;
	va_start(args, format);
	vsnprintf(verdict->summary, sizeof(verdict->summary), format, args);
	va_end(args);
}

void verdict_cite(struct verdict *verdict, const struct report *report)
{
	const struct line *line = &report->line;
	const bool in_task = line->context == TCHAN_CONTEXT_TASK;

	verdict->culprit = *line;
	verdict->has_culprit = report->has_task;
	page_begin_entry();
	jsonl_number("ts_ns", line->time_ns);
	page_end_entry(&verdict->page, LIST_EVIDENCE, "[%s] CPU %u, %s: %s",
		       phrase_of_time(line->time_ns).text, line->cpu,
		       !in_task ? tchan_context_name(line->context) :
		       report->has_task ? phrase_of_task(line->comm, line->pid).text :
		       "unknown task", line->message);
}

static void sign_bytes(struct verdict *verdict, const char *bytes, size_t size)
{
	verdict->signature = crc64_ecma_refl(verdict->signature, (const u8 *)bytes, size);
	verdict->signature = crc64_ecma_refl(verdict->signature, (const u8 *)" ", 1);
}

void verdict_sign(struct verdict *verdict, const char *name)
{
	sign_bytes(verdict, name, strlen(name));
}

void verdict_sign_text(struct verdict *verdict, const char *text)
{
	for (size_t length; *text; text += length ?: 1) {
		for (length = 0; isalnum((u8)text[length]) || text[length] == '_'; length++)
			;
		/* Some hashes and addresses have only the letters of hex. */
		if (length && strcspn(text, "0123456789") >= length &&
		    (length < 8 || strspn(text, "abcdef") < length))
			sign_bytes(verdict, text, length);
	}
}

void verdict_sign_frame(struct verdict *verdict, const struct frame *frame)
{
	verdict_sign(verdict, frame ? frame->function : "");
	verdict_sign(verdict, frame && frame->module ? frame->module : "");
}

const struct frame *first_code(const struct frames *frames)
{
	const size_t index = plumbing_skip(frames, 0);

	return index < frames->count && !plumbing_is_dispatcher(frames->items[index]) ?
	       frames->items[index] : NULL;
}

const struct frame *verdict_likeliest(const struct verdict *verdict, const struct frames *frames)
{
	size_t index = plumbing_skip(frames, 0);

	for (size_t between = 0; between <= MAX_BETWEEN && index < frames->count; between++) {
		const struct frame *frame = frames->items[index];

		if (evidence_is_out_of_tree(verdict->evidence, frame->module))
			return frame;
		if (frame->module || plumbing_is_dispatcher(frame))
			break;
		index = plumbing_skip(frames, index + 1);
	}
	return first_code(frames);
}

static void show_frame(struct page *page, const struct frame *frame, size_t repeats)
{
	char place[256] = "", times[32] = "";

	page_begin_entry();
	frame_write_members(frame, true);
	if (frame->file)
		snprintf(place, sizeof(place), " (%.200s:%u%s)", frame->file, frame->line,
			 frame->inlined ? ", inlined" : "");
	if (repeats > 1)
		snprintf(times, sizeof(times), ", %zu times", repeats);
	page_end_entry(page, LIST_STACK, "  at %.200s%s%s",
		       frame->inlined ? frame->function : frame->symbol, place, times);
}

void verdict_show(struct verdict *verdict, const struct frames *frames, const struct frame *suspect)
{
	size_t anchor = plumbing_skip(frames, 0), first;

	if (anchor == frames->count)
		anchor = 0;
	first = anchor - tchan_min(anchor, FRAMES_ABOVE);
	for (size_t i = first, repeats; i < frames->count; i += repeats) {
		for (repeats = 1; i + repeats < frames->count; repeats++)
			if (frames->items[i + repeats] != frames->items[i])
				break;
		show_frame(&verdict->page, frames->items[i], repeats);
		if (!frames->items[i]->inlined && plumbing_is_dispatcher(frames->items[i]) &&
		    i > anchor)
			break;
	}
	if (!frames->count)
		verdict_claim(verdict, "No stack was recorded with it.");
	if (suspect)
		verdict->suspect = *suspect;
}
