/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The open waits tell who holds a lock, but not where that task is, nor that it waits for a work
 * item. So a wait that lasts has a snapshot stored, for the case that a reset comes next.
 */
#ifndef _TCHAN_LONG_WAITS_H
#define _TCHAN_LONG_WAITS_H

/* Both may sleep. */
void tchan_long_waits_start(void);
void tchan_long_waits_stop(void);

#endif /* _TCHAN_LONG_WAITS_H */
