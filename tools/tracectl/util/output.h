/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The process's one output: stdout, or the file of -o. A failed write ends the
 * process with a message, or quietly with status 0 if a pipe's reader has gone.
 */
#ifndef TRACECTL_OUTPUT_H
#define TRACECTL_OUTPUT_H

#include "buffer.h"

#define OUTPUT_RESERVE_MAX	((size_t)128 * 1024)

/*
 * Directs the output to @path, or to stdout for "-". With @atomic, a regular
 * file is replaced only by output_close().
 */
void output_open(const char *path, bool atomic);

/* For binary output. */
void output_refuse_terminal(void);

bool output_is_pipe(void);

/* The bytes since output_open(). */
u64 output_size(void);

/* Room to write in directly, and then how much of it was used. */
char *output_reserve(size_t size);
void output_commit(size_t size);

void output_write(const void *data, size_t size);
__printf(1, 2) void output_printf(const char *format, ...);
void output_escaped(const char *string);
void output_flush(void);

/* Until it is called with NULL, a process that fails still ends its output with @text. */
void output_set_epilogue(const char *text);

/* Until it is called with NULL, output is appended to @buffer instead. */
void output_divert(struct buffer *buffer);

/* Sleeps, unless a signal comes, the output's reader goes, or @input can be read: then true. */
bool output_idle(int input, int milliseconds);

/* After a file of output_open(), the output is stdout again. */
void output_close(void);

#endif /* TRACECTL_OUTPUT_H */
