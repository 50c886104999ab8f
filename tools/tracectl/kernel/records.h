/* SPDX-License-Identifier: GPL-2.0 */
/* Calls that read records. The kernel keeps one reader for each socket. */
#ifndef TRACECTL_RECORDS_H
#define TRACECTL_RECORDS_H

#include "util/buffer.h"
#include "util/words.h"

/**
 * struct open_request - what the socket's reader is to give
 * @which_run: the live, the previous or the kept run
 * @patterns: the channels, or none for all
 * @incident: if it is not 0, opening fails unless this incident is still the kept one
 * @history: start at the oldest record, and not from now
 */
struct open_request {
	enum tchan_source which_run;
	struct words patterns;
	u32 incident;
	bool history;
};

/* Gives the socket a new reader, in place of any that it had. */
int kernel_try_open(const struct open_request *open);

/**
 * struct batch - one read, which gives a few megabytes at the most
 * @restart: begin a new image, which can be decoded without the earlier batches
 * @alarm: ask for an alarm when a ring fills up; see kernel_await_alarm()
 * @chunks: the buffer that the chunks are appended to
 * @more: set by the read if the kernel has more to give at once
 */
struct batch {
	bool restart;
	bool alarm;
	struct buffer *chunks;
	bool more;
};

int kernel_try_read(struct batch *batch);

#endif /* TRACECTL_RECORDS_H */
