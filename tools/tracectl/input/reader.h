/* SPDX-License-Identifier: GPL-2.0 */
/* The path that all records take: the input's bytes, the decoder, the filter, a sink. */
#ifndef TRACECTL_READER_H
#define TRACECTL_READER_H

#include "filter/filter.h"
#include "util/buffer.h"
#include "sink.h"

/**
 * struct reader - starts as all zeros
 * @filter: from the command line
 * @output: the path of -o, or NULL
 * @live: the input is the running recorder, whose channels were checked beforehand
 * @which_run: which run, if the input is the kernel
 * @incident: if not 0, the kept run has to be this one
 * @behind: the kernel has more to give at once
 * @follow: the input has no end of its own, so -o writes in place
 * @input_name: names the input in messages
 * @unread: what the input has given and the decoder has not yet taken
 * @decoder: NULL where chunks go from the kernel straight to a file
 * @sink: chosen by the options, unless the command has set one
 * @damaged: bytes that were no chunk
 * @stack_bytes: of the definitions of stacks since the decoder last forgot them
 * @has_begun: the decoder has taken some bytes
 * @in_image: an image has started, and not ended
 * @joined_after_cut: an image started before the one ahead of it had ended
 * @image_cut_off: an image lacks its end, and the sink has yet to be told
 * @has_run: there has been a run
 * @run: the last one
 * @nr_channels: how many of the decoder's it has been offered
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
	u64 damaged;
	size_t stack_bytes;
	bool has_begun;
	bool in_image;
	bool joined_after_cut;
	bool image_cut_off;
	bool has_run;
	struct tchan_run run;
	size_t nr_channels;
};

/* Opens the output. Call it once the input is known to work. */
void reader_start(struct reader *reader);

/* Passes on as much of @reader->unread as can be, and flushes the output. */
void reader_drain(struct reader *reader);

/* Whether so many stacks have come and gone that a stream is to start a new image. */
bool reader_is_cluttered(const struct reader *reader);

/* Passes on the rest, closes the output and frees @reader's memory. */
void reader_finish(struct reader *reader);

/* For a reader with another's filter: passes on the rest, warns of nothing, closes nothing. */
void reader_abandon(struct reader *reader);

#endif /* TRACECTL_READER_H */
