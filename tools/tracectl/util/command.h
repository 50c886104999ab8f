/* SPDX-License-Identifier: GPL-2.0 */
/* The commands, and what their command lines have in common. */
#ifndef TRACECTL_COMMAND_H
#define TRACECTL_COMMAND_H

#include <argp.h>

#include "lib/text/platform.h"

/* What --help prints before the options, and after them. */
#define HELP(before, after) before "\v" after

/* Arguments that are not options. They point into argv. */
struct words {
	char **items;
	size_t count;
};

/* Exits on --help and on bad usage. @input is the state->input of @argp's parser. */
void command_parse(const struct argp *argp, int argc, char **argv, unsigned int flags, void *input);

/* An argp parser that takes all remaining arguments. Its input is a struct words. */
error_t command_parse_words(int key, char *arg, struct argp_state *state);

/* The same as a child, for a command that has options too. */
extern const struct argp words_argp;

/* The words with spaces between them; the caller frees it. */
char *words_join(const struct words *words);

/* Each parses @arg, the value of @option; a bad one is a usage error. NULL ends @names. */
size_t command_choose(const char *option, const char *arg, const char *const *names);
u64 command_count(const char *option, const char *arg);
u64 command_size(const char *option, const char *arg);

/* Each returns only when it has succeeded. */
void cmd_clear(int argc, char **argv);
void cmd_dump(int argc, char **argv);
void cmd_export(int argc, char **argv);
void cmd_freeze(int argc, char **argv);
void cmd_list(int argc, char **argv);
void cmd_locks(int argc, char **argv);
void cmd_mark(int argc, char **argv);
void cmd_report(int argc, char **argv);
void cmd_save(int argc, char **argv);
void cmd_set(int argc, char **argv);
void cmd_setup(int argc, char **argv);
void cmd_stats(int argc, char **argv);
void cmd_status(int argc, char **argv);
void cmd_stream(int argc, char **argv);
void cmd_thaw(int argc, char **argv);
void cmd_threads(int argc, char **argv);

#endif /* TRACECTL_COMMAND_H */
