/* SPDX-License-Identifier: GPL-2.0 */
/* Telling which code has called. Any context. */
#ifndef _TCHAN_CALLER_H
#define _TCHAN_CALLER_H

#include <linux/sched.h>
#include <linux/stacktrace.h>

#define TCHAN_FUNCTION_SIZE	80

/* The tracer function_graph and kretprobes put their own addresses on the stack. */
static __always_inline bool tchan_returns_are_traced(void)
{
	bool traced = false;

#ifdef CONFIG_FUNCTION_GRAPH_TRACER
	traced |= current->ret_stack && current->curr_ret_depth >= 0;
#endif
#ifdef CONFIG_RETHOOK
	traced |= !llist_empty(&current->rethooks);
#endif
#ifdef CONFIG_KRETPROBES
	traced |= !llist_empty(&current->kretprobe_instances);
#endif
	return traced;
}

/* Where the function that this is inlined in will return to in the end. */
static __always_inline unsigned long tchan_caller(void)
{
	unsigned long address = _RET_IP_;

	if (unlikely(tchan_returns_are_traced()))
		stack_trace_save(&address, 1, 1);
	return address;
}

/* The name of the function at @address, without what the compiler adds for a part or a clone. */
static inline void tchan_name_function(char name[TCHAN_FUNCTION_SIZE], unsigned long address)
{
	snprintf(name, TCHAN_FUNCTION_SIZE, "%ps", (void *)address);
	name[strcspn(name, ". ")] = '\0';
}

#endif /* _TCHAN_CALLER_H */
