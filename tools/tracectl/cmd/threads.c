// SPDX-License-Identifier: GPL-2.0
/* tracectl threads */
#include "input/input.h"
#include "print/run_notes.h"
#include "threads/image.h"
#include "threads/print.h"
#include "threads/proc.h"
#include "util/output.h"
#include "analysis.h"

enum { OPTION_JSON = 0x100, OPTION_PID, OPTION_BLOCKED };

struct request {
	struct sink sink;
	struct analysis analysis;
	struct threads_view view;
	struct threads_image image;
};

static void take_chunk(struct sink *sink, const struct tchan_chunk *chunk)
{
	threads_image_chunk(&((struct request *)sink)->image, chunk);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	threads_image_event(&((struct request *)sink)->image, event);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	if (another)
		fail("%s holds more than one run; give one image at a time",
		     ((struct request *)sink)->analysis.reader.input_name);
}

static void take_cut_off(struct sink *sink)
{
	((struct request *)sink)->image.image_cut_off = true;
}

static void warn_if_locks_is_off(void)
{
	struct channels channels = channels_of_kernel();

	for (size_t i = 0; i < channels.count; i++) {
		const struct channel *channel = &channels.items[i];

		if (!strcmp(channel->name, "locks") &&
		    (!channel->mask || channel->level < TCHAN_INFO))
			note("'locks' is off, so no lock is shown; see 'tracectl set locks all'");
	}
	channels_free(&channels);
}

static void report(struct sink *sink)
{
	struct request *request = (struct request *)sink;
	const struct reader *reader = &request->analysis.reader;
	struct threads *threads = &request->image.threads;

	threads_image_finish(&request->image, reader->decoder);
	if (reader->live)
		proc_add_tasks(threads, &request->view.pids);
	else if (reader->has_run && request->view.json)
		jsonl_print_last(run_summary_json(&reader->run));
	else if (reader->has_run)
		run_summary_print(&reader->run);
	if (request->image.image_cut_off)
		run_print_cut_off_notice(request->view.json);
	threads_print(threads, &request->view);
	output_flush();

	if (reader->live)
		warn_if_locks_is_off();
	if (request->image.damaged)
		note("warning: %s is damaged, so waits may be missing", reader->input_name);
	if (threads->untracked)
		note("warning: the recorder could not track %llu waits, which may still be open",
		     threads->untracked);
	threads_free(threads);
}

static error_t parse_option(int key, char *arg, struct argp_state *state)
{
	struct request *request = state->input;
	struct analysis *analysis = &request->analysis;

	if (key == ARGP_KEY_INIT)
		state->child_inputs[0] = &analysis->which_run;
	else if (key == OPTION_JSON)
		request->view.json = true;
	else if (key == OPTION_BLOCKED)
		request->view.blocked = true;
	else if (key == OPTION_PID)
		ranges_parse(&request->view.pids, "--pid", arg);
	else if (key == ARGP_KEY_ARG && !analysis->path)
		analysis->path = arg;
	else if (key == ARGP_KEY_END && analysis->path && analysis->which_run != TCHAN_SOURCE_LIVE)
		fail_usage("choose one of a FILE, --previous and --kept");
	else
		return ARGP_ERR_UNKNOWN;
	return 0;
}

void cmd_threads(int argc, char **argv)
{
	static const struct argp_option options[] = {
		{ "blocked", OPTION_BLOCKED,
		  .doc = "Only tasks that wait for a lock, hold one, or cannot be interrupted" },
		{ "pid", OPTION_PID, "LIST", .doc = "Only these thread ids, and their deadlocks" },
		{ "json", OPTION_JSON, .doc = "Print JSON Lines" },
		{}
	};
	static const struct argp_child children[] = {
		{ .argp = &run_argp },
		{ .argp = &frames_argp },
		{}
	};
	static const struct argp argp = {
		.options = options,
		.parser = parse_option,
		.args_doc = "[FILE]",
		.doc = HELP("Show each task's stack and what it waits for, and name deadlocks.",
			    "An image shows the tasks that were blocked; - is stdin. Holders are known\n"
			    "only for waits that began while the channel 'locks' was on."),
		.children = children,
	};
	struct request request = {
		.sink.chunk = take_chunk,
		.sink.run = take_run,
		.sink.event = take_event,
		.sink.image_cut_off = take_cut_off,
		.sink.close = report,
	};

	command_parse(&argp, argc, argv, 0, &request);
	if (!request.analysis.path && request.analysis.which_run == TCHAN_SOURCE_LIVE)
		proc_require_host();
	analysis_run(&request.analysis, &request.sink);
	free(request.view.pids.items);
}
