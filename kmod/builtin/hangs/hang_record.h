/* SPDX-License-Identifier: GPL-2.0 */
/* Writing the record of a hang. Any context, with preemption off. */
#ifndef _TCHAN_HANG_RECORD_H
#define _TCHAN_HANG_RECORD_H

#include "base/compat.h"
#include "builtin/exceptions.h"
#include "task/roll_call.h"

#define tchan_hang_is_wanted(group)	tchan_enabled(&tchan_exceptions, group, TCHAN_ERR)

/* Stores the stack of @stuck. The first hang of a group has room that no later one can take. */
u32 tchan_hang_stack(u64 group, struct tchan_sighting *stuck);

/* An event about the task in the sighting @stuck, with its stack, and with these fields. */
#define tchan_hang_record(group, stuck, name, ...)					\
do {											\
	if ((stuck)->task.flags & TCHAN_TASK_UNKNOWN) {					\
		tchan_event(&tchan_exceptions, group, TCHAN_ERR, name, __VA_ARGS__,	\
			    TCHAN_STRING("task", "unknown"));				\
		break;									\
	}										\
	__tchan_gated(&tchan_exceptions, group, TCHAN_ERR,				\
		      __tchan_put_fields(TCHAN_SITE_EVENT,				\
					 TCHAN_SITE_STACK | TCHAN_SITE_TASK, group, TCHAN_ERR, \
					 (, tchan_hang_stack(group, stuck), (stuck)->task.pid, \
					  get_unaligned((u64 *)(stuck)->task.comm),	\
					  get_unaligned((u64 *)(stuck)->task.comm + 1)), \
					 name, __VA_ARGS__));				\
} while (0)

/* Called after the record of a hang. If that is the first of its group, it is kept for good. */
void tchan_hang_keep_first(u64 group);

/* What @cpu runs, once it has been asked. If it is this CPU, that is what @regs tell, if set. */
void tchan_hang_sight_cpu(struct tchan_roll_call *call, unsigned int cpu, struct pt_regs *regs,
			  struct tchan_sighting *stuck);

/* What a record says of a stuck task or CPU. It explains a stack that is missing. */
const char *tchan_hang_state(const struct tchan_sighting *stuck);

#endif /* _TCHAN_HANG_RECORD_H */
