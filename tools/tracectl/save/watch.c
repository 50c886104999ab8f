// SPDX-License-Identifier: GPL-2.0
/*
 * Each round of saving runs in a child, so whatever makes one fail, the next starts afresh.
 * The parent only listens, and does not keep the module from being unloaded.
 */
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "kernel/kernel.h"
#include "kernel/module.h"
#include "util/container.h"
#include "save.h"
#include "watch.h"

/* The kernel sends no news when it has no memory for it. */
#define IDLE_MS		60000

#define MIN_RETRY_MS	1000

static void stop(int number)
{
	_exit(EXIT_SUCCESS);
}

static bool save_in_child(const char *directory, u64 keep)
{
	const pid_t pid = fork();
	int status;

	if (!pid) {
		signal(SIGTERM, SIG_DFL);
		signal(SIGINT, SIG_DFL);
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		save_incidents(directory, keep);
		exit(EXIT_SUCCESS);
	}
	if (pid < 0)
		note("cannot start to save: %m");
	return pid > 0 && waitpid(pid, &status, 0) == pid && !status;
}

static struct nl_sock *new_socket(void)
{
	struct nl_sock *sock = need(nl_socket_alloc());
	const int err = genl_connect(sock);

	if (err)
		fail("cannot open a generic netlink socket: %s", nl_geterror(err));
	return sock;
}

/* A group's number is looked up on another socket, where no news gets in the way of the answer. */
static bool join(struct nl_sock *listener, const char *family, const char *name)
{
	struct nl_sock *asker = new_socket();
	const int group = genl_ctrl_resolve_grp(asker, family, name);

	nl_socket_free(asker);
	return group >= 0 && !nl_socket_add_membership(listener, group);
}

static void await_news(const struct nl_sock *listener, int milliseconds)
{
	const int fd = nl_socket_get_fd(listener);

	poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, milliseconds);
	/* What it says does not matter, nor whether some of it was dropped. */
	while (recv(fd, NULL, 0, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
		;
}

void save_watch(const char *directory, u64 keep)
{
	int retry_ms = MIN_RETRY_MS;
	struct nl_sock *listener;

	/* What would fail in every round fails here. This also loads the module. */
	container_require_host_user();
	kernel_recorder();
	kernel_disconnect();
	close(save_open_directory(directory));

	signal(SIGTERM, stop);
	signal(SIGINT, stop);
	signal(SIGCHLD, SIG_DFL);
	listener = new_socket();
	/* That group tells when the module comes back. */
	if (!join(listener, "nlctrl", "notify"))
		fail("cannot listen to generic netlink");

	for (;;) {
		/* Asking for a family that is not there would have the kernel look for a module. */
		const bool done = !module_is_loaded() ||
				  !join(listener, TCHAN_FAMILY_NAME, TCHAN_MCGRP_INCIDENTS) ||
				  save_in_child(directory, keep);

		sd_notify(true, "READY=1");
		await_news(listener, done ? IDLE_MS : retry_ms);
		retry_ms = done ? MIN_RETRY_MS : MIN(2 * retry_ms, IDLE_MS);
	}
}
