/* SPDX-License-Identifier: GPL-2.0 */
/* The form of a settings file: a command a line, quotes as in a shell, and # comments. */
#ifndef TRACECTL_SCRIPT_H
#define TRACECTL_SCRIPT_H

#include <stdbool.h>

#include "util/words.h"

#define SCRIPT_MAX_SIZE	(64 << 10)

/**
 * struct script - a file that is being split into words
 * @name: for messages
 * @line: the number of the line that was split last
 * @at: what is left of the text
 * @end: where the text ends. There must be room for one more byte.
 */
struct script {
	const char *name;
	unsigned int line;
	char *at;
	char *end;
};

/* Reads the file whole, or fails. The text stays for as long as the process does. */
struct script script_read(const char *path);

/*
 * Splits the next line that has any words, or returns false at the end. The words lie in the
 * script's text, NULL follows the last, and the caller frees @words->items. From here on,
 * messages name that line.
 */
bool script_next(struct script *script, struct words *words);

#endif /* TRACECTL_SCRIPT_H */
