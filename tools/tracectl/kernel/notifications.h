/* SPDX-License-Identifier: GPL-2.0 */
/* Waits for the kernel to announce an incident, or that the module was loaded. */
#ifndef TRACECTL_NOTIFICATIONS_H
#define TRACECTL_NOTIFICATIONS_H

#include <stdbool.h>

/* Starts to listen for the module being loaded, or fails. Call it before the other two. */
void notifications_start(void);

/* Listens for incidents too, until the module is unloaded. Returns false if it cannot. */
bool notifications_join_incidents(void);

/* Sleeps until there is a notification or the time is up, and discards all notifications. */
void notifications_await(int milliseconds);

#endif /* TRACECTL_NOTIFICATIONS_H */
