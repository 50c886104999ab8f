// SPDX-License-Identifier: GPL-2.0
/* tracectl clear: discards history, unsaved incidents, unused stacks or pending settings. */
#include "kernel/channels.h"
#include "kernel/recorder.h"
#include "util/message.h"
#include "commands.h"
#include "options.h"

enum { OPTION_KEPT = 0x100, OPTION_STACKS, OPTION_PENDING };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct clear_request *clear = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &clear->patterns;
	else if (key == OPTION_KEPT)
		clear->kept = true;
	else if (key == OPTION_STACKS)
		clear->stacks = true;
	else if (key == OPTION_PENDING)
		clear->pending = true;
	else if (key == ARGP_KEY_END && clear->pending &&
		 (clear->stacks || clear->kept || clear->patterns.count))
		fail_usage("--pending forgets all pending settings, and goes alone");
	else if (key == ARGP_KEY_END && clear->stacks && (clear->kept || clear->patterns.count))
		fail_usage("--stacks is about a table that all channels share, and goes alone");
	else if (key == ARGP_KEY_END && clear->kept && clear->patterns.count)
		fail_usage("--kept discards the kept run as a whole, and takes no channel");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_clear(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "kept", OPTION_KEPT, .doc = "Discard every incident that is not saved yet" },
		{ "stacks", OPTION_STACKS,
		  .doc = "Free the stacks that no record needs, now" },
		{ "pending", OPTION_PENDING,
		  .doc = "Forget the settings and choices that are waiting" },
		{}
	};
	static const struct argp_child children[] = { { .argp = &words_argp }, {} };
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[CHANNEL...]\n--kept\n--stacks\n--pending",
		.doc = HELP("Discard the history and counters of these channels, or of all.",
			    "CHANNEL may be a glob. Masks and levels stay as they are."),
		.children = children,
	};
	struct clear_request clear = {};
	struct channels channels;

	options_parse(&argp, argc, argv, 0, &clear);
	if (channels_if_readable(&channels))
		channels_require(&channels, &clear.patterns);
	channels_free(&channels);
	kernel_clear(&clear);
}
