/* SPDX-License-Identifier: GPL-2.0 */
/* Incidents that the machine outlives: an oops, or a freeze. Their lead-up is kept. */
#ifndef _TCHAN_INCIDENT_H
#define _TCHAN_INCIDENT_H

#include <uapi/linux/tracechan_image.h>
#include <uapi/linux/tracechan_netlink.h>

#include "settings/recorder.h"

/* The next four work in any context. */

/* The first thing to do at an oops. Unless on_oops says not to, it freezes, and returns true. */
bool tchan_incident_oops_begins(void);

/* The last thing, with that result. The rest is done once the current task has died. */
void tchan_incident_oops_recorded(bool to_keep);

/* Freezes the recorder and keeps the lead-up. The second is for a caller that has frozen it. */
void tchan_incident_freeze(enum tchan_frozen reason);
void tchan_incident_report_freeze(void);

/* Starts on what was reported by a CPU that could not do so itself. */
void tchan_incident_poll(void);

/* Waits a moment for an incident that is being dealt with, so that a user sees the outcome. */
void tchan_incident_settle(void);

/* Where the lead-up to the latest oops is. @saved_as has TCHAN_SAVED_AS_MAX + 1 bytes. */
enum tchan_lead_up tchan_incident_lead_up(char *saved_as);

extern struct tchan_recorder_setting tchan_frozen_setting;
extern struct tchan_recorder_setting tchan_on_oops_setting;

int tchan_incident_init(void);

/* Once nothing can report an incident any more. */
void tchan_incident_exit(void);

#endif /* _TCHAN_INCIDENT_H */
