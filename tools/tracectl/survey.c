// SPDX-License-Identifier: GPL-2.0
#include <unistd.h>

#include "container.h"
#include "spool.h"
#include "survey.h"

struct tally {
	struct sink sink;
	u64 passed;
	struct tchan_run run;
	u64 last_ns;
	struct instant end;
};

/* Files can be joined in any order, and the history ends with the latest record of all. */
static void finish_run(struct tally *tally)
{
	if (tally->last_ns &&
	    (!tally->end.is_set || tally->last_ns > instant_in(&tally->end, &tally->run)))
		tally->end = instant_of(&tally->run, tally->last_ns);
	tally->last_ns = 0;
}

static void take_run(struct sink *sink, const struct tchan_run *run, bool another)
{
	struct tally *tally = (struct tally *)sink;

	if (another)
		finish_run(tally);
	tally->run = *run;
}

static void take_hidden(struct sink *sink, const struct tchan_event *event)
{
	struct tally *tally = (struct tally *)sink;

	if (event->type == TCHAN_EVENT_RECORD)
		tally->last_ns = event->time_ns;
}

static void take_event(struct sink *sink, const struct tchan_event *event)
{
	take_hidden(sink, event);
	((struct tally *)sink)->passed += event->type == TCHAN_EVENT_RECORD;
}

/* Reads @fd from @offset, or if it is -1 the reader's input. */
static struct tally look_ahead(const struct reader *reader, int fd, off_t offset)
{
	struct tally tally = { .sink = { .run = take_run, .event = take_event,
					 .hidden = take_hidden } };
	struct reader scout = { .filter = reader->filter, .origin = reader->origin };
	ssize_t size = 0;

	scout.sink = &tally.sink;
	reader_start(&scout);
	if (fd < 0)
		buffer_append(&scout.input, reader->input.data, reader->input.length);
	while (fd >= 0 && (size = pread(fd, buffer_reserve(&scout.input, TCHAN_FEED_MIN),
					TCHAN_FEED_MIN, offset)) > 0) {
		scout.input.length += size;
		offset += size;
		reader_drain(&scout);
	}
	if (size < 0)
		fail("cannot read %s: %m", reader->origin);
	reader_abandon(&scout);
	finish_run(&tally);
	return tally;
}

static void survey(struct reader *reader, int fd, off_t offset)
{
	struct window *window = &reader->filter.window;

	if (reader->live)
		window->now_ns = container_host_now_ns();
	else if (window_needs_end(window))
		window->end = look_ahead(reader, fd, offset).end;
	if (window->has_tail) {
		const u64 passed = look_ahead(reader, fd, offset).passed;

		window->skip = passed - MIN(passed, window->tail);
	}
}

void survey_input(struct reader *reader)
{
	survey(reader, -1, 0);
}

static int copy_of(const struct reader *reader, int fd)
{
	FILE *file = spool_temporary_file();
	char bytes[64 * 1024];
	ssize_t size;

	while ((size = read(fd, bytes, sizeof(bytes))) > 0)
		if (fwrite(bytes, 1, size, file) != (size_t)size)
			break;
	fd = dup(fileno(file));
	if (size || fd < 0 || fseek(file, 0, SEEK_SET) || fclose(file))
		fail("cannot make a temporary copy of %s: %m", reader->origin);
	return fd;
}

int survey_file(struct reader *reader, int fd)
{
	const struct window *window = &reader->filter.window;
	off_t start;

	if (!window->has_tail && !window_needs_end(window))
		return fd;
	start = lseek(fd, 0, SEEK_CUR);
	if (start < 0)
		fd = copy_of(reader, fd);
	/* An empty file is for the reader itself to refuse. */
	if (pread(fd, &(char){ 0 }, 1, MAX(start, 0)) > 0)
		survey(reader, fd, MAX(start, 0));
	return fd;
}
