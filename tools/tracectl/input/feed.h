/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The feed fetches an image from the kernel into a reader. The image comes in batches, so that
 * no history has to fit in memory. A reader is "behind" while the kernel has more to give at
 * once.
 */
#ifndef TRACECTL_FEED_H
#define TRACECTL_FEED_H

#include "reader.h"

/* Has the kernel open a reader for @reader->which_run, or fails. */
void feed_open(struct reader *reader, bool history);

/*
 * Appends the next batch to @reader->unread, and sets @reader->behind. With @restart, the
 * batch is the start of a new image. This and the next two functions return 0 or -errno.
 */
int feed_read(struct reader *reader, bool restart);

/* Reads until the reader is no longer behind. It passes on each batch but the last. */
int feed_finish_pass(struct reader *reader);

/* Finishes the pass, and then makes one more, to get all that the kernel has by now. */
int feed_catch_up(struct reader *reader);

/*
 * Reads the first few batches at once. A small history is then safe in memory, and cannot be
 * overwritten while a slow output holds the reader up.
 */
void feed_prefetch(struct reader *reader);

/* Starts the history again from its oldest record, and prefetches. A live one may have changed. */
void feed_rewind(struct reader *reader);

/* Appends the end of the image, which the kernel never sends. */
void feed_end(struct reader *reader);

/* The same for a run that is over, so that the decoder holds none of its events back. */
void feed_end_run(struct reader *reader);

/* For a reader that follows: returns when it is time to read again, or after a signal. */
void feed_wait(const struct reader *reader);

/* Fails if @err, from a read, is not 0. */
void feed_require(int err);

#endif /* TRACECTL_FEED_H */
