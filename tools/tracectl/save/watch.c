// SPDX-License-Identifier: GPL-2.0
/*
 * Saves each incident as it comes. Each round of saving runs in a child process, so that the
 * next round starts afresh whatever made one fail. The parent only listens, and does not keep
 * the module from being unloaded.
 */
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "kernel/connection.h"
#include "kernel/module.h"
#include "kernel/notifications.h"
#include "kernel/persistence.h"
#include "util/container.h"
#include "util/message.h"
#include "save.h"
#include "watch.h"

/* The kernel drops a notification that it has no memory for, so look this often anyway. */
#define IDLE_MS		60000

#define MIN_RETRY_MS	1000

static void stop(int number)
{
	_exit(EXIT_SUCCESS);
}

static bool save_in_child(const char *directory, u64 keep, void (*explain)(const char *path))
{
	const pid_t pid = fork();
	int status;

	if (!pid) {
		signal(SIGTERM, SIG_DFL);
		signal(SIGINT, SIG_DFL);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		save_incidents(directory, keep, explain);
		exit(EXIT_SUCCESS);
	}
	if (pid < 0)
		note("cannot start to save: %m");
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}

void save_watch(const char *directory, u64 keep, void (*explain)(const char *path))
{
	int retry_ms = MIN_RETRY_MS;
	struct recorder recorder;

	/*
	 * An error that every round would meet ends the process here. This also loads the
	 * module.
	 */
	container_require_host_user();
	recorder = kernel_recorder();
	kernel_disconnect();
	close(save_open_directory(directory));
	persistence_note_boot(&recorder, directory);

	signal(SIGTERM, stop);
	signal(SIGINT, stop);
	signal(SIGCHLD, SIG_DFL);
	notifications_start();

	for (;;) {
		/* Asking for a family that is not there would have the kernel look for a module. */
		const bool done = !module_is_loaded() || !notifications_join_incidents() ||
				  save_in_child(directory, keep, explain);

		sd_notify(true, "READY=1");
		notifications_await(done ? IDLE_MS : retry_ms);
		retry_ms = done ? MIN_RETRY_MS : MIN(2 * retry_ms, IDLE_MS);
	}
}
