/* SPDX-License-Identifier: GPL-2.0 */
/* The built-in channels. */
#ifndef _TCHAN_SOURCES_H
#define _TCHAN_SOURCES_H

#include <linux/types.h>

struct pt_regs;

/* False if the channel's level hides it. */
bool tchan_messages_mark(const char *text);

int tchan_messages_init(void);
void tchan_messages_exit(void);

int tchan_modules_init(void);
void tchan_modules_exit(void);

/* Shorter waits are not recorded. */
extern u64 tchan_locks_min_wait_ns;

int tchan_locks_init(void);
void tchan_locks_exit(void);

int tchan_sched_init(void);
void tchan_sched_exit(void);

/* From crash.c's hooks, with preemption off. @is_cause is as tchan_run_oops() returns. */
void tchan_exceptions_oops(const char *reason, bool is_bug, bool is_cause, struct pt_regs *regs);
void tchan_exceptions_panic(const char *message, const struct pt_regs *kdump);
void tchan_exceptions_emergency(void);
void tchan_exceptions_shutdown(const char *how);

int tchan_exceptions_init(void);
void tchan_exceptions_exit(void);

#endif /* _TCHAN_SOURCES_H */
