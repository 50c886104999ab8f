// SPDX-License-Identifier: GPL-2.0
/* The sink of "tracectl threads", which prints a thread dump once it has the whole image. */
#include "print/processes.h"
#include "print/run_notes.h"
#include "tasks/image.h"
#include "tasks/snapshot.h"
#include "util/output.h"
#include "proc.h"
#include "sink.h"
#include "summary.h"

struct thread_dump {
	struct sink sink;
	const struct reader *reader;
	const struct threads_view *view;
	struct threads_image image;
	struct processes processes;
};

static void take_chunk(struct sink *sink, const struct tchan_chunk *chunk)
{
	threads_image_chunk(&((struct thread_dump *)sink)->image, chunk);
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	struct thread_dump *dump = (struct thread_dump *)sink;

	threads_image_event(&dump->image, event);
	processes_take(&dump->processes, event);
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	if (another)
		fail("%s holds more than one run; give one image at a time",
		     ((struct thread_dump *)sink)->reader->input_name);
}

static void take_cut_off(struct sink *sink)
{
	((struct thread_dump *)sink)->image.image_cut_off = true;
}

static void warn_if_locks_is_off(void)
{
	struct channels channels = channels_of_kernel();

	for (size_t i = 0; i < channels.count; i++) {
		const struct channel *channel = &channels.items[i];

		if (!strcmp(channel->name, "locks") &&
		    (!channel->mask || channel->level < TCHAN_INFO))
			note("'locks' is off, so holders may be missing; %s",
			     "see 'tracectl set locks all'");
	}
	channels_free(&channels);
}

/* What /proc has said of a task comes first. */
static void add_recorded_process(void *item, void *processes)
{
	struct thread *thread = item;
	const u32 process = processes_find(processes, thread->pid);

	if (!thread->process && process != TCHAN_NO_PROCESS)
		thread->process = process;
}

static void add_and_describe_image(struct thread_dump *dump)
{
	const struct reader *reader = dump->reader;
	const struct tchan_system *system = tchan_decoder_system(reader->decoder);

	snapshot_add_tasks(&dump->image.threads, reader->decoder);
	if (reader->has_run && dump->view->json)
		run_summary_print_json(&reader->run, system);
	else if (reader->has_run)
		run_summary_print(&reader->run, system);
	snapshot_print_summary(&dump->image.threads, reader->decoder, dump->view->json);
}

static void report(struct sink *sink)
{
	struct thread_dump *dump = (struct thread_dump *)sink;
	const struct reader *reader = dump->reader;
	struct threads *threads = &dump->image.threads;
	size_t without_process;

	threads_image_finish(&dump->image, reader->decoder);
	if (reader->live)
		proc_add_tasks(threads, &dump->view->pids, &dump->view->processes);
	else
		add_and_describe_image(dump);
	if (dump->image.image_cut_off)
		run_print_cut_off_notice(dump->view->json);
	map_for_each(&threads->tasks, add_recorded_process, &dump->processes);
	without_process = threads_print(threads, dump->view);
	output_flush();

	if (reader->live)
		warn_if_locks_is_off();
	if (dump->image.damaged)
		note("warning: %s is damaged, so waits may be missing", reader->input_name);
	if (threads->untracked)
		note("warning: the recorder could not track %llu waits, which may still be open",
		     threads->untracked);
	if (without_process)
		note("warning: %s does not record the process of %zu task%s, so %s",
		     reader->input_name, without_process, without_process == 1 ? "" : "s",
		     "--process cannot match there; use --pid");
	processes_clear(&dump->processes);
	threads_free(threads);
	free(dump);
}

struct sink *threads_sink_new(const struct reader *reader, const struct threads_view *view)
{
	struct thread_dump *dump = need(calloc(1, sizeof(*dump)));

	dump->sink.chunk = take_chunk;
	dump->sink.run = take_run;
	dump->sink.event = take_event;
	dump->sink.image_cut_off = take_cut_off;
	dump->sink.close = report;
	dump->reader = reader;
	dump->view = view;
	return &dump->sink;
}
