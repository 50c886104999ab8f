/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks into the kernel that a configuration may lack. That is logged, and is no error. */
#ifndef _TCHAN_PROBE_H
#define _TCHAN_PROBE_H

#include <linux/ftrace.h>
#include <linux/kprobes.h>
#include <linux/tracepoint.h>

/* A probe on a tracepoint that is not exported, found by its name. */
struct tchan_tracepoint {
	const char *name;
	void *probe;
	struct tracepoint *attached;
};

/* Each does nothing if it has been done. A probe may run until tracepoints are synchronized. */
void tchan_tracepoint_attach(struct tchan_tracepoint *tracepoint);
void tchan_tracepoint_detach(struct tchan_tracepoint *tracepoint);

void tchan_kprobe_attach(struct kprobe *kprobe);
void tchan_kprobe_detach(struct kprobe *kprobe);

void tchan_kretprobe_attach(struct kretprobe *kretprobe);
void tchan_kretprobe_detach(struct kretprobe *kretprobe);

/* So many arguments are passed in registers on every architecture that we support. */
#define TCHAN_CALL_ARGS	6

/**
 * struct tchan_hooked_call - a call of a hooked function, before its first instruction
 * @args: its first arguments. One that is narrower than a word has to be cast to its type.
 * @sp: the stack pointer
 * @instead: NULL. The handler of a hook that redirects may put a function of the same type here.
 *	That is then called in place of the hooked one, and returns to its caller. Detaching does
 *	not wait for it. If it calls the hooked function, the handler runs again.
 */
struct tchan_hooked_call {
	unsigned long args[TCHAN_CALL_ARGS];
	unsigned long sp;
	void *instead;
};

#if defined(CONFIG_DYNAMIC_FTRACE_WITH_ARGS) || defined(CONFIG_DYNAMIC_FTRACE_WITH_REGS)
#define TCHAN_FTRACE_HAS_ARGS
#endif

/**
 * struct tchan_function_hook - a hook at the start of a function
 * @name: the function, of the kernel or of a module
 * @handler: runs in the caller's context, with preemption off. Unlike a kprobe's handler, it can
 *	be entered again by an interrupt, or by calling the function itself.
 * @redirects: @handler may set @instead in its call. A live patch of the function excludes this.
 * @attached: for the owner to read
 * @by_ftrace: for the owner to read. Nobody can silence such a hook. Otherwise it is a kprobe,
 *	which misses calls while kprobes are disarmed, and calls from another kprobe's handler.
 * @stuck: private
 * @kprobe: private
 * @ops: private
 *
 * The kprobe serves where ftrace cannot pass arguments, cannot hook the function, or is off.
 */
struct tchan_function_hook {
	const char *name;
	void (*handler)(struct tchan_hooked_call *call);
	bool redirects;

	bool attached;
	bool by_ftrace;
	bool stuck;
	struct kprobe kprobe;
#ifdef TCHAN_FTRACE_HAS_ARGS
	struct ftrace_ops ops;
#endif
};

/*
 * Both may sleep, and do nothing if it has been done. No handler runs after the detaching. A hook
 * in a module must be detached at MODULE_STATE_GOING, or ftrace may turn itself off for good.
 */
void tchan_function_attach(struct tchan_function_hook *hook);
void tchan_function_detach(struct tchan_function_hook *hook);

#endif /* _TCHAN_PROBE_H */
