/* SPDX-License-Identifier: GPL-2.0 */
/* The channel "exceptions": what went wrong in the kernel, and where. It ignores a freeze. */
#ifndef _TCHAN_EXCEPTIONS_H
#define _TCHAN_EXCEPTIONS_H

#include "builtin.h"

struct pt_regs;

extern struct tchan_builtin tchan_exceptions_builtin;

/* The hooks in crash.c call these, with preemption off. @is_cause is from tchan_run_oops(). */
void tchan_exceptions_oops(const char *reason, bool is_bug, bool is_cause, struct pt_regs *regs);
void tchan_exceptions_panic(const char *message, const struct pt_regs *kdump);
void tchan_exceptions_emergency(void);

/* @how is "restart", "halt" or "power off". */
void tchan_exceptions_shutdown(const char *how);

#endif /* _TCHAN_EXCEPTIONS_H */
