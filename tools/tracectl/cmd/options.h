/* SPDX-License-Identifier: GPL-2.0 */
/* Parses a command line with argp, and the kinds of value that several options take. */
#ifndef TRACECTL_OPTIONS_H
#define TRACECTL_OPTIONS_H

#include <argp.h>

#include "lib/text/platform.h"
#include "util/words.h"

/* What --help prints before the options, and after them. */
#define HELP(before, after) before "\v" after

/* Exits on --help and on bad usage. @input is the state->input of @argp's parser. */
void options_parse(const struct argp *argp, int argc, char **argv, unsigned int flags, void *input);

/* As options_parse(), for a line of a settings file. There is no --help. */
void options_parse_line(const struct argp *argp, int argc, char **argv, unsigned int flags,
			void *input);

/* An argp parser that takes all remaining arguments. Its input is a struct words. */
error_t options_parse_words(int key, char *arg, struct argp_state *state);

/* That parser as an argp child, for a command that has options too. */
extern const struct argp words_argp;

/* Each parses @arg, the value of @option; a bad one is a usage error. NULL ends @names. */
size_t option_choose(const char *option, const char *arg, const char *const *names);
u64 option_count(const char *option, const char *arg);
u64 option_size(const char *option, const char *arg);
u64 option_duration(const char *option, const char *arg);
enum tchan_level option_level(const char *option, const char *arg);

#endif /* TRACECTL_OPTIONS_H */
