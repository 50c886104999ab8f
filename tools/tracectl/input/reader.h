/* SPDX-License-Identifier: GPL-2.0 */
/* The path that all records take: the input's bytes, the decoder, the filter, a sink. */
#ifndef TRACECTL_READER_H
#define TRACECTL_READER_H

#include "filter/filter.h"
#include "util/buffer.h"
#include "position.h"
#include "sink.h"

/**
 * struct reader - the state of one reading; the caller sets @sink, and the rest starts as zeros
 * @filter: the conditions from the command line
 * @output: the path of -o, or NULL
 * @live: the input is the running recorder, whose channels were checked beforehand
 * @which_run: the live, previous or kept run, if the input is the kernel
 * @incident: if it is not 0, the kept run has to be this incident
 * @behind: the kernel has more to give at once
 * @follow: the input has no end of its own, so -o writes its file in place
 * @input_name: names the input in messages
 * @unread: what the input has given and the decoder has not yet taken
 * @decoder: the decoder, or NULL if chunks go from the kernel straight to a file
 * @sink: where the results go
 * @position: if it is not NULL, events start there, and move it on
 * @has_news: records or losses have gone straight to a file since the caller cleared this
 * @damaged: how many bytes were skipped because they were no valid chunk
 * @stack_bytes: the size of the stacks that were defined since the decoder last forgot them
 * @has_begun: the decoder has taken some bytes
 * @in_image: an image has started, and not ended
 * @joined_after_cut: an image started before the one ahead of it had ended
 * @image_cut_off: an image lacks its end, and the sink has yet to be told
 * @has_run: there has been a run
 * @run: the latest run that the sink was told about
 * @run_changes: the decoder's count at that time
 * @nr_channels: how many of the decoder's channels have been considered for the sink
 */
struct reader {
	struct filter filter;
	const char *output;
	bool live;
	enum tchan_source which_run;
	u32 incident;
	bool behind;
	bool follow;
	const char *input_name;
	struct buffer unread;
	struct tchan_decoder *decoder;
	struct sink *sink;
	struct position *position;
	bool has_news;
	u64 damaged;
	size_t stack_bytes;
	bool has_begun;
	bool in_image;
	bool joined_after_cut;
	bool image_cut_off;
	bool has_run;
	struct tchan_run run;
	u32 run_changes;
	size_t nr_channels;
};

/* Opens the output. Call it once the input is known to work. */
void reader_start(struct reader *reader);

/* Decodes and passes on every whole chunk in @reader->unread, and flushes the output. */
void reader_drain(struct reader *reader);

/* Whether the decoder holds so many old stacks that a stream should start a new image. */
bool reader_is_cluttered(const struct reader *reader);

/* Passes on the rest, closes the output and frees @reader's memory. */
void reader_finish(struct reader *reader);

/*
 * Finishes a reader that has borrowed another reader's filter. It passes on the rest, but
 * prints no warning, and closes neither the sink nor the output.
 */
void reader_abandon(struct reader *reader);

#endif /* TRACECTL_READER_H */
