/* SPDX-License-Identifier: GPL-2.0 */
/* Turning messages into lines: splitting those that have several, and joining continuations. */
#ifndef _TCHAN_KMSG_JOIN_H
#define _TCHAN_KMSG_JOIN_H

#include "line.h"

/*
 * Writes the lines that @message finishes, and holds the one that it leaves unfinished. @spare
 * is room to work in. Any context, with interrupts off.
 */
void tchan_kmsg_join(const struct tchan_kmsg_message *message, struct tchan_kmsg_line *spare);

int tchan_kmsg_join_init(void);

/* Writes what is still held. No more messages come. */
void tchan_kmsg_join_exit(void);

#endif /* _TCHAN_KMSG_JOIN_H */
