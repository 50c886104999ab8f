// SPDX-License-Identifier: GPL-2.0
/* Sends entries to journald, one datagram each. */
#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/un.h>
#include <unistd.h>

#include "journal_socket.h"

#define PATH		"/run/systemd/journal/socket"
#define PAUSE_US	10000
#define MAX_PAUSES	1000

int journal_socket_open(void)
{
	int fd;

	if (access(PATH, W_OK))
		fail("cannot reach the journal at " PATH ": %m; is systemd running?");
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		fail("cannot open a socket for the journal: %m");
	return fd;
}

void journal_socket_send(int socket, const struct buffer *entry, struct mmsghdr *receipt)
{
	/* Each datagram has the address, since the socket there may be a new one. */
	static struct sockaddr_un address = { .sun_family = AF_UNIX, .sun_path = PATH };
	struct iovec bytes = { entry->data, entry->length };

	receipt->msg_hdr = (struct msghdr){
		.msg_name = &address,
		.msg_namelen = sizeof(address),
		.msg_iov = &bytes,
		.msg_iovlen = 1,
	};
	if (TEMP_FAILURE_RETRY(sendmmsg(socket, receipt, 1, MSG_NOSIGNAL)) < 0)
		fail("cannot write to the journal: %m");
}

/*
 * journald finds an entry's unit by the process that sent it, which must still be there. At
 * shutdown, journald also leaves /var soon after the unit has stopped.
 */
void journal_socket_await_empty(int socket)
{
	int queued;

	for (int i = 0; i < MAX_PAUSES && !ioctl(socket, SIOCOUTQ, &queued) && queued; i++)
		usleep(PAUSE_US);
}
