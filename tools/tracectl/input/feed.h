/* SPDX-License-Identifier: GPL-2.0 */
/* An image from the kernel. It comes in batches, so that no history has to fit in memory. */
#ifndef TRACECTL_FEED_H
#define TRACECTL_FEED_H

#include "reader.h"

/* Has the kernel open a reader for @reader->which_run, or fails. */
void feed_open(struct reader *reader, bool history);

/*
 * Appends the next batch to @reader->unread, with @restart as the start of a new image, and
 * sets @reader->behind. Like the two below it, this returns 0 or -errno.
 */
int feed_read(struct reader *reader, bool restart);

/* Reads until the reader is no longer behind. It passes on each batch but the last. */
int feed_finish_pass(struct reader *reader);

/* The same, up to what the kernel has now. */
int feed_catch_up(struct reader *reader);

/* Reads the first few batches at once, so that a slow output costs a small history nothing. */
void feed_prefetch(struct reader *reader);

/* Starts a history again, and prefetches. A live one is taken as it is now. */
void feed_rewind(struct reader *reader);

/* Appends the end of the image, which the kernel never sends. */
void feed_end(struct reader *reader);

/* For a reader that follows: returns when it is time to read again, or after a signal. */
void feed_wait(const struct reader *reader);

/* Fails if @err, from a read, is not 0. */
void feed_require(int err);

#endif /* TRACECTL_FEED_H */
