/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Telling a reader that a ring is filling up, before its next poll would. It is
 * only a hint: nothing depends on an alarm being heard.
 */
#ifndef _TCHAN_RING_ALARM_H
#define _TCHAN_RING_ALARM_H

#include <linux/notifier.h>

#include "ring.h"

/* Called in a task soon after any alarm. */
extern struct blocking_notifier_head tchan_alarm_notifier;

/* Sets it for a quarter of the ring after block @sequence. Under tchan_rings_lock. */
void tchan_alarm_set(struct tchan_percpu *pcpu, u64 sequence);

/* For a writer that has reached its alarm. Any context. */
void tchan_alarm_raise(struct tchan_percpu *pcpu);

/* After the last writer has gone. */
void tchan_alarm_exit(void);

#endif /* _TCHAN_RING_ALARM_H */
