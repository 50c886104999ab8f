/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the file of a stream on stable storage. A sync that fails ends the process. */
#ifndef TRACECTL_SYNCER_H
#define TRACECTL_SYNCER_H

#include <aio.h>

#include "lib/text/platform.h"

/**
 * struct syncer - the caller sets @interval_ns, and leaves the rest as zeros
 * @interval_ns: the least time from the start of one sync to the start of the next
 * @path: the file, or NULL while there is none; the syncer then does nothing
 * @started_ns: when the last sync started
 * @request: has the syncer's own descriptor of the file
 * @busy: @request is under way
 */
struct syncer {
	u64 interval_ns;
	char *path;
	u64 started_ns;
	struct aiocb request;
	bool busy;
};

/* Takes on the output, which is the file @path. Syncs what it holds so far, and its name. */
void syncer_open(struct syncer *syncer, const char *path);

/*
 * Call this after each read. If @*has_news and a sync is due, it starts one and clears
 * @*has_news. It never waits for the disk, since the rings would overflow meanwhile.
 */
void syncer_poll(struct syncer *syncer, bool *has_news);

/* Syncs the rest of the file, after the output has been closed. */
void syncer_close(struct syncer *syncer);

#endif /* TRACECTL_SYNCER_H */
