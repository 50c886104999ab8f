/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The socket that takes entries for systemd's journal. sd_journal_sendv() would not do: it
 * reports success while there is no journal, and leaves no receipt.
 */
#ifndef TRACECTL_JOURNAL_SOCKET_H
#define TRACECTL_JOURNAL_SOCKET_H

#include <sys/socket.h>

#include "util/buffer.h"

/* Fails if the journal cannot be reached. */
int journal_socket_open(void);

/* Sends @entry, or fails. It waits while journald is busy. The kernel sets @receipt->msg_len. */
void journal_socket_send(int socket, const struct buffer *entry, struct mmsghdr *receipt);

/* Waits a few seconds at the most for journald to take all that was sent. */
void journal_socket_await_empty(int socket);

#endif /* TRACECTL_JOURNAL_SOCKET_H */
