// SPDX-License-Identifier: GPL-2.0
/* Waits for the kernel to announce an incident, or that the module was loaded. */
#include <netlink/genl/ctrl.h>
#include <poll.h>

#include "netlink.h"
#include "notifications.h"

/* This socket sends no request, and so does not keep the module from being unloaded. */
static struct nl_sock *listener;

/*
 * The group's number is looked up on a second socket, where no notification can get in the way
 * of the answer.
 */
static bool join(const char *family, const char *name)
{
	struct nl_sock *asker = netlink_new_socket();
	const int group = genl_ctrl_resolve_grp(asker, family, name);
	const int err = group < 0 ? group : nl_socket_add_membership(listener, group);

	nl_socket_free(asker);
	/* A reader without CAP_SYS_ADMIN may not join, and has to look for itself. */
	return !err || err == -NLE_PERM;
}

void notifications_start(void)
{
	listener = netlink_new_socket();
	/* This group of generic netlink's controller announces each family that registers. */
	if (!join("nlctrl", "notify"))
		fail("cannot listen to generic netlink");
}

bool notifications_join_incidents(void)
{
	return join(TCHAN_FAMILY_NAME, TCHAN_MCGRP_INCIDENTS);
}

void notifications_await(int milliseconds)
{
	const int fd = nl_socket_get_fd(listener);

	poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, milliseconds);
	/* The caller looks at the recorder again anyway, so lost or unread messages do no harm. */
	while (recv(fd, NULL, 0, MSG_DONTWAIT) >= 0 || errno == ENOBUFS)
		;
}
