/* SPDX-License-Identifier: GPL-2.0 */
/* The events of single system calls, which all hang on the same two tracepoints. */
#ifndef _TCHAN_EVENT_SYSCALLS_H
#define _TCHAN_EVENT_SYSCALLS_H

#include "source.h"

/* Both need tchan_choices_lock. A probe may use @source until tracepoints are synchronized. */
int tchan_syscall_attach(const struct trace_event_call *call, struct tchan_event_source *source);
void tchan_syscall_detach(const struct trace_event_call *call);

#endif /* _TCHAN_EVENT_SYSCALLS_H */
