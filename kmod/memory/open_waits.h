/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The waits for locks that are open now, and the locks that they are for. They have a table of
 * their own in the image, because the records of a deadlock are old, and soon overwritten.
 * Each place in that table holds one chunk or none, and has one writer at a time. Any context.
 */
#ifndef _TCHAN_OPEN_WAITS_H
#define _TCHAN_OPEN_WAITS_H

#include "place.h"

union tchan_open_waits_copy {
	struct tchan_chunk chunk;
	u64 words[TCHAN_PLACE_SIZE(tchan_lock_def) / sizeof(u64)];
};

/* These two fill the place at @index, or empty it if they are given NULL. */
void tchan_open_waits_post_wait(unsigned int index, const struct tchan_wait_def *wait);
void tchan_open_waits_post_lock(unsigned int index, const struct tchan_lock_def *lock);

/* Copies the next chunk that is posted, or returns NULL. @position starts at 0. */
const struct tchan_chunk *tchan_open_waits_next(unsigned int *position,
						union tchan_open_waits_copy *copy);

/* Writes the table back from the CPU caches, if it has changed. Only the heartbeat calls this. */
void tchan_open_waits_write_back(void);

/* @area is zero, and TCHAN_OPEN_WAITS_SIZE long. */
void tchan_open_waits_init(void *area);

#endif /* _TCHAN_OPEN_WAITS_H */
