/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An alarm tells a reader that a ring is filling up, before its next poll would find that.
 * It is a word that holds the sequence number of a block, and rings when a writer opens
 * that block. It is only a hint: nothing depends on an alarm being heard.
 */
#ifndef _TCHAN_RING_ALARM_H
#define _TCHAN_RING_ALARM_H

#include <linux/limits.h>
#include <linux/notifier.h>

#define TCHAN_NO_ALARM	U64_MAX

/* Called in a task, soon after any alarm has rung. */
extern struct blocking_notifier_head tchan_alarm_notifier;

/* Sets @alarm for block @sequence, unless it is set for an earlier one. */
void tchan_alarm_set(u64 *alarm, u64 sequence);

/* Rings @alarm and unsets it. Any context. */
void tchan_alarm_raise(u64 *alarm);

/* To be called after the last writer has gone. */
void tchan_alarm_exit(void);

#endif /* _TCHAN_RING_ALARM_H */
