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

/* Fails if the output is a terminal. Call it before writing anything binary. */
void output_refuse_terminal(void);

bool output_is_pipe(void);

/* Returns a new descriptor of the output, which outlives output_close(). */
int output_duplicate(void);

/* Returns how many bytes have been output since output_open(). */
u64 output_size(void);

/* output_reserve() returns room to write in, and output_commit() says how much was used. */
char *output_reserve(size_t size);
void output_commit(size_t size);

void output_write(const void *data, size_t size);
__printf(1, 2) void output_printf(const char *format, ...);
void output_escaped(const char *string);
void output_flush(void);

/* If the process fails, its output still ends with @text. NULL cancels that. */
void output_set_epilogue(const char *text);

/* Sends all output to @buffer instead, until it is called again with NULL. */
void output_divert(struct buffer *buffer);

/*
 * Sleeps until the time is up, a signal comes, or the descriptor @input can be read. Returns
 * true in the last case. If the reader of the output goes away, the process ends.
 */
bool output_idle(int input, int milliseconds);

/* Flushes and closes the output. After a file is closed, the output is stdout again. */
void output_close(void);

#endif /* TRACECTL_OUTPUT_H */
