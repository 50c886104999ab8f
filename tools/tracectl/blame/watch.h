/* SPDX-License-Identifier: GPL-2.0 */
/* Recording waits or sleeps for as long as a command runs. */
#ifndef TRACECTL_BLAME_WATCH_H
#define TRACECTL_BLAME_WATCH_H

#include "input/reader.h"

/**
 * struct blame_watch - what to run, and how
 * @command: the command and its arguments, ended by NULL
 * @channel: the channel to switch on
 * @groups: the groups to switch on
 * @keep_stdout: stdout is kept for the result, so the command's output goes to stderr
 * @lock_min_wait_ns: as in struct claim
 */
struct blame_watch {
	char **command;
	const char *channel;
	const struct group_choice *groups;
	bool keep_stdout;
	u64 lock_min_wait_ns;
};

/* Returns the recorder's own shortest wait, without what other processes have claimed. */
u64 blame_watch_lock_min_wait(void);

/* Runs @reader from start to finish, and then fails if the command did. */
void blame_watch_run(const struct blame_watch *watch, struct reader *reader);

#endif /* TRACECTL_BLAME_WATCH_H */
