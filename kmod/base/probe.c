// SPDX-License-Identifier: GPL-2.0
#include "compat.h"
#include "probe.h"
#include "trouble.h"

static void attach_if_named(struct tracepoint *candidate, void *data)
{
	struct tchan_tracepoint *tracepoint = data;

	if (!strcmp(candidate->name, tracepoint->name) &&
	    !tracepoint_probe_register(candidate, tracepoint->probe, NULL))
		tracepoint->attached = candidate;
}

void tchan_tracepoint_attach(struct tchan_tracepoint *tracepoint)
{
	if (tracepoint->attached)
		return;
	for_each_kernel_tracepoint(attach_if_named, tracepoint);
	if (!tracepoint->attached)
		tchan_trouble("cannot attach to %s, so that is not recorded", tracepoint->name);
}

void tchan_tracepoint_detach(struct tchan_tracepoint *tracepoint)
{
	if (tracepoint->attached)
		tracepoint_probe_unregister(tracepoint->attached, tracepoint->probe, NULL);
	tracepoint->attached = NULL;
}

/* A probe counts as attached while it has an address. Attaching by name also needs it clear. */
static void note_result(struct kprobe *kprobe, int err)
{
	if (!err)
		return;
	kprobe->addr = NULL;
	tchan_trouble("cannot attach to %s (%pe), so that is not recorded", kprobe->symbol_name,
		      ERR_PTR(err));
}

void tchan_kprobe_attach(struct kprobe *kprobe)
{
	if (kprobe->addr)
		return;
	kprobe->flags = 0;
	note_result(kprobe, register_kprobe(kprobe));
}

void tchan_kprobe_detach(struct kprobe *kprobe)
{
	if (kprobe->addr)
		unregister_kprobe(kprobe);
	kprobe->addr = NULL;
}

void tchan_kretprobe_attach(struct kretprobe *kretprobe)
{
	if (kretprobe->kp.addr)
		return;
	kretprobe->kp.flags = 0;
	note_result(&kretprobe->kp, register_kretprobe(kretprobe));
}

void tchan_kretprobe_detach(struct kretprobe *kretprobe)
{
	if (kretprobe->kp.addr)
		unregister_kretprobe(kretprobe);
	kretprobe->kp.addr = NULL;
}

#ifdef TCHAN_FTRACE_HAS_ARGS

static void notrace called_by_ftrace(unsigned long ip, unsigned long parent_ip,
				     struct ftrace_ops *ops, struct ftrace_regs *regs)
{
	const struct tchan_function_hook *hook = container_of(ops, typeof(*hook), ops);
	struct tchan_hooked_call call = {
		.args = {
			tchan_compat_ftrace_arg(regs, 0), tchan_compat_ftrace_arg(regs, 1),
			tchan_compat_ftrace_arg(regs, 2), tchan_compat_ftrace_arg(regs, 3),
			tchan_compat_ftrace_arg(regs, 4), tchan_compat_ftrace_arg(regs, 5),
		},
		.sp = tchan_compat_ftrace_sp(regs),
	};

	preempt_disable_notrace();
	if (likely(!READ_ONCE(hook->stuck)))
		hook->handler(&call);
	preempt_enable_notrace();
	if (call.instead)
		tchan_compat_ftrace_set_ip(regs, (unsigned long)call.instead);
}

/* Without an @address, ftrace compares the name with that of every function, which is slow. */
static int attach_ftrace(struct tchan_function_hook *hook, const void *address)
{
	struct ftrace_ops *ops = &hook->ops;
	char name[KSYM_NAME_LEN];
	int err;

	if (hook->stuck)
		return -ENODEV;
	/* While a permanent hook is attached, the kernel refuses to set ftrace_enabled to 0. */
	*ops = (struct ftrace_ops){ .func = called_by_ftrace, .flags = FTRACE_OPS_FL_PERMANENT };
	if (!IS_ENABLED(CONFIG_DYNAMIC_FTRACE_WITH_ARGS))
		ops->flags |= FTRACE_OPS_FL_SAVE_REGS;
	if (hook->redirects)
		ops->flags |= FTRACE_OPS_FL_IPMODIFY;

	if (address)
		err = ftrace_set_filter_ip(ops, (unsigned long)address, 0, 0);
	else
		err = ftrace_set_filter(ops, name, strscpy(name, hook->name, sizeof(name)), 0);
	if (!err)
		err = register_ftrace_function(ops);
	if (err)
		ftrace_free_filter(ops);
	hook->by_ftrace = !err;
	return err;
}

