/* SPDX-License-Identifier: GPL-2.0 */
/* The backlog: what the kernel log holds when the channel starts. */
#ifndef _TCHAN_KMSG_BACKLOG_H
#define _TCHAN_KMSG_BACKLOG_H

#include "message.h"

/*
 * Whether the listener is to leave @message to the backlog, which is so until that has been
 * copied. Any context, with interrupts off.
 */
bool tchan_kmsg_backlog_takes(const struct tchan_kmsg_message *message);

/* Copies the backlog to the rings, and has the kernel log go on to @listener. May sleep. */
void tchan_kmsg_backlog_copy(void (*listener)(const struct tchan_printk *printk));

#endif /* _TCHAN_KMSG_BACKLOG_H */
