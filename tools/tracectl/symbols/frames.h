/* SPDX-License-Identifier: GPL-2.0 */
/* A stack as people read it: with files, lines and inlined callers, and without plumbing. */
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
 * @line: in @file
 * @inlined: into the next frame
 * @hidden: it is the scheduler's, a lock's or the tracer's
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
 * @items: those to show, so without the plumbing at the top unless --plumbing was given
 * @count: 0 if the stack is lost
 * @caller: the first outside plumbing, whatever the options; failing that the first.
 *	NULL if @count is 0.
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

/* A record's stack. That of an oops, BUG or warning keeps its plumbing, which may be at fault. */
struct frames frames_of_event(const struct tchan_event *event);

void frames_free(struct frames *frames);

/* Outputs "SYMBOL (FILE:LINE)" or "FUNCTION (FILE:LINE, inlined)", with no newline. */
void frame_print(const struct frame *frame);

/* The same as a line of a stack. */
void frame_print_line(const struct frame *frame);

/* An array of objects: function, symbol, module, file, line, inlined. */
struct json_object *frames_json(const struct frames *frames);

#endif /* TRACECTL_FRAMES_H */
