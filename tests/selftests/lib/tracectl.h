/* SPDX-License-Identifier: GPL-2.0 */
/* Running tracectl, with its output kept in memory. */
#ifndef _TC_TRACECTL_H
#define _TC_TRACECTL_H

#include <sys/types.h>

#include "util.h"

/**
 * struct job - one run of tracectl, which does not outlive the test
 * @uid: set beforehand to run as another user
 * @cgroup: set beforehand to run in that one
 * @out_fd: set beforehand to send stdout there
 * @err_fd: private
 * @pid: while it runs
 * @command: its arguments, for messages
 * @status: once it has ended: the exit status, or 128 and the signal
 * @out: once it has ended, its stdout
 * @err: likewise its stderr
 */
struct job {
	uid_t uid;
	const char *cgroup;
	int out_fd;
	int err_fd;
	pid_t pid;
	const char *command;
	int status;
	char *out;
	char *err;
};

#define ARGS(...)	((const char *const []){ __VA_ARGS__, NULL })

void job_start(struct job *job, const char *const *args);
bool job_has_ended(const struct job *job);
/* Both return the status. */
int job_wait(struct job *job);
int job_interrupt(struct job *job);
/* Returns once the job has stopped. */
void job_pause(const struct job *job);
void job_resume(const struct job *job);
/* Its stdout so far, and a path that reads it. */
size_t job_output_size(const struct job *job);
const char *job_output_path(const struct job *job);

struct job job_run(const char *const *args);
/* Returns stdout, and fails unless the status is 0. */
char *job_output(const char *const *args);

#define try_tracectl(...)	job_run(ARGS(__VA_ARGS__))
#define tracectl(...)		job_output(ARGS(__VA_ARGS__))

#endif /* _TC_TRACECTL_H */
