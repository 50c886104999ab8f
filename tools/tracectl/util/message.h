/* SPDX-License-Identifier: GPL-2.0 */
/* Messages on stderr. They are escaped, so they may quote anything. */
#ifndef TRACECTL_MESSAGE_H
#define TRACECTL_MESSAGE_H

#include "lib/text/platform.h"

#define EXIT_USAGE		2
#define EXIT_IN_RESERVED_RAM	3

/*
 * Has messages start with "@file:@line: ", until it is called with NULL. Bad usage in a file is
 * then a failure like any other, since the command line was in order.
 */
void message_set_place(const char *file, unsigned int line);

__printf(1, 2) void note(const char *format, ...);
__printf(1, 2) _Noreturn void fail(const char *format, ...);
__printf(1, 2) _Noreturn void fail_usage(const char *format, ...);
__printf(2, 3) _Noreturn void fail_with(int status, const char *format, ...);

/* Returns @memory, the result of an allocation, or fails if it is NULL. */
static inline void *need(void *memory)
{
	if (!memory)
		fail("out of memory");
	return memory;
}

#endif /* TRACECTL_MESSAGE_H */
