/* SPDX-License-Identifier: GPL-2.0 */
/* The kernel's own list of trace events. The functions need tchan_choices_lock. */
#ifndef _TCHAN_EVENT_CATALOG_H
#define _TCHAN_EVENT_CATALOG_H

#include <linux/trace_events.h>
#include <trace/syscall.h>

typedef int (*tchan_event_fn)(struct trace_event_call *call, void *data);

/*
 * Calls @visit for each event, until that returns other than 0. Returns that value, or an error
 * if there is no list. @visit runs under ftrace's event_mutex, so it must not call into ftrace or
 * perf. Only a tracepoint or a system call's event is still there afterwards.
 */
int tchan_walk_events(tchan_event_fn visit, void *data);

void tchan_event_catalog_close(void);

/* Returns NULL for an event that is built in. */
static inline const struct module *tchan_event_module(const struct trace_event_call *call)
{
	return call->flags & TRACE_EVENT_FL_DYNAMIC ? NULL : call->module;
}

/* Returns NULL unless @call is the entry to one system call, or the exit from it. */
static inline const struct syscall_metadata *
tchan_event_syscall(const struct trace_event_call *call)
{
	if (call->flags & (TRACE_EVENT_FL_TRACEPOINT | TRACE_EVENT_FL_DYNAMIC))
		return NULL;
	return strcmp(call->class->system, "syscalls") ? NULL : call->data;
}

#endif /* _TCHAN_EVENT_CATALOG_H */
