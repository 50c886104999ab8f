/* SPDX-License-Identifier: GPL-2.0 */
/* A list of words from the command line, such as the patterns that select channels. */
#ifndef TRACECTL_WORDS_H
#define TRACECTL_WORDS_H

#include <stddef.h>

/* The strings belong to argv, and are not freed. */
struct words {
	char **items;
	size_t count;
};

/* Returns the words with a space between each two. The caller frees the result. */
char *words_join(const struct words *words);

#endif /* TRACECTL_WORDS_H */
