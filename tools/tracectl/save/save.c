// SPDX-License-Identifier: GPL-2.0
/*
 * Moves the unsaved incidents from the kernel to files. An incident is released only once it
 * is on disk. If the machine goes down between the two steps, the next run finds the incident
 * in its file. So each incident is saved exactly once.
 */
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "input/input.h"
#include "kernel/recorder.h"
#include "lib/image/summary.h"
#include "util/numbered_files.h"
#include "util/output.h"
#include "save.h"

/*
 * The file of an incident that was saved but not released need not be the newest, since a
 * graver incident may have been saved after it.
 */
#define FILES_TO_COMPARE	3

/* An image has its run within so many bytes of its start. */
#define RUN_WITHIN		65536

/* Decodes the run from the @start of an image. It leaves @run alone if there is none. */
static void find_run(const void *start, size_t size, struct tchan_run *run)
{
	struct tchan_decoder *decoder = need(tchan_decoder_new());
	size_t at = 0;
	long taken;

	while (!tchan_decoder_run(decoder) && !(at % TCHAN_CHUNK_ALIGN) &&
	       (taken = tchan_decoder_feed(decoder, start + at, size - at, false)) > 0)
		at += taken;
	if (tchan_decoder_run(decoder))
		*run = *tchan_decoder_run(decoder);
	tchan_decoder_free(decoder);
}

/* A trigger may fire often, and its files are not to push out those of crashes. */
static bool is_of_trigger(const char *path)
{
	static u64 start[RUN_WITHIN / sizeof(u64)];
	struct tchan_run run = { .ending = TCHAN_ENDING_UNKNOWN };
	FILE *file = fopen(path, "re");

	if (!file)
		return false;
	find_run(start, fread(start, 1, sizeof(start), file), &run);
	fclose(file);
	return run.ending == TCHAN_ENDING_TRIGGER ||
	       (run.ending == TCHAN_ENDING_FREEZE && run.frozen == TCHAN_FROZEN_TRIGGER);
}

/* Puts the next part of the image in @reader->unread, or the first part if @first is set. */
static void next_part(struct reader *reader, bool first)
{
	reader->unread.length = 0;
	feed_require(feed_read(reader, first));
	if (!reader->behind)
		feed_end(reader);
}

static bool continues_with(FILE *file, const struct buffer *part)
{
	u8 *saved = need(malloc(part->length + 1));
	const bool same = fread(saved, 1, part->length, file) == part->length &&
			  !memcmp(saved, part->data, part->length);

	free(saved);
	return same;
}

/*
 * Whether the file at @path holds the incident. All its bytes are compared, since the chunk
 * that identifies the run may be damaged.
 */
static bool file_holds(const char *path, struct reader *reader)
{
	FILE *file = fopen(path, "re");
	bool same, first = true;

	if (!file)
		return false;
	do {
		next_part(reader, first);
		same = continues_with(file, &reader->unread);
		first = false;
	} while (same && reader->behind);
	same = same && fgetc(file) == EOF;
	fclose(file);
	return same;
}

/* Whether one of the newest files holds the incident. If so, @files->path is set to its path. */
static bool is_saved(struct numbered_files *files, struct reader *reader)
{
	for (u64 age = 1; age <= FILES_TO_COMPARE && age < files->number; age++) {
		char path[sizeof(files->path)];

		snprintf(path, sizeof(path), "%s.%llu", files->prefix, files->number - age);
		if (file_holds(path, reader)) {
			memcpy(files->path, path, sizeof(path));
			return true;
		}
	}
	return false;
}

static void print_summary(const struct tchan_run *run, const char *path,
			  void (*explain)(const char *path))
{
	char room[TCHAN_SUMMARY_MAX];
	struct tchan_text line = TCHAN_TEXT(room);

	tchan_text_string(&line, "saved ");
	tchan_text_escaped_string(&line, path);
	tchan_text_string(&line, ": ");
	if (run->start_ns) {
		tchan_text_string(&line, "Linux ");
		tchan_text_escaped_string(&line, run->release);
		tchan_text_string(&line, ", ");
		tchan_text_date(&line, (run->end_ns + run->wall_offset_ns) / 1000000000);
		tchan_text_string(&line, " UTC, ");
	}
	tchan_ending_describe(run, &line);
	output_printf("%.*s; ", (int)line.length, room);
	explain(path);
	output_printf("\n");
	output_flush();
}

static void write_file(struct reader *reader, const struct numbered_files *files,
		       struct tchan_run *run)
{
	next_part(reader, true);
	find_run(reader->unread.data, reader->unread.length, run);
	output_open(files->path, true);
	output_write(reader->unread.data, reader->unread.length);
	while (reader->behind) {
		next_part(reader, false);
		output_write(reader->unread.data, reader->unread.length);
	}
	output_close();
	numbered_files_prune(files);
}

static void release_incident(u32 incident, const char *path)
{
	char *whole = realpath(path, NULL);
	const bool fits = whole && strlen(whole) <= TCHAN_SAVED_AS_MAX;

	kernel_release_incident(incident, fits ? whole : basename(path));
	free(whole);
}

static void save(u32 incident, struct numbered_files *files, int directory,
		 void (*explain)(const char *path))
{
	struct tchan_run run = { .ending = TCHAN_ENDING_UNKNOWN };
	struct reader reader = { .incident = incident };
	bool is_new;

	input_open_run(&reader, TCHAN_SOURCE_KEPT, true);
	numbered_files_next(files);
	is_new = !is_saved(files, &reader);
	if (is_new)
		write_file(&reader, files, &run);
	else
		files->number--;
	free(reader.unread.data);
	if (fsync(directory))
		fail("cannot write the directory of %s: %m", files->path);
	release_incident(incident, files->path);
	/* This is last, so that the incident is safe whatever becomes of its explanation. */
	if (is_new)
		print_summary(&run, files->path, explain);
}

int save_open_directory(const char *directory)
{
	int fd;

	if (mkdir(directory, 0700) && errno != EEXIST)
		fail("cannot create %s: %m", directory);
	fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (fd < 0)
		fail("cannot open %s: %m", directory);
	return fd;
}

bool save_incidents(const char *directory, u64 keep, void (*explain)(const char *path))
{
	struct numbered_files files = { .keep = keep, .is_apart = is_of_trigger };
	bool found = false;
	char *prefix;
	u32 incident;
	int lock;

	if (!kernel_recorder().incident)
		return false;
	lock = save_open_directory(directory);
	if (flock(lock, LOCK_EX))
		fail("cannot lock %s: %m", directory);
	if (asprintf(&prefix, "%s/crash", directory) < 0)
		fail("out of memory");
	files.prefix = prefix;

	/* Another process may have saved the first incident while this one waited for the lock. */
	for (; (incident = kernel_recorder().incident); found = true)
		save(incident, &files, lock, explain);
	close(lock);
	free(prefix);
	return found;
}
