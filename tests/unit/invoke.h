/* SPDX-License-Identifier: GPL-2.0 */
/* Runs a command of tracectl in a child process, with an image as its standard input. */
#ifndef _TCHAN_UNIT_INVOKE_H
#define _TCHAN_UNIT_INVOKE_H

#include "cmd/commands.h"
#include "unit.h"

#define SECOND	1000000000ULL

/* @out and @err are valid until the next command. */
struct outcome {
	int status;
	const char *out;
	const char *err;
};

struct outcome invoke_command(void (*command)(int, char **), const struct image *input,
			      const char *const *args);

/* As in invoke(report, &image, "-", "--json"). */
#define invoke(name, input, ...) \
	invoke_command(cmd_##name, input, (const char *const []){ #name, __VA_ARGS__, NULL })

#define assert_has(text, part)		assert_presence(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part)	assert_presence(text, part, false, __FILE__, __LINE__)

void assert_presence(const char *text, const char *part, bool wanted, const char *file, int line);

#endif /* _TCHAN_UNIT_INVOKE_H */
