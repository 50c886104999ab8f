/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The channel "sched": what tasks do, and who wakes whom.
 *
 * Its probes run under the locks of run queues, timers and signals. They take no lock but
 * that of sched_table.h, wake nobody, start no timer and print nothing. So they cause no
 * event themselves, and cannot recurse.
 */
#ifndef _TCHAN_SCHED_H
#define _TCHAN_SCHED_H

#include "builtin/builtin.h"

extern struct tchan_builtin tchan_sched_builtin;

#endif /* _TCHAN_SCHED_H */
