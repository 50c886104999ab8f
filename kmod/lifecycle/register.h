/* SPDX-License-Identifier: GPL-2.0 */
/* The life of a channel: registered, left by its driver, and taken up again. */
#ifndef _TCHAN_REGISTER_H
#define _TCHAN_REGISTER_H

#include <linux/notifier.h>
#include <linux/tracechan.h>

/* Told of each core whose driver is about to leave, under tchan_channels_lock. */
extern struct blocking_notifier_head tchan_leave_notifier;

/*
 * Registers an instance of @base or, if that is NULL, any other channel. Unlike
 * tchan_register(), it also returns the errors that are the recorder's own.
 */
int tchan_channel_register(struct tchan_channel *chan, const struct tchan_channel *base);

/* Counts a channel that stays untraced because of @err, and says so. */
void tchan_channel_untraced(const char *name, int err);

int tchan_channel_init(void);
void tchan_channel_exit(void);

#endif /* _TCHAN_REGISTER_H */
