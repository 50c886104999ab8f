// SPDX-License-Identifier: GPL-2.0
#include <linux/compat.h>
#include <linux/nospec.h>
#include <asm/syscall.h>

#include "base/probe.h"
#include "catalog.h"
#include "syscalls.h"

#define MAX_ARGS	6

/**
 * struct side - the entries to system calls, or the exits from them
 * @tracepoint: attached while there are @users
 * @users: how many of @sources are set
 * @sources: by the number of the system call
 */
struct side {
	struct tchan_tracepoint tracepoint;
	unsigned int users;
	struct tchan_event_source __rcu *sources[NR_syscalls];
};

static struct side entries, exits;

/* A 32-bit program numbers its calls differently. Like ftrace, we leave those to raw_syscalls. */
static __always_inline const struct tchan_event_source *source_of(const struct side *side, long nr)
{
	if ((unsigned long)nr >= NR_syscalls || in_compat_syscall())
		return NULL;
	return rcu_dereference_raw(side->sources[array_index_nospec(nr, NR_syscalls)]);
}

/* Each payload is the number, the values, and room for the id of a stack. */
static void entered(void *unused, struct pt_regs *regs, long nr)
{
	const struct tchan_event_source *source;

	preempt_disable_notrace();
	source = source_of(&entries, nr);
	if (source) {
		u64 payload[1 + MAX_ARGS + 1] __tchan_uninitialized;

		payload[0] = nr;
		syscall_get_arguments(current, regs, (unsigned long *)payload + 1);
		tchan_source_store(source, payload, source->layout.size);
	}
	preempt_enable_notrace();
}

static void left(void *unused, struct pt_regs *regs, long result)
{
	const long nr = syscall_get_nr(current, regs);
	const struct tchan_event_source *source;

	preempt_disable_notrace();
	source = source_of(&exits, nr);
	if (source) {
		u64 payload[] = { nr, syscall_get_return_value(current, regs), 0 };

		tchan_source_store(source, payload, source->layout.size);
	}
	preempt_enable_notrace();
}

static struct side entries = { { "sys_enter", entered } };
static struct side exits = { { "sys_exit", left } };

static struct side *side_of(const struct trace_event_call *call)
{
	return call == tchan_event_syscall(call)->enter_event ? &entries : &exits;
}

int tchan_syscall_attach(const struct trace_event_call *call, struct tchan_event_source *source)
{
	const unsigned int nr = tchan_event_syscall(call)->syscall_nr;
	struct side *side = side_of(call);

	if (nr >= NR_syscalls)
		return -ERANGE;
	tchan_tracepoint_attach(&side->tracepoint);
	if (!side->tracepoint.attached)
		return -ENODEV;
	side->users++;
	rcu_assign_pointer(side->sources[nr], source);
	return 0;
}

void tchan_syscall_detach(const struct trace_event_call *call)
{
	struct side *side = side_of(call);

	RCU_INIT_POINTER(side->sources[tchan_event_syscall(call)->syscall_nr], NULL);
	if (!--side->users)
		tchan_tracepoint_detach(&side->tracepoint);
}
