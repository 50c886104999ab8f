/* SPDX-License-Identifier: GPL-2.0 */
/* What an image says about its tasks: the open waits for locks, and the open sleeps. */
#ifndef TRACECTL_TASKS_IMAGE_H
#define TRACECTL_TASKS_IMAGE_H

#include "lib/decode/decoder.h"
#include "util/buffer.h"
#include "threads.h"

/**
 * struct threads_image - what has been collected from an image; it starts as all zeros
 * @threads: complete after threads_image_finish()
 * @lock_chunks: the chunks of waits and locks, kept until the stacks that they name have come
 * @damaged: some of the image was skipped
 * @image_cut_off: the image lacks its end; set this before threads_image_finish()
 * @has_wakes: the image shows that wake-ups were being recorded
 * @complete_ns: from this time on, the channel sched has lost no record on any CPU
 */
struct threads_image {
	struct threads threads;
	struct buffer lock_chunks;
	bool damaged;
	bool image_cut_off;
	bool has_wakes;
	u64 complete_ns;
};

/* If the input has several images of a run, only the waits of the last image count. */
void threads_image_chunk(struct threads_image *image, const struct tchan_chunk *chunk);
void threads_image_event(struct threads_image *image, const struct tchan_event *event);

/* @decoder has taken all of the image. */
void threads_image_finish(struct threads_image *image, const struct tchan_decoder *decoder);

#endif /* TRACECTL_TASKS_IMAGE_H */
