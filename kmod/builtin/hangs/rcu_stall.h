/* SPDX-License-Identifier: GPL-2.0 */
/* The group "stall": a record for each CPU and each task that holds up a grace period of RCU. */
#ifndef _TCHAN_RCU_STALL_H
#define _TCHAN_RCU_STALL_H

#include <linux/stdarg.h>

/* Takes a printk() by its format, without the level. Any context, with preemption off. */
void tchan_rcu_stall_line(const char *format, va_list args);

/* The caller of the second synchronizes the tracepoints. */
void tchan_rcu_stall_start(void);
void tchan_rcu_stall_stop(void);

#endif /* _TCHAN_RCU_STALL_H */
