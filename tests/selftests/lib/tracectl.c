// SPDX-License-Identifier: GPL-2.0
#include <fcntl.h>
#include <grp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "machine.h"
#include "tracectl.h"

#define MAX_ARGS	32

static int memory_file(void)
{
	int fd = memfd_create("output", MFD_CLOEXEC);

	if (fd < 0)
		fail("memfd_create: %m");
	return fd;
}

static const char *fd_path(int fd)
{
	return text("/proc/self/fd/%d", fd);
}

static _Noreturn void become_tracectl(const struct job *job, const char **argv)
{
	/* Opened as root, since the build may be where no other user can reach. */
	int program = file_open(text("%s/tools/tracectl/tracectl", getenv("TC_BUILD")), O_PATH);

	dup2(job->out_fd, STDOUT_FILENO);
	dup2(job->err_fd, STDERR_FILENO);
	if (job->cgroup)
		cgroup_join(job->cgroup);
	if (job->uid && (setgroups(0, NULL) || setgid(job->uid) || setuid(job->uid)))
		fail("cannot become user %u: %m", job->uid);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	/* As at a prompt, whatever started the tests. */
	signal(SIGINT, SIG_DFL);
	signal(SIGPIPE, SIG_DFL);
	fexecve(program, (char **)argv, environ);
	fail("cannot run tracectl: %m");
}

void job_start(struct job *job, const char *const *args)
{
	const char *argv[MAX_ARGS + 2] = { "tracectl" };

	job->command = argv[0];
	for (int i = 0; i < MAX_ARGS && args[i]; i++) {
		argv[i + 1] = args[i];
		job->command = text("%s %s", job->command, args[i]);
	}
	if (!job->out_fd)
		job->out_fd = memory_file();
	job->err_fd = memory_file();
	job->pid = fork();
	if (job->pid < 0)
		fail("fork: %m");
	if (!job->pid)
		become_tracectl(job, argv);
}

bool job_has_ended(const struct job *job)
{
	siginfo_t info = {};

	return !waitid(P_PID, job->pid, &info, WEXITED | WNOHANG | WNOWAIT) && info.si_pid;
}

int job_wait(struct job *job)
{
	int status;

	if (waitpid(job->pid, &status, 0) < 0)
		fail("waitpid: %m");
	job->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
	job->out = job_output_size(job) ? file_read(job_output_path(job)).data : "";
	job->err = file_read(fd_path(job->err_fd)).data;
	close(job->out_fd);
	close(job->err_fd);
	return job->status;
}

int job_interrupt(struct job *job)
{
	kill(job->pid, SIGINT);
	return job_wait(job);
}

void job_pause(const struct job *job)
{
	int status;

	kill(job->pid, SIGSTOP);
	if (waitpid(job->pid, &status, WUNTRACED) < 0 || !WIFSTOPPED(status))
		fail("'%s' ended early", job->command);
}

void job_resume(const struct job *job)
{
	kill(job->pid, SIGCONT);
}

size_t job_output_size(const struct job *job)
{
	struct stat status;

	return fstat(job->out_fd, &status) ? 0 : status.st_size;
}

const char *job_output_path(const struct job *job)
{
	return fd_path(job->out_fd);
}

struct job job_run(const char *const *args)
{
	struct job job = {};

	job_start(&job, args);
	job_wait(&job);
	return job;
}

char *job_output(const char *const *args)
{
	struct job job = job_run(args);

	if (job.status)
		fail("'%s' gave status %d: %s", job.command, job.status, job.err);
	return job.out;
}
