/* SPDX-License-Identifier: GPL-2.0 */
/* Copying records to the kernel log. */
#ifndef _TCHAN_ECHO_H
#define _TCHAN_ECHO_H

#include "site.h"

/*
 * Does nothing if the call's level is above @most, or under a lockdown above @of_driver, which is
 * the level that the driver itself prints up to. Any context, with preemption off.
 */
void tchan_echo(const char *channel, enum tchan_level most, enum tchan_level of_driver,
		const struct tchan_call *call);

/* Prints the lines that are waiting. For a panic, and for those that raised no interrupt. */
void tchan_echo_flush(void);

void tchan_echo_exit(void);

#endif /* _TCHAN_ECHO_H */
