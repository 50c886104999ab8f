/* SPDX-License-Identifier: GPL-2.0 */
/* The channel "exceptions": what went wrong in the kernel, and where. It ignores a freeze. */
#ifndef _TCHAN_EXCEPTIONS_H
#define _TCHAN_EXCEPTIONS_H

#include "builtin.h"

struct pt_regs;

/* The groups that builtin/hangs writes. */
#define TCHAN_ON_HUNG	BIT_ULL(6)
#define TCHAN_ON_LOCKUP	BIT_ULL(7)
#define TCHAN_ON_STALL	BIT_ULL(8)

extern struct tchan_channel tchan_exceptions;
extern struct tchan_builtin tchan_exceptions_builtin;

/* The hooks in crash.c call these, with preemption off. @is_cause is from tchan_run_oops(). */
void tchan_exceptions_oops(const char *reason, bool is_bug, bool is_cause, struct pt_regs *regs);
void tchan_exceptions_panic(const char *message, const struct pt_regs *kdump);
void tchan_exceptions_emergency(void);

/* @how is "restart", "halt" or "power off". */
void tchan_exceptions_shutdown(const char *how);

#endif /* _TCHAN_EXCEPTIONS_H */
