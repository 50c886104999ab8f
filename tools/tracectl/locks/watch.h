/* SPDX-License-Identifier: GPL-2.0 */
/* Recording lock contention for as long as a command runs. */
#ifndef TRACECTL_LOCKS_WATCH_H
#define TRACECTL_LOCKS_WATCH_H

#include "input/reader.h"

/**
 * struct locks_watch - what to run, and how
 * @command: the command and its arguments, ended by NULL
 * @keep_stdout: stdout is kept for the result, so the command's output goes to stderr
 * @min_wait_ns: the shortest wait that the recorder is to record
 */
struct locks_watch {
	char **command;
	bool keep_stdout;
	u64 min_wait_ns;
};

/* Returns the recorder's own shortest wait, without what other processes have claimed. */
u64 locks_watch_default_min_wait(void);

/* Runs @reader from start to finish, and then fails if the command did. */
void locks_watch_run(const struct locks_watch *watch, struct reader *reader);

#endif /* TRACECTL_LOCKS_WATCH_H */