/* Once ftrace has turned itself off after a fault, it goes on calling us and cannot be stopped. */
static void detach_ftrace(struct tchan_function_hook *hook)
{
	if (!unregister_ftrace_function(&hook->ops)) {
		ftrace_free_filter(&hook->ops);
		return;
	}
	WRITE_ONCE(hook->stuck, true);
	synchronize_rcu();
	tchan_trouble("ftrace has failed and still hooks %s, so tracechan cannot unload",
		      hook->name);
	/* If it is unloading already, only never returning keeps our code in place. */
	while (!try_module_get(THIS_MODULE))
		schedule_timeout_idle(MAX_SCHEDULE_TIMEOUT);
}

#else

static int attach_ftrace(struct tchan_function_hook *hook, const void *address)
{
	return -EOPNOTSUPP;
}

static void detach_ftrace(struct tchan_function_hook *hook)
{
}

#endif /* TCHAN_FTRACE_HAS_ARGS */

static int called_by_kprobe(struct kprobe *kprobe, struct pt_regs *regs)
{
	const struct tchan_function_hook *hook = container_of(kprobe, typeof(*hook), kprobe);
	struct tchan_hooked_call call = { .sp = kernel_stack_pointer(regs) };
	unsigned int i;

	for (i = 0; i < TCHAN_CALL_ARGS; i++)
		call.args[i] = regs_get_kernel_argument(regs, i);
	hook->handler(&call);
	if (call.instead)
		instruction_pointer_set(regs, (unsigned long)call.instead);
	return !!call.instead;
}

/* A kprobe without this handler may be turned into a jump, which ignores a new address. */
static void stay_a_trap(struct kprobe *kprobe, struct pt_regs *regs, unsigned long flags)
{
}

/* A disabled kprobe changes no code, and is the only way for a module to look up a symbol. */
static int find_function(struct tchan_function_hook *hook)
{
	int err;

	hook->kprobe = (struct kprobe){ .symbol_name = hook->name, .flags = KPROBE_FLAG_DISABLED };
	err = register_kprobe(&hook->kprobe);
	if (err)
		hook->kprobe.addr = NULL;
	return err;
}

/* Replaces the kprobe of find_function() with one that works. */
static int attach_kprobe(struct tchan_function_hook *hook)
{
	struct kprobe *kprobe = &hook->kprobe;
	void *address = kprobe->addr;
	int err;

#ifdef CONFIG_KPROBES_ON_FTRACE
	/* A kprobe on the function's call of ftrace would be as silent as ftrace is. */
	if (kprobe_ftrace(kprobe))
		address += MCOUNT_INSN_SIZE;
#endif
	unregister_kprobe(kprobe);
	*kprobe = (struct kprobe){
		.addr = address,
		.pre_handler = called_by_kprobe,
		.post_handler = hook->redirects ? stay_a_trap : NULL,
	};
	err = register_kprobe(kprobe);
	if (err)
		kprobe->addr = NULL;
	return err;
}

void tchan_function_attach(struct tchan_function_hook *hook)
{
	int err;

	if (hook->attached)
		return;
	err = find_function(hook);
	if (!err)
		err = attach_ftrace(hook, hook->kprobe.addr) ? attach_kprobe(hook) : 0;
	else if (!IS_ENABLED(CONFIG_KPROBES))
		err = attach_ftrace(hook, NULL);
	hook->attached = !err;
	if (err)
		tchan_trouble("cannot attach to %s (%pe), so that is not recorded", hook->name,
			      ERR_PTR(err));
}

void tchan_function_detach(struct tchan_function_hook *hook)
{
	if (hook->by_ftrace)
		detach_ftrace(hook);
	tchan_kprobe_detach(&hook->kprobe);
	hook->by_ftrace = false;
	hook->attached = false;
}
