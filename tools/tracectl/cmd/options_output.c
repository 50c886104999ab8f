// SPDX-License-Identifier: GPL-2.0
/* The options of the commands that show or save records, and the sink that they choose. */
#include "export/image_writer.h"
#include "print/printer.h"
#include "print/sections.h"
#include "options.h"
#include "options_output.h"

enum { OPTION_COLOR = 0x100, OPTION_TIME, OPTION_ORIGIN, OPTION_BY_CHANNEL };

static void parse_time(struct output_options *output, const char *arg)
{
	static const char *const clocks[] = {
		[SHOWN_MONOTONIC] = "monotonic",
		[SHOWN_WALL] = "wall",
		[SHOWN_RELATIVE] = "relative",
		[SHOWN_DELTA] = "delta",
		[SHOWN_DMESG] = "dmesg",
		NULL
	};
	struct window *window = &output->input.reader.filter.window;

	output->has_time = true;
	output->layout.clock = option_choose("--time", arg, clocks);
	/* The window and the lines have to agree on what a time such as 8.5 means. */
	window->shown_clock = output->layout.clock;
	output->layout.time_zero = &window->time_zero;
}

static error_t parse_layout(int key, char *arg, struct argp_state *state)
{
	static const char *const colors[] = {
		[COLOR_AUTO] = "auto", [COLOR_ALWAYS] = "always", [COLOR_NEVER] = "never", NULL
	};
	struct output_options *output = state->input;

	if (key == OPTION_COLOR)
		output->layout.color = option_choose("--color", arg ?: "always", colors);
	else if (key == OPTION_TIME)
		parse_time(output, arg);
	else if (key == OPTION_ORIGIN)
		output->layout.show_place = true;
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option layout_options[] = {
	{ "color", OPTION_COLOR, "WHEN", OPTION_ARG_OPTIONAL, .doc = "auto, always or never" },
	{ "colour", .flags = OPTION_ALIAS | OPTION_HIDDEN },
	{ "time", OPTION_TIME, "CLOCK",
	  .doc = "Show times as monotonic, wall, dmesg, relative (to the first line) or delta" },
	{ "origin", OPTION_ORIGIN, .doc = "Show the file, line and function of each record" },
	{}
};

static const struct argp layout_argp = { .options = layout_options, .parser = parse_layout };

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct output_options *output = state->input;
	struct reader *reader = &output->input.reader;

	switch (key) {
	case ARGP_KEY_INIT:
		state->child_inputs[0] = &output->input;
		state->child_inputs[1] = output;
		return 0;
	case 'o':
		if (!*arg)
			fail_usage("-o needs the name of a file");
		reader->output = arg;
		return 0;
	case ARGP_KEY_END:
		if (reader->output && output->input.json)
			fail_usage("-o writes binary; to save JSON, use --json > FILE");
		if (reader->output && filter_needs_records(&reader->filter))
			fail_usage("-o selects by channel only; filter with 'tracectl report'");
		if ((reader->output || output->input.json) && output->has_time)
			fail_usage("--time is for text; JSON and images have CLOCK_MONOTONIC");
		return 0;
	default:
		return ARGP_ERR_UNKNOWN;
	}
}

static const struct argp_option options[] = {
	{ "output", 'o', "FILE", .doc = "Write a binary image for 'tracectl report'; - is stdout" },
	{}
};

static const struct argp_child children[] = {
	{ .argp = &selection_argp },
	{ .argp = &layout_argp },
	{}
};

static const struct argp output_argp = {
	.options = options,
	.parser = parse_option,
	.children = children,
};

const struct argp_child output_children[] = { { .argp = &output_argp }, {} };

static error_t parse_report_option(int key, char *arg, struct argp_state *state)
{
	struct output_options *output = state->input;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = output;
	else if (key == OPTION_BY_CHANNEL)
		output->by_channel = true;
	else if (key == ARGP_KEY_END && output->by_channel && output->input.reader.output)
		fail_usage("-o writes binary; to save the report, use --by-channel > FILE");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

static const struct argp_option report_options[] = {
	{ "by-channel", OPTION_BY_CHANNEL, .doc = "Show how the run ended, then each channel" },
	{}
};

const struct argp report_argp = {
	.options = report_options,
	.parser = parse_report_option,
	.children = output_children,
};

struct sink *output_options_sink(const struct output_options *output)
{
	const struct reader *reader = &output->input.reader;
	const bool json = output->input.json;

	if (reader->output)
		return image_writer_new(&reader->filter.channels);
	if (output->by_channel)
		return sections_sink_new(json, &output->layout, !reader->filter.cpus.count);
	return print_sink_new(json, &output->layout);
}
