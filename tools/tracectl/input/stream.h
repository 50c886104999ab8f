/* SPDX-License-Identifier: GPL-2.0 */
/* Follows the running recorder, and passes on new records as they are written. */
#ifndef TRACECTL_STREAM_H
#define TRACECTL_STREAM_H

#include "reader.h"

/**
 * struct stream_options - how to follow the recorder
 * @all: start with the history, and not from now
 * @file_size: if it is not 0, the output moves to a new numbered file after this many bytes
 * @keep: how many of those files to keep; 0 keeps all
 * @sync: keep the file on stable storage
 * @sync_ns: how long a record may wait for that
 */
struct stream_options {
	bool all;
	u64 file_size;
	u64 keep;
	bool sync;
	u64 sync_ns;
};

/*
 * Runs @reader until a signal or --until ends the stream. It fails if the module goes away,
 * unless @reader has a position. It then starts there, and goes on after a reload.
 */
void stream_run(struct reader *reader, const struct stream_options *options);

#endif /* TRACECTL_STREAM_H */
