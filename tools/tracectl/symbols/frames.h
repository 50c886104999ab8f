/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stack as people read it, with files, lines and inlined callers. The frames of the
 * scheduler, of locks and of the tracer at its top are hidden; hidden_frames.c lists them.
 */
#ifndef TRACECTL_FRAMES_H
#define TRACECTL_FRAMES_H

#include "lib/image/event.h"
#include "util/jsonl.h"

/**
 * struct frame - a function in a stack; it lasts as long as the process
 * @function: its name in the source, without offset or a suffix such as ".isra.0"
 * @symbol: as recorded, "name+0x1a/0x40 [module]"; if @inlined, that of the code it is in
 * @module: NULL for the kernel itself
 * @file: NULL without a debug file
 * @line: the line in @file
 * @inlined: the function was inlined into the next frame
 * @hidden: the function belongs to the scheduler, a lock or the tracer
 *
 * The strings may hold anything: print them escaped.
 */
struct frame {
	const char *function;
	const char *symbol;
	const char *module;
	const char *file;
	unsigned int line;
	bool inlined;
	bool hidden;
};

/**
 * struct frames - a stack's frames, innermost first
 * @items: the frames to show. The hidden ones at the top are left out, unless --plumbing was
 *	given.
 * @count: 0 if the stack is lost
 * @caller: the first frame that is not hidden, whatever the options, or the first frame if all
 *	are hidden. It is NULL if @count is 0.
 */
struct frames {
	const struct frame **items;
	size_t count;
	const struct frame *caller;
};

/* From now on, stacks keep their hidden frames. This is --plumbing. */
void frames_show_hidden(void);

/* @stack may be NULL or lost, and is not referred to afterwards. Lookups are cached. */
struct frames frames_of(const struct tchan_stack_info *stack);

/* A stack that starts where the code was stopped. It keeps hidden frames: one may be at fault. */
struct frames frames_of_interrupted(const struct tchan_stack_info *stack);

/* Returns a record's stack. That of an oops, BUG, warning, lockup or stall is interrupted. */
struct frames frames_of_event(const struct tchan_event *event);

/* Whether both stacks pass through one module, other than the tracer. */
bool frames_share_module(const struct frames *a, const struct frames *b);

void frames_free(struct frames *frames);

/* Outputs "SYMBOL (FILE:LINE)" or "FUNCTION (FILE:LINE, inlined)", with no newline. */
void frame_print(const struct frame *frame);

/* Outputs the same text as a whole line of a stack. */
void frame_print_line(const struct frame *frame);

/* Writes the members of one frame, into the JSON object that is open. */
void frame_write_members(const struct frame *frame, bool with_symbol);

/* Writes the member "frames". Each frame has its "symbol" only @with_symbols. */
void frames_to_json(const struct frames *frames, bool with_symbols);

#endif /* TRACECTL_FRAMES_H */
