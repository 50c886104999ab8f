/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The groups "hung", "lockup" and "stall" of the channel "exceptions". The kernel's own detectors
 * find the hangs. Each record names the task that is stuck, and has that task's stack.
 */
#ifndef _TCHAN_HANGS_H
#define _TCHAN_HANGS_H

int tchan_hangs_init(void);
void tchan_hangs_exit(void);

#endif /* _TCHAN_HANGS_H */
