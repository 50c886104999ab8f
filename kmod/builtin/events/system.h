/* SPDX-License-Identifier: GPL-2.0 */
/* The channel events.SYSTEM. It is registered while one of the system's tracepoints is on. */
#ifndef _TCHAN_EVENT_SYSTEM_H
#define _TCHAN_EVENT_SYSTEM_H

#include <linux/tracechan.h>

/**
 * struct tchan_event_system - a group of tracepoints
 * @chan: its channel
 * @holder: of the definitions of its sites
 * @users: private
 * @link: private
 * @name: that of @chan
 */
struct tchan_event_system {
	struct tchan_channel chan;
	u32 holder;
	unsigned int users;
	struct list_head link;
	char name[TCHAN_NAME_SIZE];
};

/* Both need tchan_choices_lock. The first returns an error pointer if it fails. */
struct tchan_event_system *tchan_event_system_get(const char *name);
void tchan_event_system_put(struct tchan_event_system *system);

#endif /* _TCHAN_EVENT_SYSTEM_H */
