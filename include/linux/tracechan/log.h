/* SPDX-License-Identifier: GPL-2.0 */
/* Messages, in all their forms. Include <linux/tracechan.h>. */
#ifndef _LINUX_TRACECHAN_LOG_H
#define _LINUX_TRACECHAN_LOG_H

#include <linux/printk.h>
#include <linux/sched.h>
#include <linux/stdarg.h>
#include <linux/tracechan/jump.h>
#include <linux/tracechan/site.h>

#define __tchan_print(type, flags, mask, level, format, ...)				\
	__tchan_message(__tchan_put(type, flags, mask, level, "" format, ##__VA_ARGS__), \
			format, ##__VA_ARGS__)

#define __tchan_print_saved_stack(mask, level, stack, format, ...)			\
	__tchan_message(__tchan_put(TCHAN_SITE_LOG, TCHAN_SITE_STACK, mask, level,	\
				    "" format, (u32)(stack), ##__VA_ARGS__),		\
			format, ##__VA_ARGS__)

/**
 * tchan_log() - record a message
 * @chan: the channel
 * @mask: the record's groups, or 0 for a record that only the level gates
 * @level: TCHAN_ERR to TCHAN_VERBOSE
 * @format: a literal printk format
 * @...: up to 32 arguments, evaluated only if tchan_enabled()
 *
 * The message reads as snprintf() would print it now, less one trailing newline:
 * strings, and whatever a %p extension points to, are copied. %pK records as %p.
 * A record holds 2048 bytes of such copies; a longer one is marked as truncated.
 */
#define tchan_log(chan, mask, level, format, ...)					\
	__tchan_gated(chan, mask, level,						\
		      __tchan_print(TCHAN_SITE_LOG, 0, mask, level, format, ##__VA_ARGS__))

/**
 * tchan_err() - tchan_log() at TCHAN_ERR
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @...: the format and its arguments
 *
 * tchan_warn(), tchan_notice(), tchan_info(), tchan_debug() and tchan_verbose()
 * do the same at their levels.
 */
#define tchan_err(chan, mask, ...)	tchan_log(chan, mask, TCHAN_ERR, __VA_ARGS__)
#define tchan_warn(chan, mask, ...)	tchan_log(chan, mask, TCHAN_WARN, __VA_ARGS__)
#define tchan_notice(chan, mask, ...)	tchan_log(chan, mask, TCHAN_NOTICE, __VA_ARGS__)
#define tchan_info(chan, mask, ...)	tchan_log(chan, mask, TCHAN_INFO, __VA_ARGS__)
#define tchan_debug(chan, mask, ...)	tchan_log(chan, mask, TCHAN_DEBUG, __VA_ARGS__)
#define tchan_verbose(chan, mask, ...)	tchan_log(chan, mask, TCHAN_VERBOSE, __VA_ARGS__)

/**
 * tchan_vlog() - tchan_log() for a logging function of the driver's own
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @format: a printk format, which need not be a literal
 * @args: a va_list, which is left as it was
 *
 * The message is formatted at the call, so this costs as much as vsnprintf().
 */
#define tchan_vlog(chan, mask, level, format, args)					\
	__tchan_gated(chan, mask, level, ({						\
		va_list __tchan_list;							\
		const struct va_format __tchan_format = { format, &__tchan_list };	\
											\
		va_copy(__tchan_list, args);						\
		__tchan_print(TCHAN_SITE_LOG, 0, mask, level, "%pV", &__tchan_format);	\
		va_end(__tchan_list);							\
	}))

static __always_inline u64 __tchan_comm(const struct task_struct *task, unsigned int half)
{
	u64 word;

	/* A rename may tear it, as it may a printk() of it. */
	data_race(__builtin_memcpy(&word, task->comm + half * sizeof(word), sizeof(word)));
	return word;
}

/**
 * tchan_log_task() - tchan_log() about another task
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @task: the task, which the caller keeps from being freed
 * @format: a literal printk format
 * @...: up to 29 arguments
 *
 * The record has @task's id and name as well as the caller's. A reader that
 * selects by thread id finds it under both.
 */
#define tchan_log_task(chan, mask, level, task, format, ...)				\
	__tchan_gated(chan, mask, level, ({						\
		const struct task_struct *const __tchan_task = (task);			\
											\
		__tchan_message(__tchan_put(TCHAN_SITE_LOG, TCHAN_SITE_TASK, mask, level, \
					    "" format, __tchan_task->pid,		\
					    __tchan_comm(__tchan_task, 0),		\
					    __tchan_comm(__tchan_task, 1), ##__VA_ARGS__), \
				format, ##__VA_ARGS__);					\
	}))

u32 __tchan_stack_save(const struct tchan_channel *chan, unsigned long from);

/**
 * tchan_stack_save() - store the current stack, to be recorded later
 * @chan: the channel that it is for
 * @from: the return address, or exception's address, to start at; 0 for the caller
 *
 * Each distinct stack is stored once, with its symbols. Unwinding costs some
 * thousands of instructions.
 *
 * Return: an id for tchan_log_saved_stack(), which holds until the caller's module
 * is unloaded. If the table of stacks is full, it is one which says so.
 */
static __always_inline u32 tchan_stack_save(const struct tchan_channel *chan, unsigned long from)
{
	return __TCHAN_COMPILED_IN ? __tchan_stack_save(chan, from) : TCHAN_STACK_NONE;
}

/**
 * tchan_log_saved_stack() - tchan_log() with a stack
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @stack: from tchan_stack_save(); evaluated only if tchan_enabled()
 * @format: a literal printk format
 * @...: up to 31 arguments
 */
#define tchan_log_saved_stack(chan, mask, level, stack, format, ...)			\
	__tchan_gated(chan, mask, level,						\
		      __tchan_print_saved_stack(mask, level, stack, format, ##__VA_ARGS__))

/**
 * tchan_log_stack() - tchan_log() with the caller's stack
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @...: a literal printk format, and up to 31 arguments
 */
#define tchan_log_stack(chan, mask, level, ...) \
	__tchan_gated(chan, mask, level,						\
		      __tchan_print(TCHAN_SITE_LOG, __TCHAN_SITE_UNWIND, mask, level, __VA_ARGS__))

static __always_inline u64 __tchan_length(s64 length)
{
	return length < 0 ? 0 : length;
}

/**
 * tchan_hexdump() - record bytes
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 * @name: a literal that says what they are
 * @data: the bytes; the first 2048 are kept
 * @length: their number; a negative one, as from a failed read, counts as 0
 */
#define tchan_hexdump(chan, mask, level, name, data, length)				\
	__tchan_gated(chan, mask, level,						\
		      __tchan_put(TCHAN_SITE_HEXDUMP, 0, mask, level, "" name,		\
				  __tchan_length(length), __tchan_bytes(data)))

#define TCHAN_LINE_SIZE	256

/* See TCHAN_LINE(). */
struct tchan_line {
	const struct tchan_channel *chan;	/* NULL if it is not to be recorded */
	struct tchan_site *site;
	u64 mask;
	unsigned int level;
	bool dynamic;				/* @mask and @level are stored */
	unsigned int length;			/* TCHAN_LINE_SIZE once it is cut */
	char *buffer;
};

/* Returns the new length. It is not given the line, which can thus stay in registers. */
#ifndef TCHAN_COMPILE_OUT
__printf(3, 4) unsigned int __tchan_line_add(char *buffer, unsigned int length, const char *format,
					     ...);
#else
static inline __printf(3, 4) unsigned int __tchan_line_add(char *buffer, unsigned int length,
							   const char *format, ...)
{
	va_list args;

	va_start(args, format);
	length += vscnprintf(buffer + length, TCHAN_LINE_SIZE - length, format, args);
	va_end(args);
	return length;
}
#endif

/**
 * TCHAN_LINE() - declare a message that is built in parts
 * @line: the name of the variable
 * @chan: the channel
 * @mask: the record's groups, or 0
 * @level: the record's level
 *
 * This is the call site, and its gate is tested here, once. The line is on the
 * stack, so parts from other contexts never mix with it. Beyond 255 bytes it is
 * marked as truncated.
 * A goto or case label that jumps past this declaration does not compile.
 */
#define TCHAN_LINE(line, chan, mask, level)						\
	__TCHAN_NO_JUMP_PAST								\
	char __tchan_buffer_##line[TCHAN_LINE_SIZE] __tchan_uninitialized;		\
	struct tchan_line line = ({							\
		static struct __tchan_gate __tchan_switch =				\
			__TCHAN_GATE(__TCHAN_GATED, chan);				\
		__TCHAN_EVALUATE(chan, mask, level);					\
		__TCHAN_SITE(__tchan_site, &__tchan_switch, TCHAN_SITE_LOG, 0, mask,	\
			     level, NULL, "%.*s", __tchan_mask, __tchan_level, 0U,	\
			     __tchan_bytes(NULL));					\
											\
		(struct tchan_line){							\
			__tchan_passes(&__tchan_switch) ? __tchan_chan : NULL,		\
			__TCHAN_COMPILED_IN ? &__tchan_site : NULL, __tchan_mask,	\
			__tchan_level, !__TCHAN_FIRST(mask, level), 0,			\
			__tchan_buffer_##line						\
		};									\
	})

/**
 * tchan_line_add() - append to a line
 * @line: a pointer to it
 * @...: a printk format and its arguments, evaluated only if the line is to be recorded
 */
#define tchan_line_add(line, ...)							\
do {											\
	struct tchan_line *const __tchan_line = (line);					\
											\
	if (unlikely(__tchan_line->chan))						\
		__tchan_line->length = __tchan_line_add(__tchan_line->buffer,		\
							__tchan_line->length,		\
							__VA_ARGS__);			\
} while (0)

/**
 * tchan_line_end() - record a line, and empty it for further use
 * @line: a pointer to it
 */
static __always_inline void tchan_line_end(struct tchan_line *line)
{
	const u32 length = line->length < TCHAN_LINE_SIZE ? line->length :
			   (TCHAN_LINE_SIZE - 1) | __TCHAN_BYTES_CUT;
	const u64 bytes = (uintptr_t)line->buffer;

	if (likely(!line->chan))
		return;
	if (!__TCHAN_COMPILED_IN)
		__tchan_printk(line->chan, line->level, "%.*s", (int)line->length, line->buffer);
	else if (line->dynamic)
		__tchan_capture4(line->chan, line->site, line->mask, line->level, length, bytes);
	else
		__tchan_capture2(line->chan, line->site, length, bytes);
	/* This is no tail call, which a stack would miss. */
	asm volatile("");
	line->length = 0;
}

#endif /* _LINUX_TRACECHAN_LOG_H */
