/* SPDX-License-Identifier: GPL-2.0 */
/* Copying records to the kernel log. */
#ifndef _TCHAN_ECHO_H
#define _TCHAN_ECHO_H

#include "settings/recorder.h"
#include "site.h"

/*
 * Prints the call if the channel's echo_level asks for that. @core is NULL if @chan is not
 * registered. Any context, with preemption off.
 */
void tchan_echo(const struct tchan_channel *chan, struct tchan_core *core,
		const struct tchan_call *call);

extern struct tchan_recorder_setting tchan_echo_window_setting;

/* Prints the lines that are waiting. For a panic, and for those that raised no interrupt. */
void tchan_echo_flush(void);

void tchan_echo_exit(void);

#endif /* _TCHAN_ECHO_H */
