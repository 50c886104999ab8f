/* SPDX-License-Identifier: GPL-2.0 */
/* Copying records to the kernel log. */
#ifndef _TCHAN_ECHO_H
#define _TCHAN_ECHO_H

#include "site.h"

/* Does nothing if the call's level is above @most. Any context, with preemption off. */
void tchan_echo(const char *channel, enum tchan_level most, const struct tchan_call *call);

/* Prints the lines that are waiting. For a panic, and for those that raised no interrupt. */
void tchan_echo_flush(void);

void tchan_echo_exit(void);

#endif /* _TCHAN_ECHO_H */
