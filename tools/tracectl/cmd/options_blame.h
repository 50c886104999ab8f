/* SPDX-License-Identifier: GPL-2.0 */
/* The options that "tracectl locks" and "tracectl sleeps" share. */
#ifndef TRACECTL_OPTIONS_BLAME_H
#define TRACECTL_OPTIONS_BLAME_H

#include "blame/blame.h"
#include "blame/watch.h"
#include "options_input.h"

#define BLAME_ARGS	"[FILE]\n-- COMMAND..."

/* The keys of the options that blame_parse_option() takes. Each command describes them itself. */
enum { OPTION_BY = 0x100, OPTION_FOLDED, OPTION_MIN_WAIT, OPTION_TOP, OPTION_FIRST_OWN };

/* The command sets @options.topic, and the rest starts as zeros. */
struct blame_request {
	struct input_options input;
	struct blame_options options;
	bool has_min_wait;
	bool has_top;
	struct blame_watch watch;
};

/* The parser of an argp whose children are analysis_children. */
error_t blame_parse_option(int key, char *arg, struct argp_state *state);

/* Parses a whole command line, with any COMMAND after "--", and fills in the defaults. */
void blame_request_parse(struct blame_request *request, const struct argp *argp, int argc,
			 char **argv);

/* Reads the input into @sink, or runs the COMMAND. */
void blame_request_run(struct blame_request *request, struct sink *sink);

#endif /* TRACECTL_OPTIONS_BLAME_H */
