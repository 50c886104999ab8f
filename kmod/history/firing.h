/* SPDX-License-Identifier: GPL-2.0 */
/* What follows when a trigger fires and recording goes on, for good or for a while. */
#ifndef _TCHAN_FIRING_H
#define _TCHAN_FIRING_H

#include <linux/types.h>
#include <uapi/linux/tracechan_image.h>
#include <uapi/linux/tracechan_netlink.h>

/* The next two work in any context. */

/*
 * Keeps the lead-up to the record in @note, and what comes in the @after_ns after it. Then it does
 * the rest of @action. Returns false if too many firings are under way.
 */
bool tchan_firing_begin(const struct tchan_trigger_note *note, enum tchan_action action,
			u64 after_ns);

/* Freezes the recorder, and panics as soon as this CPU holds no lock that a panic needs. */
void tchan_firing_panic(const struct tchan_trigger_note *note);

/* Goes on with what a CPU has begun and could not hand over. Only in a task. */
void tchan_firings_poll(void);

/* Waits for up to @timeout jiffies, until no firing is due and unfinished. */
void tchan_firings_settle(unsigned long timeout);

/* Once all triggers are deleted. It keeps what is still waiting for its aftermath. */
void tchan_firings_exit(void);

#endif /* _TCHAN_FIRING_H */
