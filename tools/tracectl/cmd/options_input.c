// SPDX-License-Identifier: GPL-2.0
/* The options that say what to read, and the reading of it. */
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"
#include "kernel/module.h"
#include "symbols/debugfile.h"
#include "symbols/frames.h"
#include "options.h"
#include "options_filter.h"
#include "options_input.h"

enum { OPTION_PREVIOUS = 0x100, OPTION_KEPT };
enum { OPTION_DEBUG_DIR = 0x100, OPTION_PLUMBING };
enum { OPTION_JSON = 0x100 };

static error_t parse_run(int key, char *arg, struct argp_state *state)
{
	enum tchan_source *which_run = state->input;
	enum tchan_source chosen = key == OPTION_KEPT ? TCHAN_SOURCE_KEPT : TCHAN_SOURCE_PREVIOUS;

	if (key != OPTION_PREVIOUS && key != OPTION_KEPT)
		return ARGP_ERR_UNKNOWN;
	if (*which_run != TCHAN_SOURCE_LIVE && *which_run != chosen)
		fail_usage("choose one of --previous and --kept");
	*which_run = chosen;
	return 0;
}

static const struct argp_option run_options[] = {
	{ "previous", OPTION_PREVIOUS, .doc = "Read the recorder's last run" },
	{ "kept", OPTION_KEPT, .doc = "Read the first incident that nobody has saved" },
	{}
};

const struct argp run_argp = { .options = run_options, .parser = parse_run };

static error_t parse_frames(int key, char *arg, struct argp_state *state)
{
	if (key == OPTION_DEBUG_DIR)
		debugfile_add_path(arg);
	else if (key == OPTION_PLUMBING)
		frames_show_hidden();
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option debug_options[] = {
	{ "debug-dir", OPTION_DEBUG_DIR, "DIR",
	  .doc = "Find the files and lines of stacks in the vmlinux and modules under DIR" },
	{}
};

static const struct argp_option plumbing_options[] = {
	{ "plumbing", OPTION_PLUMBING, .doc = "Show scheduler, lock and tracer frames too" },
	{}
};

static const struct argp debug_argp = { .options = debug_options, .parser = parse_frames };
const struct argp plumbing_argp = { .options = plumbing_options, .parser = parse_frames };

static error_t parse_selection(int key, char *arg, struct argp_state *state)
{
	struct input_options *input = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = &input->reader.filter;
		state->child_inputs[1] = &input->reader.filter.channels;
	} else if (key == OPTION_JSON) {
		input->json = true;
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp_option selection_options[] = {
	{ "json", OPTION_JSON, .doc = "Print JSON Lines" },
	{}
};

static const struct argp_child selection_children[] = {
	{ .argp = &filter_argp },
	{ .argp = &words_argp },
	{ .argp = &debug_argp },
	{ .argp = &plumbing_argp },
	{}
};

const struct argp selection_argp = {
	.options = selection_options,
	.parser = parse_selection,
	.children = selection_children,
};

static error_t parse_whole_run(int key, char *arg, struct argp_state *state)
{
	struct input_options *input = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &input->which_run;
	else if (key == OPTION_JSON)
		input->json = true;
	else if (key == ARGP_KEY_ARG && !input->path)
		input->path = arg;
	else if (key == ARGP_KEY_END && input->path && input->which_run != TCHAN_SOURCE_LIVE)
		fail_usage("choose one of a FILE, --previous and --kept");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_child whole_run_children[] = {
	{ .argp = &run_argp },
	{ .argp = &debug_argp },
	{}
};

const struct argp whole_run_argp = {
	.options = selection_options,
	.parser = parse_whole_run,
	.children = whole_run_children,
};

/* Rotation and compression add to the end of a file's name. */
static bool looks_like_path(const char *word)
{
	return strchr(word, '/') || tchan_glob("*.tchan", word) || tchan_glob("*.tchan.*", word);
}

static void take_path(struct input_options *input)
{
	struct words *words = &input->reader.filter.channels;
	const char *first = words->count ? words->items[0] : "";
	const bool is_path = !strcmp(first, "-") || looks_like_path(first);
	struct stat status;

	if (input->which_run != TCHAN_SOURCE_LIVE) {
		if (is_path)
			fail_usage("choose one of a FILE, --previous and --kept");
		return;
	}
	/* A driver's directory often has the name of its channel. */
	if (is_path || (!stat(first, &status) && !S_ISDIR(status.st_mode))) {
		input->path = first;
		words->items++;
		words->count--;
	} else if (words->count) {
		input->maybe_path = first;
	}
}

static error_t parse_analysis(int key, char *arg, struct argp_state *state)
{
	struct input_options *input = state->input;

	if (key == ARGP_KEY_INIT) {
		state->child_inputs[0] = input;
		state->child_inputs[1] = &input->which_run;
	} else if (key == ARGP_KEY_END) {
		take_path(input);
	} else {
		return ARGP_ERR_UNKNOWN;
	}
	return 0;
}

static const struct argp_child analysis_parts[] = {
	{ .argp = &selection_argp },
	{ .argp = &run_argp },
	{}
};

static const struct argp analysis_argp = { .parser = parse_analysis, .children = analysis_parts };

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

/* A shell's glob has turned into several files, or a second one was typed. */
static void refuse_further_files(const struct words *channels)
{
	for (size_t i = 0; i < channels->count; i++) {
		const char *word = channels->items[i];

		if (looks_like_path(word) || (tchan_glob("crash.*", word) && !access(word, F_OK)))
			fail_usage("'%s' is a second file; join the files with cat, and read '-'",
				   word);
	}
}

void input_options_read(struct input_options *input, struct sink *sink)
{
	if (input->maybe_path)
		require_channel(input->maybe_path);
	if (input->path)
		refuse_further_files(&input->reader.filter.channels);
	input->reader.sink = sink;
	if (input->path)
		input_read_file(&input->reader, input->path);
	else
		input_read_run(&input->reader, input->which_run);
}
