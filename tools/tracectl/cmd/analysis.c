// SPDX-License-Identifier: GPL-2.0
/* The command line and the input of a command that analyses records. */
#include <sys/stat.h>

#include "input/input.h"
#include "kernel/module.h"
#include "analysis.h"

/* Rotation and compression add to the end of a file's name. */
static bool has_image_suffix(const char *name)
{
	return tchan_glob("*.tchan", name) || tchan_glob("*.tchan.*", name);
}

static void take_path(struct analysis *analysis)
{
	struct words *words = &analysis->reader.filter.channels;
	const char *first = words->count ? words->items[0] : "";
	const bool is_path = !strcmp(first, "-") || strchr(first, '/') || has_image_suffix(first);
	struct stat status;

	if (analysis->which_run != TCHAN_SOURCE_LIVE) {
		if (is_path)
			fail_usage("choose one of a FILE, --previous and --kept");
		return;
	}
	/* A driver's directory often has the name of its channel. */
	if (is_path || (!stat(first, &status) && !S_ISDIR(status.st_mode))) {
		analysis->path = first;
		words->items++;
		words->count--;
	} else if (words->count) {
		analysis->maybe_path = first;
	}
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct analysis *analysis = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &analysis->reader;
		state->child_inputs[1] = &analysis->which_run;
	} else if (key == ARGP_KEY_END) {
		take_path(analysis);
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp_child children[] = {
	{ .argp = &reader_selection_argp },
	{ .argp = &run_argp },
	{}
};

static const struct argp analysis_argp = { .parser = parse_option, .children = children };

const struct argp_child analysis_children[] = { { .argp = &analysis_argp }, {} };

/* The word may be a mistyped file, which is no reason to load the module. */
static void require_channel(const char *word)
{
	struct channels channels;

	if (!module_is_loaded())
		fail("no file '%s', and no such channel, since the module is not loaded", word);
	if (channels_try_kernel(&channels)) {
		note("no file '%s', so it is taken for a channel", word);
		return;
	}
	channels_require_one(&channels, word, "file or channel");
	channels_free(&channels);
}

void analysis_run(struct analysis *analysis, struct sink *sink)
{
	if (analysis->maybe_path)
		require_channel(analysis->maybe_path);
	analysis->reader.sink = sink;
	if (analysis->path)
		input_read_file(&analysis->reader, analysis->path);
	else
		input_read_run(&analysis->reader, analysis->which_run);
}
