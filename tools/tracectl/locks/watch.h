/* SPDX-License-Identifier: GPL-2.0 */
/* Recording lock contention for as long as a command runs. */
#ifndef TRACECTL_LOCKS_WATCH_H
#define TRACECTL_LOCKS_WATCH_H

#include "input/reader.h"

/**
 * struct locks_watch - what to run, and how
 * @command: ends with NULL
 * @keep_stdout: the command's output goes to stderr instead
 * @min_wait_ns: the recorder is to have the waits from this length on
 */
struct locks_watch {
	char **command;
	bool keep_stdout;
	u64 min_wait_ns;
};

/* The recorder's own setting, whatever other runs have asked for. */
u64 locks_watch_default_min_wait(void);

/* Runs @reader from start to finish, and then fails if the command did. */
void locks_watch_run(const struct locks_watch *watch, struct reader *reader);

#endif /* TRACECTL_LOCKS_WATCH_H */
